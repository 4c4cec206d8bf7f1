"""Applies decisions to findings. A store that can't be read grants nothing."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from guardcheck.finding import Finding
from guardcheck.policy.model import ALWAYS_ON
from guardcheck.policy.paths import PathSet
from guardcheck.state import decisions, project_name, state_folder, store
from guardcheck.state.record import ACTIVE, USED, Decision
from guardcheck.verdict import Verdict, strictest


def lift(findings: Iterable[Finding], root: str) -> tuple[Finding, ...]:
    """The findings, with those that a decision covers made `allow`. Nothing is written, and nothing used up."""
    return _apply(findings, _in_force(root), root)


def spend(findings: Iterable[Finding], root: str, *, call: str, parent: str, can_ask: bool) -> tuple[Finding, ...]:
    """Lift them anew under the lock and, if the call may then run, use up the decisions that were good for one.

    What the `parent` call has used up still serves this one, which is a second look at the same work.
    """
    folder, unlifted = state_folder(root), [_restored(finding) for finding in findings]
    usable = _in_force(root, parent)
    if not any(decision.once for decision in usable):
        return _apply(unlifted, usable, root)
    try:
        with store.locked(folder):
            usable = _in_force(root, parent)
            lifted = _apply(unlifted, usable, root)
            verdict = strictest(finding.verdict for finding in lifted)
            if verdict is Verdict.ALLOW or (verdict is Verdict.ASK and can_ask):
                used = {finding.decision for finding in lifted}
                for decision in usable:
                    if decision.once and decision.status == ACTIVE and decision.id in used:
                        decisions.use_up(folder, decision.id, call)
            return lifted
    except OSError:  # what can't be used up would be good for ever
        return _apply(unlifted, [decision for decision in usable if not decision.once], root)


def _in_force(root: str, parent: str = "") -> list[Decision]:
    """Standing decisions come first, so that one that is good for a single call is not spent needlessly."""
    try:
        recorded = decisions.load(state_folder(root)).valid
    except OSError:
        return []
    project = project_name(root)
    usable = (each for each in recorded if each.standing == ACTIVE or (each.status, each.used_by) == (USED, parent))
    return sorted(
        (each for each in usable if each.project == project), key=lambda each: (each.once, each.status != USED)
    )


def _restored(finding: Finding) -> Finding:
    return (
        evolve(finding, verdict=finding.lifted_from, decision=None, lifted_from=None)
        if finding.lifted_from
        else finding
    )


def _apply(findings: Iterable[Finding], usable: Sequence[Decision], root: str) -> tuple[Finding, ...]:
    return tuple(part for finding in findings for part in _parts(finding, usable, root))


def _parts(finding: Finding, usable: Sequence[Decision], root: str) -> Iterator[Finding]:
    """The finding, split by which decision covers each of its paths."""
    liftable = finding.verdict is not Verdict.ALLOW and finding.rule not in ALWAYS_ON
    for decision in usable:
        if not liftable or decision.rule != finding.rule:
            continue
        covered = _covered(finding.paths, decision, root)
        if covered or not decision.files:
            yield evolve(
                finding, verdict=Verdict.ALLOW, paths=covered, decision=decision.id, lifted_from=finding.verdict
            )
            if len(covered) == len(finding.paths):
                return
            done = set(covered)
            finding = evolve(finding, paths=[path for path in finding.paths if path not in done])
    yield finding


def _covered(paths: tuple[str, ...], decision: Decision, root: str) -> tuple[str, ...]:
    if not decision.files:
        return paths
    patterns = PathSet(decision.files, root, os.path.realpath(os.path.expanduser("~")))
    locations = ((path, os.path.normpath(os.path.join(root, path))) for path in paths)
    return tuple(path for path, location in locations if patterns.covers(location, os.path.isdir(location)))
