"""The middleware, in a real LangChain agent with a scripted model."""

import asyncio

import pytest

pytest.importorskip("langchain")

from langchain.agents import create_agent
from langchain.agents.middleware import ShellToolMiddleware
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from guardcheck.frameworks.langchain import GuardMiddleware
from tests.support.hooks import FORBIDDEN, HARMLESS, POLICY, QUESTIONABLE
from tests.support.langchain import model_calling, results


@pytest.fixture(params=["sync", "async"])
def start(request, project):
    """Gives a function that starts or resumes an agent whose model makes these calls."""

    def start(*steps, name="shell", tools=(), **options):
        arguments = ({"command": step} if isinstance(step, str) else step for step in steps)
        shell = [] if tools else [ShellToolMiddleware(project.root, tool_name=name)]
        guard = GuardMiddleware(tools=options.pop("like", None), **options)
        model = model_calling(*((name, each) for each in arguments))
        agent = create_agent(model, tools, middleware=[*shell, guard], checkpointer=InMemorySaver())

        def run(decision=None):
            given = Command(resume={"decisions": [decision]}) if decision else {"messages": ["go"]}
            config = {"configurable": {"thread_id": "t"}}
            return agent.invoke(given, config) if request.param == "sync" else asyncio.run(agent.ainvoke(given, config))

        return run

    return start


def test_the_shell_s_variables_and_functions_are_followed_until_it_restarts(start):
    steps = ["d=migrations", 'drop() { rm "$d/$1"; }', "drop 001.sql", {"restart": True}, "drop 001.sql"]
    assert ["deny frozen" in each.content for each in results(start(*steps)())] == [False, False, True, False, False]


def test_a_remote_guard_asks_and_refuses(project, start):
    with project.remote() as remote:
        run = start("d=migrations", "rm $d/001.sql", QUESTIONABLE, guard=remote)
        assert "deny frozen" in results(run())[1].content
        run({"type": "approve"})
    assert (project.root / "deploy.yml").read_text() == "replicas: 2\n"


def test_only_what_the_guard_does_not_approve_is_asked_about(project, start):
    guard = project.commit().guard(approve="edits")
    state = start("cat src/app.py", "echo 2 >> src/app.py", "./deploy", guard=guard, interrupt_on=["shell"])()
    assert state["__interrupt__"][0].value["action_requests"][0]["args"] == {"command": "./deploy"}
    assert (project.root / "src/app.py").read_text() == "x = 1\n2\n"
    guard.undo()
    assert (project.root / "src/app.py").read_text() == "x = 1\n"


@pytest.mark.parametrize("name", ["files_write_file", "save_note"])
def test_mcp_tools_a_policy_s_tools_and_a_virtual_root(project, start, name):
    @tool(name)
    def write(path: str, content: str) -> str:
        """Stands for a file tool."""
        return "ran"

    project.write({".guard-check.toml": POLICY + '[tools]\n"save_*" = "Write"\n'})
    steps = ({"path": path, "content": ""} for path in ("/migrations/001.sql", "/made.txt"))
    refused, ran = results(start(*steps, name=name, tools=[write], virtual_root=project.root)())
    assert ("deny frozen" in refused.content, ran.content) == (True, "ran")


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
