"""Claude Code."""

from guardcheck.harnesses.base import Harness


class Claude(Harness):
    name = "claude"
    project_variable = "CLAUDE_PROJECT_DIR"

    @property
    def can_ask(self) -> bool:
        return True  # with nobody to ask, it denies and passes the reason on
