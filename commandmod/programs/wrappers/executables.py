"""A program that is named by a path: one that we know by name, a script that we can walk, or neither."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence

from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow
from commandmod.programs.wrappers import shells
from commandmod.programs.wrappers.guessing import run_unknown
from commandmod.programs.wrappers.shells import load_script
from commandmod.world.protocols import Kind

_PROGRAM_FOLDERS = frozenset({"bin", "sbin", ".bin", "gnubin"})
_SYSTEM_FOLDERS = frozenset({"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"})
_BUILD_WRAPPERS = ("gradlew", "mvnw")  # scripts that a project keeps only to start its build tool
_PLAIN_FIRST_LINE = rb"#! ?(?:/usr)?/bin/(?:env +)?[\w.]+(?: +-[euxv]+)? *\n"
_READ_LANGUAGES = r"python[0-9.]*|node|tsx|bun"
_LARGEST_SCRIPT = 1024 * 1024


def run_file(call: Call, path: str, words: Sequence[Value], program: Program | None) -> Outcome:
    info, folder = call.stat(path), posixpath.dirname(path)
    installed = posixpath.basename(folder) in _PROGRAM_FOLDERS and not info.edited
    if installed and ((program and not program.supplements) or folder in _SYSTEM_FOLDERS):
        return _by_name(call, program, words)
    if info.sure and (info.kind is Kind.DIRECTORY or (info.kind is Kind.FILE and not (info.mode or 0o111) & 0o111)):
        call.out("")
        return False
    for origin in call.peek(path).origins():  # a link to a program that we know, or a copy of one
        if posixpath.dirname(origin) in _SYSTEM_FOLDERS and (original := catalog.find(posixpath.basename(origin))):
            call.name = posixpath.basename(origin)
            call.incomplete(f"{path} is {call.name} by another name")
            return follow(call, original, words)
    return _run_script(call, path, words, program)


def _run_script(call: Call, path: str, words: Sequence[Value], program: Program | None) -> Outcome:
    data, edited = call.peek(path), call.stat(path).edited
    if content.COMPILED in data.alternatives():
        return call.opaque()
    if call.name in _BUILD_WRAPPERS and not edited and call.world.vetted(call.stat(path).physical or path):
        return _by_name(call, program, words)
    head = data.read() if (data.size() or 0) <= _LARGEST_SCRIPT else None
    if head is None and edited:
        return call.unknown_program(f"the line writes {path} with code that is not known, and runs it")
    if head is None or b"\0" in head[:256]:
        return _by_name(call, program, words)
    interpreter, *options = _interpreter(values.decode(head[:256]))
    if head.startswith(b"#!") and not re.match(_PLAIN_FIRST_LINE, head):
        call.incomplete(f"the first line of {path} may start any program")
    if interpreter in shells.NAMES:
        script = load_script(call, path)
        return script and shells.run_code(
            call, interpreter, script[0], [path, *words], shells.options_of(interpreter, options)[0], script[1]
        )
    readable = edited or (program is None and re.fullmatch(_READ_LANGUAGES, interpreter))
    return call.run([interpreter, *options, path, *words]) if readable else _by_name(call, program, words)


def _by_name(call: Call, program: Program | None, words: Sequence[Value]) -> Outcome:
    path = call.invocation.argv[0]
    if program and (posixpath.dirname(path) not in _SYSTEM_FOLDERS or call.stat(path).edited):
        call.incomplete(f"{path} may not be the {call.name} that we know")
    return follow(call, program, words) if program else run_unknown(call, words)


def _interpreter(head: str) -> list[str]:
    """The program that the first line names, with its options. Bash runs a script that has none itself."""
    words = head[2:].partition("\n")[0].split() if head.startswith("#!") else []
    if words and posixpath.basename(words[0]) == "env":
        words = [word for word in words[1:] if word != "-S"]
    return [posixpath.basename(words[0]), *words[1:]] if words else ["bash"]
