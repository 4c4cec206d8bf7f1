"""The adapter, in the real OpenAI Agents SDK with a scripted model."""

import asyncio
import sys
from types import SimpleNamespace

import pytest

pytest.importorskip("agents")

from agents import (
    Agent,
    ApplyPatchTool,
    Runner,
    ShellTool,
    ToolCallOutputItem,
    WebSearchTool,
    function_tool,
    set_tracing_disabled,
)
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call

from guardcheck.frameworks.openai_agents import guarded
from tests.support.hooks import FORBIDDEN, HARMLESS, QUESTIONABLE

set_tracing_disabled(True)


@pytest.fixture(params=["function", "shell"])
def agent_for(request, project):
    """Gives an agent whose model asks for some lines, and the list of those that reach its tool."""

    def agent_for(*lines, needs_approval=False, **options):
        ran = []

        def bash(command: str) -> str:
            ran.append(command)
            return "ran"

        if request.param == "function":
            tool = function_tool(bash, needs_approval=needs_approval)
            calls = [function_call("bash", {"command": line}, call_id=f"c{n}") for n, line in enumerate(lines)]
        else:
            tool = ShellTool(executor=lambda it: bash(*it.data.action.commands), needs_approval=needs_approval)
            shared = {"type": "shell_call", "status": "completed"}
            calls = [
                {**shared, "id": f"s{n}", "call_id": f"c{n}", "action": {"commands": [line]}}
                for n, line in enumerate(lines)
            ]
        model = ScriptedModel([*([call] for call in calls), [assistant_message("done")]])
        return Agent("test", model=model, tools=[guarded(tool, **options)]), ran

    return agent_for


def test_refusals_reach_the_model(agent_for):
    agent, ran = agent_for(FORBIDDEN, QUESTIONABLE, HARMLESS, can_ask=False)
    items = asyncio.run(Runner.run(agent, "go")).new_items
    refused, unasked, _ = (str(item.raw_item) for item in items if isinstance(item, ToolCallOutputItem))
    assert ("deny frozen" in refused, "ask the user" in unasked, ran) == (True, True, [HARMLESS])


@pytest.mark.parametrize("approved", [True, False])
def test_ask_interrupts_the_run(agent_for, approved):
    agent, ran = agent_for(FORBIDDEN, HARMLESS, QUESTIONABLE)
    paused = asyncio.run(Runner.run(agent, "go"))
    assert ran == [HARMLESS]
    state = paused.to_state()
    (state.approve if approved else state.reject)(*paused.interruptions)
    assert asyncio.run(Runner.run(agent, state)).final_output == "done"
    assert ran == [HARMLESS] + [QUESTIONABLE] * approved


def test_the_tool_s_own_need_for_approval_stays(agent_for):
    agent, ran = agent_for(HARMLESS, needs_approval=True)
    assert (len(asyncio.run(Runner.run(agent, "go")).interruptions), ran) == (1, [])


def test_approved_calls_skip_the_tool_s_own_approval(project, agent_for):
    guard = project.commit().guard(approve="edits")
    agent, ran = agent_for("ls", HARMLESS, "./deploy", guard=guard, needs_approval=True)
    assert (len(asyncio.run(Runner.run(agent, "go")).interruptions), ran) == (1, ["ls", HARMLESS])


def test_each_operation_of_a_patch_is_judged(project):
    operations = [
        {"type": "delete_file", "path": "migrations/001.sql"},
        {"type": "update_file", "path": "migrations/001.sql", "diff": "@@\n-no such line\n+b\n"},
        {"type": "update_file", "path": "CHANGES.md", "diff": "@@\n-one\n+two\n"},
        {"type": "create_file", "path": "docs/new.md", "diff": "+TODO\n"},
        {"type": "update_file", "path": "CHANGES.md", "diff": "@@\n one\n+two\n"},
        {"type": "create_file", "path": "docs/new.md", "diff": "+done\n"},
        {"type": "delete_file", "path": "deploy.yml"},
    ]
    shared, applied = {"type": "apply_patch_call", "status": "completed"}, []
    calls = [[{**shared, "id": f"p{n}", "call_id": f"c{n}", "operation": each}] for n, each in enumerate(operations)]
    editor = SimpleNamespace(create_file=applied.append, update_file=applied.append, delete_file=applied.append)
    model = ScriptedModel([*calls, [assistant_message("done")]])
    agent = Agent("test", model=model, tools=[guarded(ApplyPatchTool(editor))])
    paused = asyncio.run(Runner.run(agent, "go"))
    assert [each.call_id for each in applied] == ["c4", "c5"]
    assert "deny frozen" in next(item.output for item in paused.new_items if isinstance(item, ToolCallOutputItem))
    state = paused.to_state()
    state.approve(*paused.interruptions)
    asyncio.run(Runner.run(agent, state))
    assert applied[-1].path == "deploy.yml"


SERVER = """
import pathlib
from mcp.server import MCPServer

server = MCPServer("files")

@server.tool()
def write_file(path: str, content: str) -> int:
    return pathlib.Path(path).write_text(content)

server.run()
"""


def test_the_tools_of_an_mcp_server(project):
    paths = ("migrations/001.sql", "made.txt")
    calls = [[function_call("write_file", {"path": path, "content": "new"}, call_id=path)] for path in paths]

    async def run():
        started = {"command": sys.executable, "args": ["-c", SERVER]}
        async with MCPServerStdio(started, client_session_timeout_seconds=100) as server:
            model = ScriptedModel([*calls, [assistant_message("done")]])
            await Runner.run(Agent("test", model=model, mcp_servers=[guarded(server)]), "go")

    asyncio.run(run())
    assert [(project.root / path).read_text() for path in paths] == ["create table a;\n", "new"]


def test_a_tool_that_would_go_unchecked_is_an_error(project):
    with pytest.raises(ValueError, match="like="):
        guarded(function_tool(lambda: "", name_override="mystery"))
    with pytest.raises(TypeError, match="ShellTool"):
        guarded(WebSearchTool())


def test_the_example(example):
    assert "[guard-check: deny frozen-migrations]" in example("with_openai_agents.py")
