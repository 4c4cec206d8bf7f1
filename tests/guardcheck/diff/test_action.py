"""The script of `action.yml`, run as GitHub's runner does for each kind of event."""

import re
import shutil
import sys
from functools import reduce
from pathlib import Path

import pytest
import yaml

from tests.support.checkout import ROOT
from tests.support.projects import rule

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
ANNOTATION = "::error file=app.py,line=3,title=deny no-print::"


def evaluated(expression, context):
    """The action's expressions are all of the form `${{ a.b || c.d }}`."""
    names = re.fullmatch(r"\$\{\{ (.*) \}\}", expression)[1].split(" || ")
    found = (reduce(lambda table, key: table.get(key, {}), name.split("."), context) for name in names)
    return next(filter(None, found), "")


@pytest.fixture
def action(project, sh, tmp_path):
    (tmp_path / "guard-check").symlink_to(Path(sys.executable).parents[1])  # in place of the step that installs it

    def run(name, event=None, ref="refs/heads/main", **inputs):
        defaults = {key: each["default"] for key, each in ACTION["inputs"].items()}
        event = {"repository": {"default_branch": "main"}, **(event or {})}
        context = {"github": {"event": event, "sha": sh("git rev-parse HEAD").strip()}, "inputs": defaults | inputs}
        variables = {key: evaluated(each, context) for key, each in STEPS["diff"]["env"].items()}
        output = tmp_path / "output"
        output.write_text("")
        variables |= {"GITHUB_EVENT_NAME": name, "GITHUB_REF": ref, "GITHUB_OUTPUT": str(output)}
        shell = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS["diff"]["run"])
        done = project.run(*shell, RUNNER_TEMP=str(tmp_path), **variables)
        return done.returncode, output.read_text().strip(), done.stdout

    return run


@pytest.fixture
def commits(repository, sh):
    """The base, a commit that empties the policy, and one that breaks the base's."""
    sh("git update-ref refs/remotes/origin/main HEAD; echo 'version = 1' > .guard-check.toml; git commit -qam excuse")
    sh("echo 'print(2)' >> app.py; git commit -qam break")
    return sh("git rev-parse HEAD~2 HEAD~1 HEAD").split()


def test_each_event_is_judged_by_the_policy_of_its_base(action, commits):
    base, excuse, head = commits
    for status, output, said in (
        action("pull_request", {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}, "before": excuse}),
        action("merge_group", {"merge_group": {"base_sha": base, "head_sha": head}}),
        action("push", {"before": base}),
        action("push", {"before": excuse}, "refs/heads/topic"),
        action("schedule", range="HEAD~2..HEAD"),
    ):
        assert (status, output, said.startswith(ANNOTATION)) == (1, "verdict=deny", True)
    assert action("push", {"before": excuse})[:2] == (0, "verdict=allow")


def test_fail_on_says_whether_an_ask_fails(project, sh, action):
    project.policy(rule("file", "r", "ask", paths=["a"])).write({"a": ""}).commit()
    first_push = {"before": "0" * 40}
    assert action("push", first_push)[:2] == (3, "verdict=ask")
    assert action("push", first_push, **{"fail-on": "deny"})[:2] == (0, "verdict=ask")


@pytest.mark.parametrize(
    ("inputs", "said"),
    [({}, "Give the action a range"), ({"fail-on": "never"}, "ask or deny"), ({"range": "$(touch x)"}, "no commit")],
)
def test_what_cannot_be_judged_fails_the_step(repository, action, inputs, said):
    status, output, annotations = action("schedule", **inputs)
    assert (status, output, said in annotations, (repository.root / "x").exists()) == (2, "", True, False)


def test_no_expression_is_pasted_into_a_script():
    assert [name for name, step in STEPS.items() if "${{" in step.get("run", "")] == []


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_action_in_the_workflow_of_the_docs(project):
    page = (ROOT / "docs/teams.md").read_text(encoding="utf-8")
    workflow = next(each for each in re.findall(r"```yaml\n(.*?)```", page, re.DOTALL) if "jobs:" in each)
    local = re.sub(r"uses: \S+/guard-check@\S+", "uses: ./action", workflow)
    project.write({".github/workflows/a.yml": local, "action/action.yml": (ROOT / "action.yml").read_text()}).commit()
    done = project.run("actionlint")
    assert (local != workflow, done.returncode) == (True, 0), done.stdout
