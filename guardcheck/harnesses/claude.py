"""Claude Code."""

from guardcheck.harnesses.base import SESSION_EVENTS, Harness


class Claude(Harness):
    name, title = "claude", "Claude Code"
    project_files = (".claude/settings.json", ".claude/settings.local.json")
    user_file, home_variable = ".claude/settings.json", "CLAUDE_CONFIG_DIR"
    matchers = {
        "PreToolUse": "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read|Grep",
        "PostToolUse": "Bash|Agent|Task",
        "PostToolUseFailure": "Bash",
        **SESSION_EVENTS,
    }
    fail_closed = {"onFailure": "block"}
    project_variable = "CLAUDE_PROJECT_DIR"

    @property
    def can_ask(self) -> bool:
        return True  # with nobody to ask, it denies and passes the reason on
