"""OpenCode. It has plugins and no hooks, so `opencode.js` makes Claude Code's events of what it sees."""

from __future__ import annotations

import os

from commandmod.model.platform import Shell
from guardcheck.harnesses.base import Harness, Json, lexical, up_to_the_top
from guardcheck.harnesses.shells import first_known


class OpenCode(Harness):
    name, title = "opencode", "OpenCode"
    project_files = (".opencode/plugins/guard-check.json",)
    user_file, home_variable = ".config/opencode/plugins/guard-check.json", "XDG_CONFIG_HOME"
    loader = "opencode.js"
    matchers = {
        "PreToolUse": "",
        "PostToolUse": "^(?!(read|grep|glob|list|webfetch|todowrite)$)",  # which change no file
        **dict.fromkeys(("SessionStart", "UserPromptSubmit"), ""),
    }

    @classmethod
    def project_settings(cls, start: str) -> list[str]:
        return [os.path.join(folder, cls.project_files[0]) for folder in up_to_the_top(start)]

    def shells(self) -> tuple[Shell, ...]:
        return first_known(os.environ.get("SHELL"))

    def as_resolved(self, tool: str, arguments: Json, cwd: str) -> Json:
        path = arguments.get("filePath")
        is_relative = isinstance(path, str) and not os.path.isabs(path)
        return {**arguments, "filePath": lexical(str(path))} if is_relative else arguments

    def project(self) -> str:
        return self.text("cwd")
