"""A pydantic-ai agent with a guarded shell tool. The model is scripted, so this needs no account."""

import asyncio
import shutil
import subprocess
import tempfile
from pathlib import Path

from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from guardcheck.frameworks.pydantic_ai import GuardCapability


def scripted(messages, info):
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("bash", {"command": "rm -r migrations"})])
    return ModelResponse([TextPart(f"The tool said: {messages[-1].parts[0].content}")])


with tempfile.TemporaryDirectory() as project:
    shutil.copytree(Path(__file__).parent / "project", project, dirs_exist_ok=True)
    agent = Agent(
        FunctionModel(scripted), output_type=[str, DeferredToolRequests], capabilities=[GuardCapability(cwd=project)]
    )

    @agent.tool_plain
    def bash(command: str) -> str:
        """Run a command in the project."""
        return subprocess.run(["bash", "-c", command], cwd=project, capture_output=True, text=True).stdout

    print(asyncio.run(agent.run("Tidy up the migrations.")).output)
