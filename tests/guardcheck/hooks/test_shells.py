"""A hook reads a line as the shell that its harness uses."""

import pytest

from commandmod.model.platform import SHELLS, Platform
from filemod.forecast import resolution
from guardcheck.harnesses import codex
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.options import read_options
from tests.support.hooks import HookedProject

ONLY_IN_ZSH = "A=(docs/guide.md migrations/001.sql); touch $A; echo > $A[2]"
ONLY_IN_BASH = "f='-f migrations/001.sql'; rm $f"


@pytest.fixture
def hooked(tmp_path):
    return HookedProject(tmp_path)


def refuses(hooked, harness, line, *arguments, **variables):
    answer = hooked.hook(hooked.shell_payload(harness, line), "--harness", harness, *arguments, **variables)
    return "Add a new migration" in str(answer)


@pytest.mark.parametrize(
    ("harness", "variables", "zsh", "bash"),
    [
        ("claude", {"SHELL": "/bin/zsh"}, True, False),
        ("claude", {"SHELL": "/bin/zsh", "CLAUDE_CODE_SHELL": "/opt/homebrew/bin/bash"}, False, True),
        ("gemini", {"SHELL": "/bin/zsh"}, False, True),
        ("cursor", {"SHELL": "/bin/zsh"}, True, True),
    ],
)
def test_the_shell_is_the_one_that_the_harness_would_choose(hooked, harness, variables, zsh, bash):
    assert [refuses(hooked, harness, line, **variables) for line in (ONLY_IN_ZSH, ONLY_IN_BASH)] == [zsh, bash]


def test_codex_takes_the_shell_of_the_account(monkeypatch):
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.setattr(codex, "login_shell", lambda: "/bin/zsh")
    assert codex.Codex({}).shells() == ("zsh",)


def test_an_option_overrides_it(hooked):
    assert refuses(hooked, "gemini", ONLY_IN_ZSH, "--shell", "zsh")
    with pytest.raises(HookError, match="bash, zsh"):
        read_options(["--shell", "fish"])


@pytest.mark.parametrize("start", ["echo ===", "echo *.none"])
def test_a_line_may_go_on_where_a_fresh_zsh_would_stop(hooked, start):
    assert refuses(hooked, "claude", f"{start}; rm migrations/001.sql", SHELL="/bin/zsh")


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("echo a > new", {("new", "a\n", True)}),
        (r"echo 'a\tb' > new", {("new", "a\\tb\n", False), ("new", "a\tb\n", False)}),
    ],
)
def test_with_both_readings_a_line_is_certain_where_they_agree(hooked, line, changes):
    forecast = resolution.forecast(line, hooked.root, env=hooked.env, platform=Platform(SHELLS))
    assert {(change.path, change.content, change.certain) for change in forecast.changes} == changes
