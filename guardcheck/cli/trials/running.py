"""Runs examples and cases. The lines are only checked, never executed."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence

from commandmod.model.tuples import NamedTuple
from guardcheck.cli.trials.cases import Case
from guardcheck.cli.trials.stage import Stage
from guardcheck.policy.model import BUILT_IN, PACKS, CommandRule, Files, Policy, Rule
from guardcheck.report import Report
from guardcheck.rules.commands import CommandJudge
from guardcheck.verdict import Verdict


class Result(NamedTuple):
    source: str
    subject: str  # the rule's id, if there is one
    command: str
    problem: str | None


def run_trials(project: Stage, cases: Sequence[Case]) -> Iterator[Result]:
    with tempfile.TemporaryDirectory(prefix="guard-check-") as folder:
        runner = _Runner(project, os.path.realpath(folder))
        seen: set[Rule] = set()
        for index, policy in enumerate(project.found.policies):
            for rule in policy.rules:
                if rule not in seen:
                    seen.add(rule)
                    yield from runner.examples(rule, index)
        yield from map(runner.case, cases)


class _Runner:
    def __init__(self, project: Stage, folder: str) -> None:
        self._project, self._folder = project, folder
        self._stages: dict[tuple[Files, Files], Stage] = {}

    def examples(self, rule: Rule, policy_index: int) -> Iterator[Result]:
        examples = rule.examples
        packed = rule.source in (*PACKS, BUILT_IN)
        on_project = examples.tree is None and not examples.uncommitted and not packed
        stage = self._project if on_project else self._stage(examples.tree or (), examples.uncommitted)
        stage = _as_packed(stage) if packed else stage
        policy = stage.found.policies[policy_index]
        for wanted, lines in ((True, examples.match), (False, examples.no_match)):
            for line in lines:
                report, matched = _matches(stage, policy, rule, line)
                problem = _unreadable(report)
                if matched is not wanted:
                    problem = "should not match, but does" if matched else "should match, but does not"
                    if on_project and not (matched or report.forecast is None or isinstance(rule, CommandRule)):
                        problem += " (if it needs files that the project lacks, give them in examples.tree)"
                yield Result(rule.source, rule.id, line, problem)

    def case(self, case: Case) -> Result:
        stage = self._stage(case.tree, case.uncommitted)
        if not os.path.isdir(os.path.join(stage.found.root, case.cwd)):
            return Result(case.source, case.rule or "", case.command, f"its cwd, {case.cwd}, is not in the tree")
        report, _ = stage.check(case.command, case.cwd)
        rules = list(dict.fromkeys(finding.rule for finding in report.findings))
        problem = None
        if report.verdict is not case.verdict or (case.rule and case.rule not in rules):
            wanted = f"{case.verdict.value} by {case.rule}" if case.rule else case.verdict.value
            problem = f"should get {wanted}, but gets {report.verdict.value}{' by ' * bool(rules)}{', '.join(rules)}"
        return Result(case.source, case.rule or "", case.command, problem)

    def _stage(self, tree: Files, uncommitted: Files) -> Stage:
        if (tree, uncommitted) not in self._stages:
            self._stages[tree, uncommitted] = self._project.rebuilt(
                tempfile.mkdtemp(dir=self._folder), tree, uncommitted
            )
        return self._stages[tree, uncommitted]


def _as_packed(stage: Stage) -> Stage:
    """A pack's examples are written for the default settings, at the project's root."""
    found = stage.found
    policies = tuple(policy._replace(strict=False, root=found.root) for policy in found.policies)
    return stage._replace(found=found._replace(policies=policies))


def _matches(stage: Stage, policy: Policy, rule: Rule, line: str) -> tuple[Report, bool]:
    report, forecast = stage.check(line, policy.root)
    if rule.verdict is Verdict.ALLOW:  # such a rule has no findings
        return report, rule in set(CommandJudge(policy, line, forecast, (), stage.found.strict).matched())
    return report, any(finding.rule == rule.id for finding in report.findings)


def _unreadable(report: Report) -> str | None:
    """A line that can't be read matches nothing, and must not pass as a `no_match` for that reason."""
    faults = ("unknown-syntax", "unknown-internal", "unknown-limit")
    return next((finding.message for finding in report.findings if finding.rule in faults), None)
