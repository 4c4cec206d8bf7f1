"""Walks the commands that a reader of recipes comes up with, one after another as the tool would."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from commandmod.globs import patterns
from commandmod.languages import markers
from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Command
from commandmod.model import limits, values
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.building import note_build
from commandmod.programs.call import Call
from commandmod.programs.scanner import Arguments
from commandmod.programs.wrappers import shells
from commandmod.shell.scope import Source
from commandmod.shell.state import State
from commandmod.world.protocols import Kind
from grounding.decoding import without_mark

_UNKNOWN_VARIABLE = "${UNKNOWN_TO_THE_GUARD}"
_EFFORT_OF_A_FILE = _EFFORT_OF_A_COMMAND = 500  # so that a line has at most 2,000 of them


class _Failed(Exception):
    """A command surely fails, and the tool stops."""


def follow_recipes(call: Call, read: Callable[[Walker], None], options: Arguments | None = None) -> Outcome:
    """`options` are the tool's own, if `call.options` are not."""
    options = options or call.options
    if call.world.blind or not isinstance(call.cwd.physical, str):
        return call.opaque()
    walker = Walker(call, call.cwd.physical)
    context = call.context
    ends_by = context.frame.script_ends_by if call.own_run.in_recipe else context.steps + limits.RECIPE_STEPS
    call.own_run.finds = "recipe"
    outcome: Outcome = True
    try:
        if options.undeclared:
            walker.may_stop()
            walker.opaque(f"an option of {call.name} is not known")
        with context.entering(script_ends_by=ends_by):
            read(walker)
    except _Failed:
        outcome = False
    except (GaveUp, limits.LimitExceeded, RecursionError) as error:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else error
        walker.opaque(f"what {call.name} runs is not followed: {why}")
    outcome = walker.finish(outcome)
    call.out(None)
    call.complain()
    if walker.followed:
        call.incomplete(f"{call.name} has settings and a PATH of its own")
        note_build(call, options)
    return outcome if walker.followed else None


def text_of(value: Value) -> str:
    return markers.filled(value, HOLE)


def texts_of(words: Sequence[Value]) -> list[str]:
    return [text_of(word) for word in words]


def _value_of(text: str) -> Value:
    return markers.substitute(text, HOLE, Hole.ANY)


