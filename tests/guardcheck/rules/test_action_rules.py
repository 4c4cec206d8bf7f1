"""`[[action]]` rules, against a program that does just what its words say."""

import pytest

from commandmod import Program
from commandmod.model.actions import ActionKind, Does
from guardcheck import PolicyError
from tests.support.projects import rule


def _act(call):
    kind, does, target, *loss = call.operands
    call.act(ActionKind(kind), Does(does), target, loss=" ".join(loss))
    return True


ACT = [Program("act", run=_act)]


@pytest.mark.parametrize(
    ("targets", "target", "verdict"),
    [
        (["main", "release/*"], "main", "deny"),
        (["main", "release/*"], "release/1/2", "deny"),
        (["main", "release/*"], "mainline", "allow"),
        (["main", "release/*"], '"$X"', "ask"),
        (["main", "release/*"], '"release/$X"', "deny"),
        (["main", "release/*"], '"fix/$X"', "allow"),
        (["v[0-9].?"], "v1.2", "deny"),
        (["v[0-9].?"], '"v$X"', "ask"),
        (["*"], '"$X"', "deny"),
        (["*", "!*.corp.test"], "a.corp.test", "allow"),
        (["*", "!*.corp.test"], '"$X.corp.test"', "allow"),
        (["*", "!*.corp.test"], '"a.$X"', "ask"),
        (["*", "!*.corp.test"], '"$X.other.test"', "deny"),
        (["*", "!a*", "ab"], "ab", "deny"),
        (["!fix/*"], "main", "deny"),
        (["!fix/*"], "fix/1", "allow"),
    ],
)
def test_targets(project, targets, target, verdict):
    project.policy(rule("action", "r", kind="push", targets=targets))
    assert project.check(f"act push modify {target}", programs=ACT).verdict == verdict


@pytest.mark.parametrize(
    ("keys", "line", "fires"),
    [
        ({"kind": "network"}, "act network read a", False),
        ({"kind": "network", "on": ["read"]}, "act network read a", True),
        ({"kind": "network"}, "act package create a", False),
        ({"kind": ["network", "package"]}, "act package create a", True),
        ({"kind": "network", "targets": ["Api.test"]}, "act network modify API.TEST", True),
        ({"kind": "push", "targets": ["main"]}, "act push modify MAIN", False),
        ({"kind": "push"}, 'test -n "$X" && act push modify a', True),
        ({"kind": "push"}, "false && act push modify a", False),
        ({"kind": "push", "loss": True}, "act push delete a", False),
        ({"kind": "push", "loss": True}, "act push delete a two commits", True),
    ],
)
def test_kind_doing_and_loss(project, keys, line, fires):
    project.policy("extends = []\n" + rule("action", "r", **keys))
    assert project.objections(line, programs=ACT) == ({"r": "deny"} if fires else {})


def test_refusal_names_the_action_and_its_loss(project):
    project.policy(rule("action", "r", kind="database", loss=True, message="Use a copy."))
    reason = project.check("act database delete shop all rows of users", programs=ACT).reason
    assert "deletes from the database shop. This can't be taken back: all rows of users. Use a copy." in reason


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, 'the key "kind" is missing'),
        ({"kind": "pushes"}, 'Did you mean "push"'),
        ({"kind": "push", "targets": "main"}, "must be a list"),
    ],
)
def test_mistakes(project, keys, words):
    with pytest.raises(PolicyError, match=words):
        project.policy(rule("action", "r", **keys)).guard()


@pytest.mark.parametrize("kind", ActionKind)
def test_every_kind_can_be_ruled_on(project, kind):
    project.policy("extends = []\n" + rule("action", "r", kind=kind.value))
    assert project.objections(f"act {kind} delete a", programs=ACT) == {"r": "deny"}
