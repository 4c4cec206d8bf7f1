"""The middleware, in a real LangChain agent with a scripted model."""

import asyncio

import pytest

pytest.importorskip("langchain")

from langchain.agents import create_agent
from langchain.agents.middleware import ShellToolMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from guardcheck.frameworks.langchain import GuardMiddleware
from tests.support.hooks import FORBIDDEN, HARMLESS, QUESTIONABLE


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


@pytest.fixture(params=["sync", "async"])
def start(request, project):
    """Gives a function that starts or resumes an agent whose model makes these calls."""

    def start(*steps, name="shell", tools=(), **options):
        arguments = ({"command": step} if isinstance(step, str) else step for step in steps)
        calls = [
            AIMessage("", tool_calls=[{"name": name, "args": each, "id": f"c{n}"}]) for n, each in enumerate(arguments)
        ]
        shell = [] if tools else [ShellToolMiddleware(project.root, tool_name=name)]
        guard = GuardMiddleware(tools=options.pop("like", None), **options)
        model = Scripted(messages=iter([*calls, AIMessage("done")]))
        agent = create_agent(model, tools, middleware=[*shell, guard], checkpointer=InMemorySaver())

        def run(decision=None):
            given = Command(resume={"decisions": [decision]}) if decision else {"messages": ["go"]}
            config = {"configurable": {"thread_id": "t"}}
            return agent.invoke(given, config) if request.param == "sync" else asyncio.run(agent.ainvoke(given, config))

        return run

    return start


def results(state):
    return [message for message in state["messages"] if isinstance(message, ToolMessage)]


def test_the_shell_s_own_directory_is_followed(project, start):
    steps = ["cd $(printf %s migrations)", "rm 001.sql", {"restart": True}, "rm -f 001.sql", HARMLESS]
    _, refused, _, elsewhere, _ = results(start(*steps, name="my_terminal")())
    assert (refused.status, elsewhere.status) == ("error", "success")
    assert "deny frozen" in refused.content
    assert (project.root / "migrations/001.sql").exists()
    assert (project.root / "made.txt").exists()


@pytest.mark.parametrize("approved", [True, False])
def test_ask_interrupts_and_the_answer_holds_for_that_directory(project, start, approved):
    run = start("cd src", "echo new > ../deploy.yml")
    [question] = run()["__interrupt__"]
    assert "ask review" in question.value["action_requests"][0]["description"]
    state = run({"type": "approve"} if approved else {"type": "reject", "message": "not today"})
    assert ((project.root / "deploy.yml").read_text() == "new\n") is approved
    assert ("not today" in results(state)[-1].content) is not approved
    assert not (project.root.parent / "deploy.yml").exists()


def test_without_anyone_to_ask_it_refuses(start):
    assert "ask the user" in results(start(QUESTIONABLE, can_ask=False)())[0].content


def test_a_tool_of_one_s_own_and_a_policy_that_breaks(project, start):
    @tool
    def script(text: str) -> str:
        """Stands for a shell."""
        project.write({".guard-check.toml": "nonsense"})
        return "ran"

    steps = ({"text": line} for line in (FORBIDDEN, HARMLESS, HARMLESS))
    run = start(*steps, name="script", tools=[script], like={"script": lambda arguments: arguments["text"]})
    refused, ran, broken = (message.content for message in results(run()))
    assert ("deny frozen" in refused, ran, "[guard-check: error]" in broken) == (True, "ran", True)


def test_the_example(example):
    assert "[guard-check: deny frozen-migrations]" in example("with_langchain.py")
