"""Turns a forecast into a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from attrs import evolve

from commandmod.model.event import Unknown, UnknownKind
from commandmod.model.faults import failure
from commandmod.model.tuples import NamedTuple
from filemod.forecast import resolution
from filemod.model import Forecast
from guardcheck.policy.discovery import PolicySet
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import ALWAYS_ON, BUILT_IN, PACKS, Policy
from guardcheck.report import Finding, Report
from guardcheck.rules.case import Case
from guardcheck.rules.commands import CommandJudge
from guardcheck.rules.findings import Findings
from guardcheck.rules.index import index_of
from guardcheck.rules.reads import judge_moves, judge_operands, judge_reads
from guardcheck.rules.rulebook import Rulebook
from guardcheck.rules.runners import possible_runners
from guardcheck.verdict import Verdict, strictest

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program
    from guardcheck.state.conversation import Source

PythonRule: TypeAlias = Callable[[Forecast], Iterable[Finding] | Finding | None]

RULE_SECONDS = 1.0  # what the rules get even if the walk took all the time, so that what it found still counts
_ADVICE = {
    UnknownKind.SYNTAX: "This is not valid bash: {}. Correct the line.",
    UnknownKind.PROGRAM: "The check can't see what it runs ({}). Spell it out, or save the script to a file first.",
    UnknownKind.OPAQUE: "The policy wants every effect known, and {}.",
    UnknownKind.LIMIT: "The check {}. Split the work into smaller commands.",
    UnknownKind.INTERNAL: "The check was stopped by {}. Please report it.",
}


class Judge(NamedTuple):
    book: Rulebook
    python_rules: Sequence[PythonRule] = ()
    programs: Sequence[Program] = ()
    decisions: bool = True  # whether recorded decisions may lift findings

    @classmethod
    def of(
        cls, found: PolicySet, env: Mapping[str, str], rules: Sequence[PythonRule], programs: Sequence[Program]
    ) -> Judge:
        return cls(Rulebook(found, env), rules, programs)

    def forecast(self, line: str, cwd: str, *, cross_check: bool = False, seconds: float | None = None) -> Forecast:
        """The line's effects, worked out as the policies ask."""
        found = self.book.found
        return resolution.forecast(
            line,
            cwd,
            root=found.root,
            env=self.book.env,
            programs=self.programs,
            strict=found.strict,
            cross_check=cross_check or any(policy.cross_check for policy in found.policies),
            withhold=self.book.withholds,
            seconds=seconds,
        )

    def report(self, line: str, forecast: Forecast, transcript: Source = None) -> Report:
        """Raises only `PolicyError`. A limit or a fault in one part becomes an unknown, and the others still count."""
        case = Case(forecast, self.book, Findings(), transcript)
        forecast.tree.extend(RULE_SECONDS)
        failures: dict[str, Unknown] = {}
        for part in self._parts(forecast):
            try:
                part(case)
            except PolicyError:
                raise
            except Exception as error:
                unknown = failure(error, line)
                failures[unknown.reason] = unknown
        if failures:
            known = {each.reason for each in forecast.unknowns}
            added = (each for each in failures.values() if each.reason not in known)
            forecast = evolve(forecast, unknowns=(*forecast.unknowns, *added))
        findings = case.findings.collected() + unknown_findings(forecast.unknowns, self.book.found.policies)
        findings += self._python_findings(line, forecast)
        citations = case.evidence.citations() if any(step.grounded for step in forecast.steps) else ()
        forecast.tree.finish()
        return Report(line, self._lifted(findings), forecast, citations)

    def _parts(self, forecast: Forecast) -> list[Callable[[Case], None]]:
        """Only what the line needs is run, or even imported."""
        parts: list[Callable[[Case], None]] = [self._judge_commands, _visit_steps]
        sweeps = any(step.sweep for step in forecast.steps)
        if sweeps or any(each.bin == "rm" for each in forecast.invocations):
            from guardcheck.rules.wipes import judge_wipes

            parts.append(judge_wipes)
        if forecast.steps:
            from guardcheck.rules.changes import judge_changes

            parts += (judge_changes, judge_moves)
        if sweeps:
            from guardcheck.rules.unsaved import judge_unsaved

            parts.append(judge_unsaved)
        if forecast.reads:
            parts.append(judge_reads)
        if any(unknown.target for unknown in forecast.unknowns):
            from guardcheck.rules.targets import judge_targets

            parts.append(judge_targets)
        return [*parts, judge_operands] if forecast.unknowns else parts

    def _judge_commands(self, case: Case) -> None:
        found = self.book.found
        names, runners = {each.bin or "" for each in case.forecast.invocations}, possible_runners(case.forecast)
        for policy in found.policies:
            if runners or policy.default is not Verdict.ALLOW or any(map(index_of(policy.rules).of_program, names)):
                CommandJudge(policy, case.forecast, self.programs, found.strict).judge(case.findings, runners)

    def _python_findings(self, line: str, forecast: Forecast) -> list[Finding]:
        found: list[Finding] = []
        for rule in self.python_rules:
            try:
                result = rule(forecast)
                for finding in (result,) if isinstance(result, Finding) else result or ():
                    if not isinstance(finding, Finding):
                        raise TypeError(f"it gave a {type(finding).__name__}, not a Finding")
                    found.append(finding)
            except Exception as error:
                name = getattr(rule, "__name__", type(rule).__name__)
                message = f"The Python rule {name} failed: {type(error).__name__}: {error}"
                verdict = _on_unknown(self.book.found.policies)
                found.append(Finding("unknown-internal", verdict, message, span=(0, len(line))))
        return found

    def _lifted(self, findings: list[Finding]) -> tuple[Finding, ...]:
        """Strictest first and the project's own rules next, after any recorded decisions have had their say."""
        if not findings:
            return ()
        if self.decisions:
            from guardcheck.state import has_decisions

            if has_decisions(self.book.found.root):
                from guardcheck.state.lifting import lift

                fixed = [each for each in findings if each.rule in ALWAYS_ON]
                findings = [*fixed, *lift([each for each in findings if each not in fixed], self.book.found.root)]
        order = (Verdict.DENY, Verdict.ASK, Verdict.ALLOW)
        rules = (rule for policy in self.book.found.policies for rule in policy.rules)
        packed = {rule.id for rule in rules if rule.source in (*PACKS, BUILT_IN)} if len(findings) > 1 else ()
        return tuple(sorted(findings, key=lambda finding: (order.index(finding.verdict), finding.rule in packed)))


