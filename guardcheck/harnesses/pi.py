"""pi. It has extensions and no hooks, so `pi.js` makes Claude Code's events of what it sees."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from commandmod.model.paths import upwards
from guardcheck.harnesses.base import Harness, Json, Remark, recorded


class Pi(Harness):
    name, title = "pi", "pi"
    project_files = (".pi/extensions/guard-check.json",)
    user_file, home_variable = ".pi/agent/extensions/guard-check.json", "PI_CODING_AGENT_DIR"
    loader = "pi.js"
    no_approval = "it never prompts, so there is nothing to approve"
    matchers = {
        "PreToolUse": "",
        "PostToolUse": "^(?!(read|grep|find|ls)$)",  # which change nothing
        **dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop"), ""),
    }

    @classmethod
    def user_settings(cls) -> str:
        folder = os.path.expanduser(os.environ.get(cls.home_variable) or "~/.pi/agent")
        return os.path.join(os.path.abspath(folder), "extensions/guard-check.json")

    @classmethod
    def inspect(cls, path: str, start: str) -> Iterator[Remark]:
        own = os.path.dirname(os.path.dirname(cls.user_settings()))
        answers = recorded(os.path.join(own, "trust.json"))
        by_default = recorded(os.path.join(own, "settings.json"), "defaultProjectTrust") == "always"
        trusted = next((answers[folder] for folder in upwards(start) if folder in answers), by_default)
        if path != cls.user_settings() and not trusted:
            yield Remark(
                "problem", f"pi skips {path}, since this folder isn't trusted. Start `pi` here, and use /trust"
            )

    def as_resolved(self, tool: str, arguments: Json, cwd: str) -> Json:
        path = arguments.get("path")
        if tool not in ("read", "write", "edit", "grep") or not isinstance(path, str) or not path:
            return arguments
        path = re.sub("[\u00a0\u2000-\u200a\u202f\u205f\u3000]", " ", path).removeprefix("@")
        if path.startswith("file://"):
            from urllib.parse import unquote, urlsplit

            path = unquote(urlsplit(path).path)
        return {**arguments, "path": os.path.normpath(os.path.expanduser(path) if path.startswith("~/") else path)}

    def project(self) -> str:
        return self.text("cwd")

    @property
    def can_ask(self) -> bool:
        return self.payload.get("has_ui") is True
