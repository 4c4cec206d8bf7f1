"""The runs, actions and unknowns of one walk."""

from __future__ import annotations

from collections.abc import Hashable

from attrs import evolve

from commandmod.model.actions import Action
from commandmod.model.causes import Run
from commandmod.model.event import Found, Invocation, Omission, Unknown, UnknownKind
from commandmod.model.flows import Flows
from commandmod.model.values import Outcome, agreed


class Findings:
    __slots__ = (
        "_by_identity",
        "_invocations",
        "_unindexed",
        "_unknowns",
        "actions",
        "flows",
        "left_out",
        "omissions",
        "outcomes",
        "root",
    )

    def __init__(self) -> None:
        self.root, self.flows = Run(), Flows()
        self.actions: dict[Hashable, Action] = {}
        self.omissions: dict[Omission, None] = {}
        self.left_out: dict[Omission, None] = {}
        self.outcomes: list[Outcome] = []  # of each way of the line, once all are walked
        self._invocations: dict[Run, Invocation] = {}
        self._by_identity: dict[Hashable, Run] = {}
        self._unindexed: list[Invocation] = []  # few lines need them indexed
        self._unknowns: dict[Hashable, Unknown] = {}

    def add(self, invocation: Invocation, *, once: bool) -> None:
        """`once` is for a command that we walk several times although it need not run several times."""
        run = invocation.run
        if once:
            self._by_identity.update((_identity(each), each.run) for each in self._unindexed)
            self._unindexed.clear()
            run.listed_as = self._by_identity.get(_identity(invocation))
        if run.listed_as is None:
            run.listed_as, self._invocations[run] = run, invocation
            self._unindexed.append(invocation)
        elif run.listed_as is not run:
            run.listed_as.alike += (run,)

    def invocation_of(self, run: Run) -> Invocation:
        return self._invocations[run]

    def add_unknown(self, unknown: Unknown) -> None:
        invocation = unknown.invocation and (unknown.invocation.words, unknown.invocation.cwd)
        target = unknown.target and unknown.target._replace(content=None)
        key = (unknown.kind, unknown.reason, unknown.span, target, invocation, target and unknown.cause.run.starter)
        earlier = self._unknowns.setdefault(key, unknown)
        if earlier.target and unknown.target and earlier.target.content is not unknown.target.content:
            self._unknowns[key] = evolve(unknown, target=target)

    def has_unknown(self, kind: UnknownKind) -> bool:
        return any(each.kind is kind for each in self._unknowns.values())

    def count_unknown_changes(self) -> int:
        return sum(each.target is not None and each.target.accesses != {"read"} for each in self._unknowns.values())

    def close(self) -> Found:
        """Gives each run its index."""
        invocations = [self._invocations[run] for run in self.root.tree() if run.listed_as is run]
        for number, invocation in enumerate(invocations):
            invocation.run.number = number
        return Found(
            tuple(invocations),
            tuple(self._unknowns.values()),
            tuple(self.actions.values()),
            tuple(self.omissions),
            tuple(self.left_out),
            self.flows,
            agreed(self.outcomes) if self.outcomes else None,
        )


def _identity(invocation: Invocation) -> Hashable:
    return (invocation.span, invocation.words, invocation.cwd, invocation.source, *invocation.env.items())
