"""Gemini CLI. A headless run hangs on `ask`, and the payload doesn't say whether it is one."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from commandmod.model.paths import within
from guardcheck.harnesses.base import OR_BLOCK, PLUGIN, TIMEOUT_SECONDS, Harness, Json, Remark, lexical, recorded
from guardcheck.harnesses.event import Event, Kind

_CHANGING = "run_shell_command|write_file|replace|mcp_.*"
_READING = "read_file|read_many_files|grep_search|search_file_content"
_UNFINISHED = r"(<untrusted_context>\n)?Command (moved|was|is) "  # to the background, or cancelled
_FAILED = r"(?m)^(Exit Code|Signal): -?[1-9]"
_SEARCHED_FOLDERS = 2000  # it searches only 50, but doesn't count those that git ignores


class Gemini(Harness):
    name, title = "gemini", "Gemini CLI"
    project_files = (".gemini/settings.json",)
    user_file, home_variable = ".gemini/settings.json", "GEMINI_CLI_HOME"
    takes_comments = True
    matchers = {
        "BeforeTool": f"^({_CHANGING}|{_READING})$",
        "AfterTool": f"^({_CHANGING})$",
        "SessionStart": "",
        "BeforeAgent": "",
        "AfterAgent": "",
    }
    gates = ("BeforeTool",)
    trust_step = "Gemini CLI runs hooks only in a folder that you trust."
    shell_tool = "run_shell_command"
    events = {
        "BeforeTool": "before_tool",
        "AfterTool": "after_tool",
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "AfterAgent": "stop",
    }
    project_variable = "GEMINI_PROJECT_DIR"

    @classmethod
    def user_settings(cls) -> str:
        home = os.environ.get(cls.home_variable) or os.path.expanduser("~")
        return os.path.join(os.path.abspath(home), cls.user_file)

    @classmethod
    def entry(cls, command: str, gate: bool) -> Json:
        command += OR_BLOCK if gate else ""
        return {"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}]}

    @classmethod
    def plugin_hooks(cls, start: str) -> list[str]:
        extensions = os.path.join(os.path.dirname(cls.user_settings()), "extensions")
        enabled = True
        for rule in recorded(os.path.join(extensions, "extension-enablement.json"), PLUGIN, "overrides"):
            folder = os.path.normpath(rule.removeprefix("!").removesuffix("*"))
            if start == folder or (rule.endswith("*") and within(start, folder)):
                enabled = not rule.startswith("!")
        return [os.path.join(extensions, PLUGIN, "hooks/hooks.json")] if enabled else []

    @classmethod
    def inspect(cls, path: str, start: str) -> Iterator[Remark]:
        """In a folder that it has no answer for, it asks, and a headless run ends."""
        usual = os.path.join(os.path.dirname(cls.user_settings()), "trustedFolders.json")
        answers = recorded(os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual)
        nearest = None
        for folder in sorted(answers, key=len):
            if within(
                start, os.path.realpath(os.path.dirname(folder) if answers[folder] == "TRUST_PARENT" else folder)
            ):
                nearest = answers[folder]
        if nearest == "DO_NOT_TRUST":
            yield Remark("problem", f"this folder is marked as untrusted. {cls.trust_step}")
        elif nearest is None:
            yield Remark("note", f"{cls.trust_step} It will ask about this one.")

    @classmethod
    def read_refusal(cls, answer: Json) -> tuple[object, str]:
        return answer.get("decision"), str(answer.get("reason"))

    def event(self, kind: Kind, default_cwd: str) -> Event:
        event = super().event(kind, default_cwd)
        return event._replace(prompt=event.prompt.partition("--- Content from referenced files ---")[0])

    def as_resolved(self, tool: str, arguments: Json, cwd: str) -> Json:
        key = "dir_path" if tool in ("grep_search", "search_file_content") else "file_path"
        given = arguments.get(key)
        if tool.startswith("mcp_") or not isinstance(given, str) or not given:
            return arguments
        from urllib.parse import unquote

        path = _without_at_sign(given.replace("\0", ""), cwd)
        exact = lexical(unquote(path))
        # A relative path that isn't there is searched for, by its end. Every file that it may find is judged.
        searches = tool == "replace" and arguments.get("old_string") and not os.path.isabs(path)
        found = _files_ending_in(path, cwd) if searches and not os.path.exists(os.path.join(cwd, exact)) else []
        return {**arguments, key: list(map(lexical, found)) or exact}

    def refusal(self, verdict: str, reason: str) -> Json:
        return {"decision": verdict, "reason": reason}

    @property
    def succeeded(self) -> bool | None:
        """The text for the model ends with the status, unless that is 0."""
        response = self.payload.get("tool_response")
        text = response.get("llmContent") if isinstance(response, dict) and self.call()[0] == self.shell_tool else None
        if not isinstance(text, str) or re.match(_UNFINISHED, text):
            return None
        return not (response and response.get("error")) and not re.search(_FAILED, text[-400:])

    @property
    def takes_context(self) -> bool:
        return self.kind not in ("before_tool", "stop")

    def sending_back(self, text: str) -> Json:
        return self.refusal("deny", text)


def _without_at_sign(path: str, cwd: str) -> str:
    """Models copy the `@` with which users name a file."""
    if len(path) > 1 and path.startswith("@") and not os.path.exists(os.path.join(cwd, path.partition("/")[0])):
        return path[1:].lstrip("/")
    return path


def _files_ending_in(ending: str, cwd: str) -> list[str]:
    folders, found = [cwd], []
    for folder in islice(folders, _SEARCHED_FOLDERS):
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False) and entry.name != ".git":
                    folders.append(entry.path)
                elif entry.name == os.path.basename(ending) and entry.path.endswith(ending):
                    found.append(os.path.relpath(entry.path, cwd))
    return found
