"""Gemini CLI. A headless run hangs on `ask`, and the payload doesn't say whether it is one."""

from __future__ import annotations

import os

from guardcheck.harnesses.base import OR_BLOCK, TIMEOUT_SECONDS, Harness, Json

_TOOLS = "run_shell_command|write_file|replace|read_file|read_many_files|grep_search|search_file_content"


class Gemini(Harness):
    name, title = "gemini", "Gemini CLI"
    project_files = (".gemini/settings.json",)
    user_file, home_variable = ".gemini/settings.json", "GEMINI_CLI_HOME"
    takes_comments = True
    matchers = {
        "BeforeTool": f"^({_TOOLS})$",
        "AfterTool": "^run_shell_command$",
        "SessionStart": "",
        "BeforeAgent": "",
    }
    gates = ("BeforeTool",)
    trust_step = "Gemini CLI loads a project's hooks only in a trusted folder."
    shell_tool = "run_shell_command"
    events = {
        "BeforeTool": "before_tool",
        "AfterTool": "after_tool",
        "SessionStart": "start",
        "BeforeAgent": "prompt",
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
    def read_refusal(cls, answer: Json) -> tuple[object, str]:
        return answer.get("decision"), str(answer.get("reason"))

    def refusal(self, verdict: str, reason: str) -> Json:
        return {"decision": verdict, "reason": reason}

    @property
    def takes_context(self) -> bool:
        return self.kind != "before_tool"
