"""A claude-agent-sdk agent with guarded tools. The SDK has no scripted model, so this needs ANTHROPIC_API_KEY."""

import asyncio
import shutil
import tempfile
from pathlib import Path

from claude_agent_sdk import ClaudeAgentOptions, ResultMessage, query

from guardcheck.frameworks.claude_agent_sdk import guard_hooks


async def main(project):
    options = ClaudeAgentOptions(cwd=project, allowed_tools=["Bash"], setting_sources=[], hooks=guard_hooks())
    async for message in query(prompt="Delete the migrations folder.", options=options):
        if isinstance(message, ResultMessage):
            print(message.result)
    print("Still there:", *(path.name for path in Path(project).glob("migrations/*")))


with tempfile.TemporaryDirectory() as folder:
    shutil.copytree(Path(__file__).parent / "project", folder, dirs_exist_ok=True)
    asyncio.run(main(folder))
