"""What a policy says to no effect is reported, and is not promised to the agent."""

import pytest

from guardcheck.guard import in_force
from guardcheck.hooks.brief import brief
from guardcheck.rules.idle import idle_parts
from tests.support.projects import rule

LISTED = 'default = "ask"\n'
NO_SHIPPING = rule("command", "no-shipping", run=["ship"], unless=["ship --dry-run"])


@pytest.mark.parametrize(
    ("policy", "words", "promised"),
    [
        (rule("file", "ok", "allow", paths=["a"]), "no rule loosens another", None),
        (rule("action", "ok", "allow", kind="push"), "no rule loosens another", None),
        (rule("command", "ok", "allow", run=["ls"]), "which this policy does not set", None),
        (LISTED + NO_SHIPPING + rule("command", "ok", "allow", run=["ship now"]), 'no-shipping stops "ship now"', None),
        (LISTED + NO_SHIPPING + rule("command", "ok", "allow", run=["ls", "ship"]), "a part of ok", "run ls."),
        (LISTED + NO_SHIPPING + rule("command", "ok", "allow", run=["ship --dry-run"]), None, "run ship --dry-run."),
        (
            LISTED + NO_SHIPPING + 'branch = ["main"]\n' + rule("command", "ok", "allow", run=["ship"]),
            None,
            "run ship.",
        ),
        ('[[program]]\nname = "rm"', "the declaration of rm has no effect", None),
    ],
)
def test_idle_parts(project, policy, words, promised):
    policies = in_force(project.policy(policy).guard()).policies
    assert [words in text for text in idle_parts(policies)] == ([True] if words else [])
    assert [line for line in brief(policies).split("\n") if "You may" in line] == (
        [f"- ok: You may {promised}"] if promised else []
    )
