"""Runs a command for many files, as `find -exec`, `fd -x` and xargs do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from commandmod.model import content, limits, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.search.unordered import in_any_order
from commandmod.shell.streams import Pipe

MOST_PATHS = 10_000  # that are removed or given to commands one by one; more are reported by their shape
# Each prints whole lines for one operand after another, so other orders give the same lines.
_LINE_FOR_EACH = ("grep", "egrep", "fgrep", "rg", "ls", "basename", "dirname", "realpath", "readlink", "find")
# For each of these, what in its words suggests that it writes one file from all its operands.
_MIXES = {
    **dict.fromkeys(("sh", "bash", "dash", "zsh", "ksh"), r"(?s)\A(?!.*for )(?=.*\$[@*1{])(?=.*(?:>|tee ))"),
    "sort": r"\A-[a-zA-Z]*o|\A--o",
}


def launch(
    call: Call, words: Sequence[Value], *, sure: bool = True, often: bool = False, stdin: Content | None = None
) -> Outcome:
    """Run one command. If it stands for runs that happen any number of times, it is run `often`."""
    frame = call.context.frame
    doubtful = often or (frame.unordered and _first_one_wins(words))
    with (
        call.context.entering(doubtful=frame.doubtful or doubtful),
        nullcontext() if sure and not often else call.maybe(),
    ):
        outcome = call.run(words, stdin=stdin)
    return None if doubtful else outcome


def _first_one_wins(words: Sequence[Value]) -> bool:
    """Whether it is a copy or move that spares what an earlier run has put in its way."""
    spares = (re.match("-[a-zA-Z]*[inu]|--(no-c|int|up)", values.prefix(word)) for word in words)
    return values.basename(words[0]) in ("cp", "mv") and any(spares)


@contextmanager
def whatever_the_order(call: Call, *, several: bool = True) -> Iterator[None]:
    """The block deals with `several` files in an order that we don't know."""
    mark = call.world.mark()
    with call.context.entering(unordered=call.context.frame.unordered or several):
        yield
    if several:
        call.world.forget_order(mark)


def captured(
    call: Call, words: Sequence[Value], *, sure: bool = True, often: bool = False, stdin: Content | None = None
) -> tuple[Outcome, Content]:
    """Like `launch`, but the output is given back, so that the caller can decide on its place."""
    if not call.output_used:
        return launch(call, words, sure=sure, often=often, stdin=stdin), content.UNKNOWN_CONTENT
    descriptors = call.state.scope.descriptors
    outer, pipe = descriptors[1], Pipe()
    descriptors[1] = pipe
    outcome = launch(call, words, sure=sure, often=often, stdin=stdin)
    call.state.scope.descriptors[1] = outer
    return outcome, call.state.pipes.pop(pipe, content.EMPTY)


def batch_in_any_order(
    call: Call, command: Sequence[Value], paths: Sequence[Value], *, sure: bool = True, stdin: Content | None = None
) -> tuple[Outcome, Content]:
    """Run one command on all the paths, without a claim that depends on their order."""
    name = values.show(values.basename(command[0]))
    if len(paths) == 1:
        return captured(call, [*command, *paths], sure=sure, stdin=stdin)
    if _minds_order(call, name, command):
        paths = [values.repeated(values.generalize(paths))]
    often = name in _MIXES and any(re.search(_MIXES[name], values.show(word)) for word in command)
    with whatever_the_order(call):
        outcome, output = captured(call, [*command, *paths], sure=sure, often=often, stdin=stdin)
    if name in _LINE_FOR_EACH:
        return outcome, content.Lazy(lambda: in_any_order([(output, True)]), output)
    return outcome, content.Lazy(lambda: b"" if output.size() == 0 else None, output)


def _minds_order(call: Call, name: str, command: Sequence[Value]) -> bool:
    """Whether its last operand is special, or the order of its words is all that we would be claiming."""
    if name in ("cp", "mv", "ln", "install"):
        return not any(re.match("-[a-zA-Z]*t|--t", values.prefix(word)) for word in command)
    return name == command[0] and not call.context.declares(name) and not catalog.find(name)


def within_limit(call: Call, paths: Sequence[Value]) -> list[Value]:
    """The paths, or if they are too many, a shape for those in each top directory."""
    if len(paths) <= MOST_PATHS:
        return [*paths]
    call.world.note_limit()
    groups: dict[str, list[Value]] = {}
    for path in paths:
        groups.setdefault(values.prefix(path).removeprefix("./").lstrip("/").partition("/")[0], []).append(path)
    shapes = groups.values() if len(groups) <= limits.LOOP_ROUNDS else [[*paths]]
    return [group[0] if len(group) == 1 else values.repeated(values.generalize(group)) for group in shapes]


def may_repeat(word: Value) -> bool:
    """Whether it stands for any number of words, not for one that may be absent."""
    return isinstance(word, Partial) and word.repeats and not isinstance(values.single(word), str)
