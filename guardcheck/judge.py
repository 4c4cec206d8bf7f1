"""From a line to its report: the forecast, then the rules, then the recorded decisions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from attrs import evolve

from commandmod.model.event import Failing, Unknown
from commandmod.model.faults import failure
from commandmod.model.once import once
from commandmod.model.platform import DEFAULT, Platform
from commandmod.model.tuples import NamedTuple
from filemod.forecast import resolution
from filemod.model import Forecast
from guardcheck.finding import Finding
from guardcheck.messages.findings import Objection, Why, worded
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import ALWAYS_ON, BUILT_IN, PACKS, Policy
from guardcheck.report import Report
from guardcheck.rulebook.book import Rulebook
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.kinds import KINDS
from guardcheck.rules.unknowns import judge_unknowns, on_unknown
from guardcheck.verdict import Clearance, Level, Verdict

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program
    from commandmod.walk.kept_shell import KeptShell
    from guardcheck.rulebook.discovery import PolicySet
    from guardcheck.state.citations import Evidence
    from guardcheck.state.conversation import Source

PythonRule: TypeAlias = Callable[[Forecast], Iterable[Finding] | Finding | None]

RULE_SECONDS = 1.0  # what the rules get even if the walk took all the time, so that what it found still counts


class Judge(NamedTuple):
    book: Rulebook
    python_rules: Sequence[PythonRule] = ()
    programs: Sequence[Program] = ()
    decisions: bool = True  # whether recorded decisions may lift findings
    platform: Platform = DEFAULT
    approve: Level | None = None

    def forecast(
        self,
        line: str,
        cwd: str,
        *,
        cross_check: bool = False,
        seconds: float | None = None,
        kept: KeptShell | None = None,
        failing: Failing | None = None,
        disturbed: bool = False,
    ) -> Forecast:
        """The line's effects, worked out as the policies ask."""
        book = self.book
        return resolution.forecast(
            line,
            cwd,
            root=book.found.root,
            env=book.env,
            programs=(*self._declared_programs(), *self.programs),
            strict=book.strict,
            cross_check=cross_check or any(policy.cross_check for policy in book.policies),
            withhold=book.withholds,
            failing=failing,
            seconds=seconds,
            platform=self.platform,
            kept=kept,
            disturbed=disturbed,
        )

    def report(
        self,
        line: str,
        forecast: Forecast,
        transcript: Source = None,
        disturbed: Callable[[float], Forecast] | None = None,
    ) -> Report:
        """Raises only `PolicyError`. A limit or a fault in one part becomes an unknown, and the others still count.

        `disturbed` forecasts the line again within so many seconds, for a tree that may have changed.
        """
        evidence = once(lambda: _evidence(forecast, transcript))  # few lines need it
        judgement = Judgement(forecast, self.book, self.programs, lambda *cited: evidence().objection(*cited))
        forecast.tree.extend(RULE_SECONDS)
        if failures := {each.reason: each for each in _failures(judgement, line)}:
            known = {each.reason for each in forecast.unknowns}
            added = (each for each in failures.values() if each.reason not in known)
            forecast = evolve(forecast, unknowns=(*forecast.unknowns, *added))
        findings = [worded(*each) for each in judgement.objections.items()]
        findings += unknown_findings(forecast.unknowns, self.book.policies)
        findings += self._python_findings(line, forecast)
        citations = evidence().citations() if any(step.grounded for step in forecast.steps) else ()
        forecast.tree.finish()
        standing = self._ordered(self._lifted(findings)) if findings else ()
        obstacles = once(partial(_obstacles, forecast, self.book.found))
        otherwise = (lambda seconds: self.report(line, disturbed(seconds), transcript)) if disturbed else None
        clearance = once(partial(_clearance, judgement, self.book, self.approve, otherwise))
        return Report(line, standing, forecast, citations, obstacles=obstacles, clearance=clearance)

    def _declared_programs(self) -> Sequence[Program]:
        if not any(policy.programs for policy in self.book.policies):
            return ()
        from guardcheck.rulebook.programs import declared_programs

        return declared_programs(self.book.found)

    def _python_findings(self, line: str, forecast: Forecast) -> Iterator[Finding]:
        for rule in self.python_rules:
            try:
                result = rule(forecast)
                for finding in (result,) if isinstance(result, Finding) else result or ():
                    if not isinstance(finding, Finding):
                        raise TypeError(f"it gave a {type(finding).__name__}, not a Finding")
                    yield finding
            except Exception as error:
                reason = (Why.PYTHON_RULE, getattr(rule, "__name__", type(rule).__name__), type(error).__name__, error)
                verdict = on_unknown(self.book.policies)
                yield worded(Objection("unknown-internal", verdict, (0, len(line)), reason=reason), {})

    def _lifted(self, findings: list[Finding]) -> list[Finding]:
        if not (self.decisions and self.book.has_decisions()):
            return findings
        from guardcheck.state.lifting import lift

        fixed = [each for each in findings if each.rule in ALWAYS_ON]
        return [*fixed, *lift([each for each in findings if each not in fixed], self.book.found.root)]

    def _ordered(self, findings: list[Finding]) -> tuple[Finding, ...]:
        """Strictest first, and the project's own rules next."""
        order = (Verdict.DENY, Verdict.ASK, Verdict.WARN, Verdict.ALLOW)
        rules = (rule for policy in self.book.policies for rule in policy.rules)
        packed = {rule.id for rule in rules if rule.source in (*PACKS, BUILT_IN)} if len(findings) > 1 else ()
        return tuple(sorted(findings, key=lambda finding: (order.index(finding.verdict), finding.rule in packed)))


def _failures(judgement: Judgement, line: str) -> Iterator[Unknown]:
    """Runs every part of every kind of rule."""
    for part in (part for kind in KINDS.values() for part in kind.parts(judgement.forecast)):
        try:
            part(judgement)
        except PolicyError:
            raise
        except Exception as error:
            yield failure(error, line)


def _obstacles(forecast: Forecast, found: PolicySet) -> tuple[str, ...]:
    from guardcheck.undo.limits import limits_of
    from guardcheck.undo.scope import obstacles

    return obstacles(forecast, limits_of(found), found.home)


def _clearance(
    judgement: Judgement, book: Rulebook, chosen: Level | None, otherwise: Callable[[float], Report] | None
) -> Clearance:
    from guardcheck.approval.clearance import clear

    return clear(judgement, book, chosen, otherwise)


def _evidence(forecast: Forecast, transcript: Source) -> Evidence:
    from guardcheck.state.citations import Evidence

    return Evidence(forecast, transcript)


def unknown_findings(unknowns: Sequence[Unknown], policies: Sequence[Policy]) -> tuple[Finding, ...]:
    return tuple(worded(each, {}) for each in dict.fromkeys(judge_unknowns(unknowns, policies)))
