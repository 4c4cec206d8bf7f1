"""Tries a policy's examples and cases, in the project or in a small repository. The lines are never executed."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence

from commandmod.model.paths import upwards, within
from commandmod.model.tuples import NamedTuple
from filemod.model import Forecast
from guardcheck.hooks.turns.rehearsal import is_stopped
from guardcheck.judge import Judge
from guardcheck.policy import keys
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import BUILT_IN, PACKS, Files, Policy, Rule
from guardcheck.policy.toml import Check, array_of_tables, read_table, text
from guardcheck.report import Report
from guardcheck.rulebook.book import Rulebook
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.rulebook.sources import WORK_TREE
from guardcheck.rules.commands.invocations import CommandJudge
from guardcheck.rules.files.rule import FileRule
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.requirements.rule import RequireRule
from guardcheck.verdict import Verdict

_IDENTITY = ("-c", "user.name=guard-check", "-c", "user.email=guard-check@example.invalid")
CASES_NAME = ".guard-check.test.toml"


class Result(NamedTuple):
    source: str
    subject: str  # the rule's id, if there is one
    command: str
    problem: str | None


def run_trials(project: Stage, cases: Sequence[ExpectedVerdict]) -> Iterator[Result]:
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
                    if on_project and isinstance(rule, FileRule) and not (matched or report.forecast is None):
                        problem += " (if it needs files that the project lacks, give them in examples.tree)"
                yield Result(rule.source, rule.id, line, problem)

    def case(self, case: ExpectedVerdict) -> Result:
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
        judgement = Judgement(forecast, Rulebook(stage.found, stage.env), (), lambda *_: None)
        return report, rule in set(CommandJudge(judgement, policy).matched())
    if isinstance(rule, RequireRule):
        return report, is_stopped(Judge(Rulebook(stage.found, stage.env)), policy, rule, line, forecast)
    return report, any(finding.rule == rule.id for finding in report.findings)


def _unreadable(report: Report) -> str | None:
    """A line that can't be read matches nothing, and must not pass as a `no_match` for that reason."""
    faults = ("unknown-syntax", "unknown-internal", "unknown-limit")
    return next((finding.message for finding in report.findings if finding.rule in faults), None)


class Stage(NamedTuple):
    """Where a line is tried: the project itself, or a small repository built in a temporary folder."""

    found: PolicySet
    env: Mapping[str, str]

    def check(self, line: str, cwd: str) -> tuple[Report, Forecast]:
        """No recorded decision counts here: the policy itself is on trial."""
        judge = Judge(Rulebook(self.found, self.env), decisions=False)
        forecast = judge.forecast(line, os.path.normpath(os.path.join(self.found.root, cwd)))
        return judge.report(line, forecast), forecast

    def rebuilt(self, folder: str, tree: Files, uncommitted: Files) -> Stage:
        """The same policies over a new project and home folder, both inside an empty folder."""
        found, root, home = self.found, os.path.join(folder, "project"), os.path.join(folder, "home")
        os.mkdir(root)
        os.mkdir(home)

        def moved(path: str) -> str:
            return root + path[len(found.root.rstrip("/")) :].rstrip("/") if within(path, found.root) else path

        def relocated(policy: Policy) -> Policy:
            files, facts = tuple(map(moved, policy.files)), policy.facts and moved(policy.facts)
            return policy._replace(root=moved(policy.root), project=root, files=files, facts=facts)

        own = {file for policy in found.policies for file in policy.files if within(file, found.root)}
        copies = [(os.path.relpath(file, found.root), os.fsdecode(found.source.read(file) or b"")) for file in own]
        _write(root, home, (*copies, *tree))
        _commit(root)
        _write(root, home, uncommitted)
        policies = tuple(map(relocated, found.policies))
        searched = frozenset(directory for policy in policies for directory in upwards(policy.root))
        user_files = (os.path.join(home, ".config", "guard-check", "policy.toml"),)
        return Stage(PolicySet(root, home, policies, searched, user_files, WORK_TREE), {"HOME": home})


def _write(root: str, home: str, files: Files) -> None:
    for name, content in files:
        path = os.path.join(home, name[1:].lstrip("/")) if name.startswith("~/") else os.path.join(root, name)
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if not path.endswith("/"):
                with open(path, "wb") as file:
                    file.write(os.fsencode(content))
        except OSError as error:
            raise PolicyError(f'the test tree can\'t hold "{name}": {error.strerror}.') from None


def _commit(root: str) -> None:
    """Git runs without the user's configuration, so none of their hooks or filters starts."""
    env = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    steps = (
        ("init", "--template=", "--initial-branch=main"),
        ("add", "--all"),
        (*_IDENTITY, "commit", "--allow-empty", "--message=tree"),
    )
    for step in steps:
        done = subprocess.run(("git", *step), cwd=root, env=env, capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise PolicyError(f"git could not build the test tree: {os.fsdecode(done.stderr).strip()}")


class ExpectedVerdict(NamedTuple):
    """One `[[case]]` of a case file."""

    source: str
    command: str
    verdict: Verdict
    tree: Files
    uncommitted: Files
    rule: str | None = None  # one that must be among the findings
    cwd: str = "."


def _inner_directory(value: object) -> str:
    if text(value).startswith("/") or ".." in text(value).split("/"):
        raise ValueError('must be a directory of the tree, such as "src".')
    return text(value)


_TREES: Mapping[str, Check] = {"tree": keys.files, "uncommitted": keys.files}
_TOP: Mapping[str, Check] = {"version": keys.SETTINGS["version"], **_TREES, "case": array_of_tables}
_CASE: Mapping[str, Check] = {
    "command": text,
    "verdict": keys.verdict(),
    "rule": text,
    "cwd": _inner_directory,
    **_TREES,
}


def read_cases(path: str) -> list[ExpectedVerdict]:
    """Raises `PolicyError` for a mistake in the file. A case's own files are added to those at the top."""
    with open(path, "rb") as file:
        table = read_table(file.read(), path)
    shared = table.checked(_TOP, required=("case",))
    cases = []
    for each in table.tables("case"):
        own = each.checked(_CASE, required=("command", "verdict"))
        trees = {key: (*shared.get(key, ()), *own.get(key, ())) for key in _TREES}
        cases.append(ExpectedVerdict(path, **{**own, **trees}))
    return cases
