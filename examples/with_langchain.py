"""A LangChain agent with a guarded shell. The model is scripted, so this needs no account."""

import shutil
import tempfile
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import ShellToolMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage

from guardcheck.frameworks.langchain import GuardMiddleware


class ScriptedModel(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


lines = ["cd migrations && ls", "rm 001_init.sql"]
calls = [AIMessage("", tool_calls=[{"name": "shell", "args": {"command": line}, "id": line}]) for line in lines]
model = ScriptedModel(messages=iter([*calls, AIMessage("I'll add a new migration instead.")]))

with tempfile.TemporaryDirectory() as project:
    shutil.copytree(Path(__file__).parent / "project", project, dirs_exist_ok=True)
    agent = create_agent(model, middleware=[ShellToolMiddleware(project), GuardMiddleware(cwd=project)])
    for message in agent.invoke({"messages": ["Tidy up the migrations."]})["messages"]:
        print(message.text)
