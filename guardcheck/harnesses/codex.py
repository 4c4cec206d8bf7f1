"""Codex CLI. It takes `ask`, `allow` and any extra key for a failure of the hook."""

from guardcheck.harnesses.base import Harness


class Codex(Harness):
    name = "codex"

    def project(self) -> str:
        return self.text("workspace_cwd")
