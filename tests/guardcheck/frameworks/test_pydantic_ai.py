"""The capability, in a real Pydantic AI agent with a scripted model."""

import asyncio

import pytest

pytest.importorskip("pydantic_ai")

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from guardcheck import Guard
from guardcheck.frameworks.pydantic_ai import GuardCapability
from tests.support.hooks import FORBIDDEN, HARMLESS, POLICY, QUESTIONABLE
from tests.support.projects import rule


def agent_for(*lines, requires_approval=False, **options):
    """An agent whose model asks for these lines, and the list of those that reach its tool."""
    parts, ran = iter([*(ToolCallPart("run", {"command": line}) for line in lines), TextPart("done")]), []
    agent = Agent(
        FunctionModel(lambda messages, info: ModelResponse([next(parts)])),
        output_type=[str, DeferredToolRequests],
        capabilities=[GuardCapability(tools={"run": "bash"}, **options)],
    )

    @agent.tool_plain(requires_approval=requires_approval)
    def run(command: str) -> str:
        ran.append(command)
        return "ran"

    return agent, ran


def heard(result):
    return [part.content for each in result.all_messages() for part in each.parts if isinstance(part, ToolReturnPart)]


def test_refusals_reach_the_model_and_do_not_end_the_run(project):
    agent, ran = agent_for(FORBIDDEN, FORBIDDEN, FORBIDDEN, QUESTIONABLE, HARMLESS, can_ask=False)
    first, _, third, unasked, _ = heard(asyncio.run(agent.run("go")))
    assert ran == [HARMLESS]
    assert ("deny frozen" in first, "same as refusal #1" in third, "ask the user" in unasked) == (True, True, True)


@pytest.mark.parametrize("approved", [True, False])
def test_ask_defers_the_call(project, approved):
    agent, ran = agent_for(QUESTIONABLE)
    paused = asyncio.run(agent.run("go"))
    [call] = paused.output.approvals
    assert "ask review" in paused.output.metadata[call.tool_call_id]["reason"]
    answers = DeferredToolResults(approvals={call.tool_call_id: approved})
    asyncio.run(agent.run(message_history=paused.all_messages(), deferred_tool_results=answers))
    assert ran == [QUESTIONABLE] * approved


def test_approved_calls_skip_the_tool_s_own_approval(project):
    guard = project.commit().guard(approve="edits")
    agent, ran = agent_for("ls", HARMLESS, "./deploy", guard=guard, requires_approval=True)
    [call] = asyncio.run(agent.run("go")).output.approvals
    assert (ran, call.args) == (["ls", HARMLESS], {"command": "./deploy"})


def test_an_edit_that_can_not_be_saved_is_not_run_unasked(project):
    guard = project.commit().write({".git/guard-check": "in the way", "src/app.py": "edited"}).guard(approve="edits")
    agent, ran = agent_for("echo 2 >> src/app.py", guard=guard, requires_approval=True)
    asyncio.run(agent.run("go"))
    assert ran == []


def test_a_decision_for_one_call_is_used_up(project):
    project.cli("decide", "just this once", "--rule", "frozen", "--once")
    agent, ran = agent_for(FORBIDDEN, FORBIDDEN, guard=Guard.load(project.home), cwd=project.root)
    asyncio.run(agent.run("go"))
    assert ran == [FORBIDDEN]


def test_citations_are_found_in_the_conversation(project):
    rule = '[[file]]\nid = "spec"\npaths = ["spec.md"]\nrequire_citation = ["user"]\nverdict = "deny"\n'
    project.write({".guard-check.toml": POLICY + rule})
    true, invented = (f"sr-file write spec.md --content x --cite:user '{it} the spec'" for it in ("write", "drop"))
    agent, ran = agent_for(true, invented)
    asyncio.run(agent.run("Please write the spec now."))
    assert ran == [true]


def test_a_likeness_to_no_known_tool_is_an_error(project):
    with pytest.raises(ValueError, match="bsah"):
        GuardCapability(tools={"run": "bsah"})


def test_the_example(example):
    assert "[guard-check: deny frozen-migrations]" in example("with_pydantic_ai.py")


def test_a_requirement_holds_a_command_back_until_its_line_has_the_run(project):
    project.policy(rule("require", "tests", run="pytest", before=["git commit", "edit"])).commit()
    lines = ("echo 2 >> src/app.py && git commit -am a", "echo 2 >> src/app.py && pytest && git commit -am a")
    agent, ran = agent_for(*lines)
    assert "only in the same line" in heard(asyncio.run(agent.run("go")))[0]
    assert ran == [lines[1]]
