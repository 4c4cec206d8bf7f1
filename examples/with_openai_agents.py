"""An openai-agents agent with a guarded shell tool. The model is scripted, so this needs no account."""

import asyncio
import shutil
import subprocess
import tempfile
from pathlib import Path

from agents import Agent, Runner, ToolCallOutputItem, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from guardcheck.frameworks.openai_agents import guarded

set_tracing_disabled(True)
call = function_call("bash", {"command": "rm -r migrations"}, call_id="1")
model = ScriptedModel([[call], [assistant_message("I'll add a new migration instead.")]])

with tempfile.TemporaryDirectory() as project:
    shutil.copytree(Path(__file__).parent / "project", project, dirs_exist_ok=True)

    @function_tool
    def bash(command: str) -> str:
        """Run a command in the project."""
        return subprocess.run(["bash", "-c", command], cwd=project, capture_output=True, text=True).stdout

    agent = Agent("assistant", model=model, tools=[guarded(bash, cwd=project)])
    result = asyncio.run(Runner.run(agent, "Tidy up the migrations."))
    print(
        *(item.output for item in result.new_items if isinstance(item, ToolCallOutputItem)),
        result.final_output,
        sep="\n",
    )