class Walker:
    """The `Host` of the readers in `languages/recipes`."""

    def __init__(self, call: Call, directory: str) -> None:
        self.call, self.directory = call, directory
        self.effort = call.context.recipe_effort
        self.followed = True  # nothing so far is opaque
        self._stopped: list[State] = []  # the ways on which the tool has given up
        self._parallel = self._may_end_well = False
        self._bytes = 0

    def finish(self, outcome: Outcome) -> Outcome:
        """Joins the ways, given how the last one ends."""
        for state in reversed(self._stopped):
            self.call.state.join(state)
        return None if self._stopped and (outcome or self._may_end_well) else outcome

    # Looking

    def exists(self, path: str) -> Outcome:
        return None if HOLE in path else self.call.stat(path).exists

    def is_file(self, path: str) -> bool:
        return HOLE not in path and self.call.stat(path).kind is Kind.FILE

    def is_executable(self, path: str) -> bool:
        info = self.call.stat(path)
        return info.kind is Kind.FILE and bool((info.mode or 0o111) & 0o111)

    def read(self, path: str) -> str:
        data = self.call.peek(_value_of(path))
        self._bytes += data.size() or 0
        if self._bytes > limits.RECIPE_BYTES:
            raise GaveUp(f"its files have more than {limits.RECIPE_BYTES:,} bytes")
        self.effort.spend(_EFFORT_OF_A_FILE + (data.size() or 0) // 4)
        text = data.text()
        if not isinstance(text, str) or HOLE in text:
            raise GaveUp(f"{values.show(_value_of(self._shown(path)))} can't be read")
        return without_mark(text)

    def glob(self, directory: str, pattern: str, *, likely: bool = False) -> list[str]:
        if HOLE in directory + pattern or pattern.startswith("~"):
            return [] if likely else [HOLE]
        start = "/" if pattern.startswith("/") else ""
        found = set(self._matches(directory, start, pattern.removeprefix("/").split("/"), likely))
        return sorted(found - {HOLE} if likely else found, key=values.encode)

    def _matches(self, directory: str, path: str, components: list[str], likely: bool) -> Iterator[str]:
        """`path` is empty or ends in a slash."""
        self.call.context.spend(64)
        component, *rest = components
        if (name := patterns.literal(patterns.read(component))) is not None:
            if rest:
                yield from self._matches(directory, f"{path}{name}/", rest, likely)
            elif (info := self.call.stat(posixpath.join(directory, path + name))).kind is not Kind.ABSENT:
                yield path + name
            elif not info.sure:
                yield HOLE
            return
        deep = likely and component == "**"
        if deep:
            yield from self._matches(directory, path, rest or ["*"], likely)
        for name, kind in self._entries(posixpath.join(directory, path), component):
            if name == HOLE:
                yield HOLE
            elif deep and kind is Kind.DIRECTORY and name != "node_modules":
                yield from self._matches(directory, f"{path}{name}/", components, likely)
            elif not deep and not (rest and kind is Kind.FILE):
                yield from self._matches(directory, f"{path}{name}/", rest, likely) if rest else [path + name]

    def _entries(self, folder: str, pattern: str) -> Iterator[tuple[str, Kind]]:
        listing, matches = self.call.listing(folder), patterns.matcher(pattern)
        if not (listing.complete if listing else self.call.stat(folder).sure):
            yield HOLE, Kind.UNKNOWN
        for entry in listing.entries if listing else ():
            if matches(entry.name) and (pattern.startswith(".") or not entry.name.startswith(".")):
                yield entry.name, entry.kind

    def variable(self, name: str) -> str | None:
        if (value := self.call.variable(name)) is not None:
            return text_of(value)
        return HOLE if self.call.context.strict and name.isupper() and not name.startswith(("MAKE", ".")) else None

    # Running

    def run(self, command: Command) -> None:
        optional = command.optional or self._parallel
        with self._perhaps(optional):
            outcome = self._walk(command)
        if outcome or command.ignores_failure:
            return
        if outcome is False and not optional:
            raise _Failed
        self.may_stop()

    def run_file(self, path: str, arguments: Sequence[str], directory: str, env: Mapping[str, str]) -> None:
        self.run(Command(shlex.join([path, *arguments]), path, directory, env))

    def output(self, command: Command) -> str:
        with self.call.capturing() as printed, self._perhaps(command.optional):
            self._walk(command)
        return text_of(printed[0].text())

    def may_stop(self, *, failing: bool = True) -> None:
        self._may_end_well |= not failing
        if len(self._stopped) < limits.NESTING:
            self._stopped.append(self.call.state.fork())
        else:
            self._stopped[-1].join(self.call.state.fork())

    @contextmanager
    def parallel(self) -> Iterator[None]:
        outer, self._parallel = self._parallel, True
        with self.call.state.any_order():
            yield
        self._parallel = outer

    def opaque(self, reason: str) -> None:
        self.followed = False
        self.call.opaque(reason.replace(HOLE, "…"))

    @contextmanager
    def _perhaps(self, optional: bool) -> Iterator[None]:
        skipped = self.call.state.fork() if optional else None
        try:
            yield
        finally:
            if skipped:
                self.call.state.join(skipped)

    def _walk(self, command: Command) -> Outcome:
        call, context = self.call, self.call.context
        context.spend(len(command.code))
        self.effort.spend(_EFFORT_OF_A_COMMAND + len(command.code) + 4 * len(command.env))
        if context.steps > context.frame.script_ends_by:
            raise GaveUp(f"it has more than {limits.RECIPE_STEPS:,} commands")
        name, code = posixpath.basename(command.shell[0]) if command.shell else "", command.code
        options, _, _ = shells.options_of(name, command.shell[1:])
        if name not in shells.NAMES:
            name, code, options = "sh", shlex.join([*command.shell, code, *command.arguments[1:]]), {}
        source = Source(call.span, self._shown(command.file), command.file, vetted=True)
        env = {key: _value_of(text) for key, text in command.env.items()}
        arguments = [_value_of(text) for text in command.arguments]
        start = call.cwd
        if command.directory != start.physical and call.enter(_value_of(command.directory)) is False:
            call.cwd = start
            return False
        with context.entering(tested=True, doubtful=context.frame.doubtful or HOLE in code):
            outcome = shells.run_code(call, name, _with_variables(code), arguments, options, source, env)
        call.cwd = start
        return outcome

    def _shown(self, path: str) -> str:
        return posixpath.relpath(path, self.call.world.start)


def _with_variables(code: str) -> str:
    """Shell code in which each hole is a variable that we know nothing of."""
    if HOLE not in code:
        return code

    def spelled(found: re.Match[str]) -> str:
        variable = f"'\"{_UNKNOWN_VARIABLE}\"'" if found[0].startswith("'") else _UNKNOWN_VARIABLE
        return found[0].replace(HOLE, variable)

    return re.sub(r"""\\.|'[^']*+'?|"(?:\\.|[^"\\])*+"?|\0""", spelled, code, flags=re.DOTALL)
