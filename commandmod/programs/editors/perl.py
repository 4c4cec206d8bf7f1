"""perl. A one-liner that only filters is followed; any other script is opaque, but `-i` still rewrites its files."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.languages import markers
from commandmod.languages.host import follow
from commandmod.languages.perl import Loop, Statement, compiles, parse_filter, run_filter
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.editors.in_place import backup_path, edited, rewrite
from commandmod.world.protocols import Kind

# One switch of a cluster. Perl's are too irregular for the option scanner: `-l` and `-0` take only digits.
_SWITCH = r"(?s)0[xX][0-9a-fA-F]*|[0l][0-7]*|[iFCDdx]\S*|[eEIMmV].*|\s+-|."
_HARMLESS = "eEinpl0gwWX"


class _Switches:
    def __init__(self, words: Sequence[Value]) -> None:
        self.given: dict[str, Value] = {}
        self.code: list[Value] = []
        pending = list(reversed(words))
        while pending and pending[-1] != "-" and values.prefix(pending[-1]).startswith("-"):
            if (word := pending.pop()) == "--":
                break
            self._cluster(word, pending)
        self.operands = pending[::-1]

    def _cluster(self, word: Value, pending: list[Value]) -> None:
        start = values.prefix(word)
        for switch in re.finditer(_SWITCH, start[1:]):
            letter, value = switch[0][0], switch[0][1:]
            attached = values.drop_prefix(word, switch.start() + 2) if switch.end() + 1 == len(start) else value
            if letter in "eEI" and not attached and pending:
                attached = pending.pop()
            if letter in "eE":
                self.code.append(attached)
            if letter == "-":
                self.given["-"] = ""
                return
            if not letter.isspace():
                self.given[letter] = attached

    def loop(self) -> Loop | None:
        """How it reads its input, if that is a way that we evaluate."""
        separator = self.given.get("0")
        if not self.given.keys() & {"n", "p"} or self.given.get("l") or separator not in (None, "", "777"):
            return None
        slurps = separator == "777" or "g" in self.given
        return Loop("p" in self.given, slurps, "\n" if separator is None else "\0", "l" in self.given)


def _perl(call: Call) -> Outcome:
    switches = _Switches(call.words)
    given, paths = switches.given, switches.operands
    if not switches.code:
        if given.keys() & {"v", "V", "h"} or call.words == ["--version"]:
            return None
        if paths and paths[0] != "-" and call.input(paths[0])[0] is False and "S" not in given:
            return False
        paths = paths[1:]
    statements = _statements(switches)
    loops = bool(given.keys() & {"n", "p", "a", "F"})
    loop = switches.loop() if all(isinstance(code, str) for code in switches.code) else None
    outcome: Outcome = None
    if "i" in given and paths and (loops or statements is None):
        outcome = _edit(call, paths, given["i"], statements, loop, optional=not loops or "c" in given)
    elif loops:
        _, sources = call.inputs(paths)
        call.out(content.concatenate(*(_filtered(call, each, statements, loop, len(sources)) for each in sources)))
        outcome = True
    if statements is None:
        return _follow_calls(call, switches, paths)
    _note_omissions(call, switches.code, paths)
    call.complain()
    return outcome if loop else None


def _follow_calls(call: Call, switches: _Switches, paths: list[Value]) -> Outcome:
    from commandmod.languages.perl_calls import reaches

    script = markers.filled(values.join("\n", switches.code or _piped_script(call, switches)), "$_")
    follow(call, reaches(script, paths))
    return call.opaque()


def _note_omissions(call: Call, script: list[Value], paths: list[Value]) -> None:
    if not all(values.is_numbered(code) and "ENV" not in values.show(code) for code in script):
        call.incomplete("the script of perl is not fully known, or shows variables")
    if any(re.search(r"^[\s<>|+]|[\s|]$", values.show(path)) for path in paths):
        call.incomplete("perl takes such a file name for a command or a redirection")


def _piped_script(call: Call, switches: _Switches) -> list[Value]:
    return [call.stdin().text()] if switches.operands[:1] in ([], ["-"]) else []


def _statements(switches: _Switches) -> list[Statement] | None:
    """Those of a script that only filters. An unknown part of it is not taken to hold code."""
    if not switches.code or switches.given.keys() - set(_HARMLESS):
        return None
    code = values.join("\n", switches.code)
    return parse_filter(values.encode(code if isinstance(code, str) else values.show(code)))


def _filtered(
    call: Call, source: Content, statements: list[Statement] | None, loop: Loop | None, count: int
) -> Content:
    # Line numbers run on from one file to the next.
    if (
        statements is None
        or loop is None
        or (count > 1 and any(isinstance(each.condition, int) for each in statements))
    ):
        return content.derive(lambda _: None, source)
    return edited(call, source, lambda data, effort: run_filter(statements, loop, data, effort))


def _edit(
    call: Call,
    paths: list[Value],
    suffix: Value,
    statements: list[Statement] | None,
    loop: Loop | None,
    *,
    optional: bool,
) -> Outcome:
    outcomes = []
    for path in paths:
        info, old = call.stat(path), call.read(path)
        if info.sure and info.kind is not Kind.FILE:
            continue
        new = _filtered(call, old, statements, loop, len(paths))
        # A script that we don't follow may fail to compile, or die.
        unsure = optional or statements is None or not compiles(statements)
        outcomes += [
            rewrite(call, path, new, backup=backup_path(path, suffix), optional=unsure),
            None if unsure else True,
        ]
    if statements is not None:
        call.out("")
    return values.all_succeed(outcomes)


PROGRAMS = (
    Program(
        "perl",
        "-e -E=CODE, -i[=SUFFIX], -I=DIRECTORY, -M[=MODULE], -m[=MODULE], -F[=PATTERN], -n, -p, -a, -l, -w, -c, -NUM",
        order="first",
        run=_perl,
        lenient=True,
        summary="`-i` rewrites its files. Exact for one-liners of `s///`, `print` and `next`; others are opaque, "
        "with what `open`, `unlink`, `rmtree`, `rename` and `system` name in plain strings, variables or arguments.",
    ),
)
