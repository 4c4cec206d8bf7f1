"""The state of the walk over a program: its variables, and the ways in which it may go."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from commandmod.languages.python.effects import Effects
from commandmod.languages.python.objects import ANYTHING, Frame, Items, Library, Path, one_of, text_of
from commandmod.model import limits, values

# The ways in which a statement may end: "next", "break", "continue", "return" and "exit".
Flow: TypeAlias = frozenset[str]
NEXT, EXIT = frozenset({"next"}), frozenset({"exit"})

# What one statement may spend on unrolling loops and entering functions. Work on files earns it more.
_FREE_STEPS, _MOST_EARNED_STEPS = 400, 40_000
_MEMBER_WEIGHT = 64  # the characters that one member of a list counts for


class Machine:
    def __init__(self, effects: Effects, most_steps: int) -> None:
        self.effects, self._most_steps = effects, most_steps
        self.frames: list[Frame] = [{}]  # those in scope, the module's first
        self.steps = 0
        self._budget_start = 0  # the steps before the present statement
        self._made = 0
        self._looping = 0
        self._turns = 0
        self._assigned: dict[ast.AST, set[str]] = {}

    def step(self) -> None:
        self.steps += 1
        if self.steps % 16 == 0:
            self.effects.host.world.tick()
            if self.steps > self._most_steps:
                raise limits.LimitExceeded("steps in inline Python", self._most_steps)

    def weigh(self, result: object) -> object:
        """Count a call's result against the limit, since one step can make much."""
        if isinstance(result, Items):
            self._made += len(result.members) * _MEMBER_WEIGHT
        elif isinstance(result, str):
            self._made += len(result)
        if self._made > limits.EXPANDED_CHARACTERS:
            raise limits.LimitExceeded("characters made by inline Python", limits.EXPANDED_CHARACTERS)
        return result

    @property
    def out_of_budget(self) -> bool:
        return self.steps - self._budget_start > _FREE_STEPS + min(self.effects.earned_steps, _MOST_EARNED_STEPS)

    def renew_budget(self) -> None:
        if not self._looping and self.steps < self._most_steps // 4:
            self._budget_start = self.steps

    # Variables

    def look_up(self, name: str) -> object:
        for frame in reversed(self.frames):
            if name in frame:
                return frame[name]
        return Library(name)

    def bind(self, name: str, value: object) -> None:
        # `global x` leaves a mark that can't be a name.
        outer = (frame for frame in reversed(self.frames[:-1]) if name in frame)
        frame = next(outer, self.frames[0]) if f"outer {name}" in self.frames[-1] else self.frames[-1]
        frame[name] = value

    def weaken(self, nodes: Iterable[ast.AST]) -> None:
        """The variables that this code assigns may hold anything else too."""
        for node in nodes:
            if node not in self._assigned:
                names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
                self._assigned[node] = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            for name in self._assigned[node]:
                old = self.look_up(name)
                self.bind(name, ANYTHING if old == Library(name) else one_of([old, ANYTHING]))

    # Ways

    def either(self, *ways: Callable[[], Flow]) -> Flow:
        """Take each way from the same start. Afterwards a variable may be as any way that goes on left it."""
        frames = self.frames
        start = [frame.copy() for frame in frames]
        ends: list[list[Frame]] = []
        flow: Flow = frozenset()
        for way in ways:
            _restore(frames, start)
            with self.effects.maybe():
                ended = way()
            flow |= ended
            if ended != EXIT:
                ends.append([frame.copy() for frame in frames])
        _restore(frames, [_merged(versions) for versions in zip(*ends, strict=True)] or start)
        return flow

    def maybe(self, way: Callable[[], Flow]) -> Flow:
        return self.either(way, lambda: NEXT)

    @contextmanager
    def repeatedly(self) -> Iterator[None]:
        """The block stands for any number of runs, so nothing that it reads or writes is exact."""
        self.effects.repeating += 1
        with self.effects.maybe():
            yield
        self.effects.repeating -= 1

    def loop(self, items: Items, code: Sequence[ast.AST], body: Callable[[object], Flow]) -> Flow:
        """Run `body` on each item, as far as that is cheap, and then once for all others."""
        outer_turn = self.effects.turn
        self._looping += 1
        flow = self._unroll(items, code, body)
        self._looping -= 1
        self.effects.turn = outer_turn
        return flow

    def _unroll(self, items: Items, code: Sequence[ast.AST], body: Callable[[object], Flow]) -> Flow:
        members = list(items.members)
        shuffled = not items.ordered and len(members) > 1
        flow: Flow = frozenset()
        done = 0
        while done < len(members) and not self.out_of_budget:
            if shuffled:
                self.effects.may_fail()  # a member that we come to later may come first, and end it
                self._turns += 1
                self.effects.turn = self._turns
                self.weaken(code)
            surely = items.exact and not flow & {"break", "return"}
            member, done = members[done], done + 1
            ended = body(member) if surely else self.maybe(partial(body, member))
            flow |= ended
            if not ended & {"next", "continue"} and not shuffled:
                return ended - {"break"} | (NEXT if "break" in ended else frozenset())
        if done < len(members) or not items.exact:
            self.weaken(code)
            with self.repeatedly():
                flow |= self.maybe(lambda: body(_any_of(members[done:])))
        if shuffled or done < len(members) or not items.exact:
            self.weaken(code)
        return flow - {"break", "continue"} | NEXT


def _restore(frames: list[Frame], versions: list[Frame]) -> None:
    for frame, version in zip(frames, versions, strict=True):
        frame.clear()
        frame.update(version)


def _merged(versions: Sequence[Frame]) -> Frame:
    merged = dict(versions[0])
    for version in versions[1:]:
        for name, value in version.items():
            if merged.setdefault(name, value) is not value:
                merged[name] = one_of([merged[name], value])
    return merged


def _any_of(members: list[object]) -> object:
    """One value that covers the members. Paths keep the directory that they share."""
    if members and all(isinstance(member, Items) and member.exact for member in members):
        rows = [member.members for member in members if isinstance(member, Items)]
        return Items((_any_of(list(column)) for column in zip(*rows, strict=False)), kind="tuple")
    if members and all(isinstance(member, str | values.Partial | Path) for member in members):
        shape = values.generalize(map(text_of, members))
        return Path(shape) if isinstance(members[0], Path) else shape
    return ANYTHING