def _visit_steps(case: Case) -> None:
    for step in case.forecast.steps:
        case.book.visit(step.location if step.subtree else step.location.rpartition("/")[0])


def failed_report(line: str, error: Exception, policies: Sequence[Policy]) -> Report:
    return Report(line, tuple(unknown_findings([failure(error, line)], policies)))


def unknown_findings(unknowns: Sequence[Unknown], policies: Sequence[Policy]) -> list[Finding]:
    """For the unknowns that no single rule answers for."""
    found: dict[Finding, None] = {}
    for unknown in unknowns:
        if unknown.kind is UnknownKind.OPAQUE:
            rule, verdict = "opaque-program", strictest(policy.on_opaque for policy in policies)
        elif unknown.target is None:
            rule, verdict = f"unknown-{_named(unknown.kind)}", _on_unknown(policies)
        else:
            continue
        if verdict is not Verdict.ALLOW:
            message = _ADVICE[_named(unknown.kind)].format(unknown.reason.rstrip("."))
            found[Finding(rule, verdict, message, span=unknown.span)] = None
    return list(found)


def _named(kind: UnknownKind) -> UnknownKind:
    """A target of which nothing at all is known is as bad as an unknown program."""
    return UnknownKind.PROGRAM if kind is UnknownKind.TARGET else kind


def _on_unknown(policies: Sequence[Policy]) -> Verdict:
    return strictest((Verdict.ASK, *(policy.on_unknown for policy in policies)))
