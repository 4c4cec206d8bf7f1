"""The adapter, in the real OpenAI Agents SDK with a scripted model."""

import asyncio

import pytest

pytest.importorskip("agents")

from agents import Agent, Runner, ShellTool, ToolCallOutputItem, WebSearchTool, function_tool, set_tracing_disabled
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


def test_a_tool_that_would_go_unchecked_is_an_error(project):
    with pytest.raises(ValueError, match="like="):
        guarded(function_tool(lambda: "", name_override="mystery"))
    with pytest.raises(TypeError, match="ShellTool"):
        guarded(WebSearchTool())


def test_the_example(example):
    assert "[guard-check: deny frozen-migrations]" in example("with_openai_agents.py")
