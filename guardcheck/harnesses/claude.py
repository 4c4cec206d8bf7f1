"""Claude Code."""

from __future__ import annotations

import os
from typing import Any

from commandmod.model.platform import Shell
from filemod.git import layout
from guardcheck.harnesses.base import PLUGIN, SESSION_EVENTS, Harness, recorded
from guardcheck.harnesses.event import Event, Kind
from guardcheck.harnesses.shells import first_known

_CHANGING = "Bash|Write|Edit|MultiEdit|NotebookEdit|mcp__.*"
_APPROVABLE = frozenset({"Bash", "Write", "Edit", "MultiEdit", "NotebookEdit"})


class Claude(Harness):
    name, title = "claude", "Claude Code"
    local_file = ".claude/settings.local.json"
    project_files = (".claude/settings.json", local_file)
    user_file, home_variable = ".claude/settings.json", "CLAUDE_CONFIG_DIR"
    matchers = {
        "PreToolUse": f"^({_CHANGING}|Monitor|PowerShell|Read|Grep|ExitWorktree)$",
        "PostToolUse": f"^({_CHANGING}|Agent|Task)$",
        "PostToolUseFailure": "Bash",
        **SESSION_EVENTS,
    }
    fail_closed = {"onFailure": "block"}
    project_variable = "CLAUDE_PROJECT_DIR"
    no_approval = ""

    @classmethod
    def project_settings(cls, start: str) -> list[str]:
        main = layout.main_checkout(layout.find_top_level(start) or start)
        return [*super().project_settings(start), os.path.join(main, cls.local_file)]

    @classmethod
    def plugin_hooks(cls, start: str) -> list[str]:
        enabled: dict[str, Any] = {}
        for path in (cls.user_settings(), *cls.project_settings(start)):  # the later file wins
            enabled.update(recorded(path, "enabledPlugins"))
        record = os.path.join(os.path.dirname(cls.user_settings()), "plugins/installed_plugins.json")
        names = (name for name, is_on in enabled.items() if is_on and name.partition("@")[0] == PLUGIN)
        copies = (copy for name in names for copy in recorded(record, "plugins", name))
        return [os.path.join(copy["installPath"], "hooks/hooks.json") for copy in copies]

    zsh_options = {**Harness.zsh_options, "noequals": True, "nobareglobqual": True}

    def shells(self) -> tuple[Shell, ...]:
        return first_known(os.environ.get("CLAUDE_CODE_SHELL"), os.environ.get("SHELL"))

    def event(self, kind: Kind, default_cwd: str) -> Event:
        event = super().event(kind, default_cwd)
        return _worktree_exit(event) if event.tool == "ExitWorktree" else event

    @property
    def succeeded(self) -> bool | None:
        """Any other status than 0 has an event of its own, but for those that it explains, such as grep's 1."""
        (tool, arguments), response = self.call(), self.payload.get("tool_response")
        given = {
            **(arguments if isinstance(arguments, dict) else {}),
            **(response if isinstance(response, dict) else {}),
        }
        if tool != "Bash" or any(map(given.get, ("run_in_background", "backgroundTaskId", "taskId"))):
            return None
        signs = ("interrupted", "returnCodeInterpretation", "exit_code", "exitCode")
        return self.event_name == "PostToolUse" and not any(map(given.get, signs))

    @property
    def can_ask(self) -> bool:
        return True  # with nobody to ask, it denies and passes the reason on

    @property
    def takes_approval(self) -> bool:
        tool, arguments = self.call()
        leaves_sandbox = isinstance(arguments, dict) and arguments.get("dangerouslyDisableSandbox")
        return tool in _APPROVABLE and not leaves_sandbox and "COPILOT_PROJECT_DIR" not in os.environ


def _worktree_exit(event: Event) -> Event:
    """As the git command that it stands for. Unless it is told to discard changes, the tool loses nothing."""
    import shlex

    given = event.arguments if isinstance(event.arguments, dict) else {}
    top = layout.find_top_level(event.cwd) or event.cwd
    main = layout.main_checkout(top)
    if main == top or given.get("action") != "remove" or not given.get("discard_changes"):
        return event
    return event._replace(
        tool="Bash", arguments={"command": f"git worktree remove --force {shlex.quote(top)}"}, cwd=main
    )
