"""A report as it travels, and as it is rebuilt on the near side."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from attrs import asdict, field, frozen

from commandmod.model import content
from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import Cause, Run
from commandmod.model.event import Invocation, Unknown, UnknownKind
from commandmod.model.limits import LimitExceeded
from filemod.model import Change, ChangeKind, FileType, Read
from guardcheck.finding import Finding
from guardcheck.report import LISTED_CHANGES, Report, clearance
from guardcheck.verdict import Clearance, Need


def packed(report: Report, handle: str) -> dict[str, Any]:
    need, _, edits = clearance(report)
    return {
        "json": report.to_dict(),
        "handle": handle,
        "findings": [asdict(each) for each in report.findings],
        "obstacles": report.undo_obstacles,
        "need": need.kind,
        "edits": edits,
    }


def unpacked(data: Mapping[str, Any]) -> RemoteReport:
    shown, obstacles = data["json"], tuple(data["obstacles"])
    cleared = Clearance(Need(shown["approvable"], data["need"]), shown["approved"] is True, data["edits"])
    return RemoteReport(
        shown["command"],
        tuple(Finding(**{**each, "span": tuple(each["span"])}) for each in data["findings"]),
        citations=tuple(shown.get("citations", ())),
        obstacles=lambda: obstacles,
        clearance=lambda: cleared,
        shown=shown,
        handle=data["handle"],
    )


@frozen(slots=False)
class RemoteReport(Report):
    """It has what the JSON report has. Only findings and unknowns know their part of the line."""

    _shown: Mapping[str, Any] = field(repr=False, eq=False, kw_only=True)
    handle: str = field(repr=False, eq=False, kw_only=True)  # by which the far side knows it

    @property
    def invocations(self) -> tuple[Invocation, ...]:
        return tuple(map(_invocation, self._shown["invocations"], self._runs))

    @property
    def changes(self) -> tuple[Change, ...]:
        if self._shown["omitted"]:
            raise LimitExceeded("changes in a remote report", LISTED_CHANGES)
        return tuple(_change(each, **self._placed(each)) for each in self._shown["changes"])

    @property
    def reads(self) -> tuple[Read, ...]:
        return tuple(Read(each["path"], each["recursive"], **self._placed(each)) for each in self._shown["reads"])

    @property
    def unknowns(self) -> tuple[Unknown, ...]:
        shown = self._shown["unknowns"]
        return tuple(Unknown(UnknownKind(each["kind"]), each["reason"], **self._placed(each)) for each in shown)

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(
            Action(ActionKind(each["kind"]), Does(each["does"]), each["target"], each["certain"], **self._placed(each))
            for each in self._shown["actions"]
        )

    @property
    def complete(self) -> bool:
        return self._shown["complete"] is True

    def to_dict(self) -> dict[str, Any]:
        return copy.deepcopy(dict(self._shown))

    @cached_property
    def _runs(self) -> list[Run]:
        runs = [Run() for _ in self._shown["invocations"]]
        for number, (run, shown) in enumerate(zip(runs, self._shown["invocations"], strict=True)):
            run.listed_as, run.number = run, number
            run.outer = None if shown["parent"] is None else runs[shown["parent"]]
        return runs

    def _placed(self, effect: Mapping[str, Any]) -> dict[str, Any]:
        cause = Cause() if effect["by"] is None else Cause(self._runs[effect["by"]])
        return {"span": tuple(effect.get("span", (0, len(self.command)))), "cause": cause}


def _invocation(shown: Mapping[str, Any], run: Run) -> Invocation:
    flags = {name: tuple(given) for name, given in shown["flags"].items()}
    words = (shown["bin"], tuple(shown["argv"]), tuple(shown["gaps"]), flags)
    return Invocation(*words, shown["cwd"], shown["env"], shown["stdin"], source=shown["source"], run=run)


def _change(shown: Mapping[str, Any], **placed: Any) -> Change:
    kind, type_, data = ChangeKind(shown["kind"]), FileType(shown["type"]), content.of(shown["content"])
    return Change(shown["path"], kind, type_, shown["existed"], shown["certain"], data=data, **placed)
