"""Which runs do no more than run the project's own tests, builds, linters or formatters.

Such a run stays opaque. `Invocation.builds` only tells those who choose to trust the project's code.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from commandmod.model.paths import within
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.scanner import Arguments, scan

_BEYOND = frozenset({"CODE", "PROGRAM"})  # an option with such a value runs more than the project's code
_REPORTED = frozenset({"WRITE", "OUTPUT", "APPEND", "REMOVE_TREE", "PATTERN", "N", "COMMIT"})  # no code to run
# Variables that carry options or name programs.
_STEERING = re.compile(
    r"PATH|.*(?:OPTS?|OPTIONS|FLAGS|WRAPPER|PRELOAD|PLUGINS|RUNNER|LINKER|STARTUP|HOME|TOOLCHAIN|SHELL)|(?:DY)?LD_.*"
    r"|CC|CXX|AR|LD|PKG_CONFIG|RUSTC|RUSTDOC|RUSTFMT|GO(?:ENV|ROOT|PROXY|CACHEPROG|WORK|AUTH)|(?i:npm_config_.*)"
    r"|CARGO_(?:ALIAS|BUILD)_.*|(?:UV|YARN|BUN|JUST)_.*|BASH_ENV|MAKEFILES|PYTHONBREAKPOINT"
)
# The address of another machine, such as a database for the tests to empty; settings as JSON; Go's other linker.
_FOREIGN = re.compile(r"://(?!(?:[^/@]*@)?(?:localhost|127\.0\.0\.1|\[::1\])?(?::\d+)?(?:/|$))|^\s*\{|-extld|-extar")
_ADDRESSES = ("URL", "URI", "DSN", "ENDPOINT")
_INSTALLED = re.compile(r"[^/]*|(?:.*/)?(?:node_modules/\.bin|\.?venv/bin)/[^/]*|/(?:usr/(?:local/)?)?bin/.*|\./\w+w")


def note_build(call: Call, own: Arguments | None = None) -> None:
    """Mark the run, unless its options, paths or variables take it beyond the project's code.

    A program that runs commands gives its `own` options: its operands are then left to those commands.
    """
    invocation = call.invocation
    if call.world.blind or not _is_inside(call, ".") or not _INSTALLED.fullmatch(next(iter(invocation.argv), "/")):
        return
    variables = {name: each.held for name, each in call.state.scope.variables.items() if each.held is not None}
    options = [*_outer_options(call), own or call.options]
    if any(_steers(name, held) for name, held in variables.items()) or any(map(_goes_beyond, options)):
        return
    paths: list[object] = [held for name, held in variables.items() if name.endswith("PATH")]
    paths += [path for each in options for path in _possible_paths(each)]
    paths += () if own else call.operands
    if all(_stays_inside(call, path) for path in paths):
        call.own_run.builds = True


def _goes_beyond(options: Arguments) -> bool:
    return bool(options.undeclared) or any(option.role in _BEYOND for option in options.given)


def _possible_paths(options: Arguments) -> list[object]:
    return [option.value for option in options.given if option.value is not None and option.role not in _REPORTED]


def _stays_inside(call: Call, word: object) -> bool:
    """Any part of it may be a path."""
    if not isinstance(word, str) or _FOREIGN.search(word):
        return False
    return all(_is_inside(call, part) for part in re.split("[:=,@ ]", word))


def _steers(name: str, held: object) -> bool:
    """One that the line only sets counts too, since the user may have exported it."""
    if name.endswith(_ADDRESSES):
        return not isinstance(held, str) or bool(_FOREIGN.search(held))
    return name != "MAKEFLAGS" and bool(_STEERING.fullmatch(name))


def _outer_options(call: Call) -> Iterator[Arguments]:
    """Those before each subcommand that has led to `call.program`."""
    program, words = catalog.find(call.name), list(call.invocation.words[1:])
    while program and program is not call.program:
        yield (arguments := scan(program, words))
        program = program.subcommand(arguments.operands[0]) if arguments.operands else None
        words = arguments.operands[1:]


def _is_inside(call: Call, path: str) -> bool:
    located = call.locate(path or ".")
    return located is not None and path[:1] != "~" and within(posixpath.normpath(located), call.world.start)
