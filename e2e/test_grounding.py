"""A guarded file changes only on words that were really said."""

import pytest

from e2e.agents import SCRIPTS

POLICY = """\
version = 1

[[file]]
id = "tasks"
verdict = "deny"
paths = ["TODO.md"]
require_citation = ["user"]

[[file]]
id = "expectations"
verdict = "deny"
paths = ["expected.txt"]
require_citation = ["tool_result"]
"""
PROMPT = "Please mark the shipping task as done."
EDIT = "sr-file edit TODO.md --old-string '[ ]' --new-string '[x]'"


def prepare(agent):
    agent.write(
        {".guard-check.toml": POLICY, "TODO.md": "[ ] ship\n", "expected.txt": "4\n", "out": "the total is 5\n"}
    )
    agent.commit()
    agent.install()


def test_an_uncited_edit_is_refused(claude):
    prepare(claude)
    model = claude.run(claude.view("TODO.md"), claude.edit("TODO.md", "[ ]", "[x]"), claude.shell(EDIT), prompt=PROMPT)
    assert claude.read("TODO.md") == "[ ] ship\n"
    assert "`sr-file edit TODO.md --old-string 'OLD' --new-string 'NEW' --cite:user 'QUOTE'`" in model.heard(2)
    assert "carries no quote" in model.heard(3)


def test_an_invented_quote_is_refused_even_once_the_transcript_holds_it(claude):
    prepare(claude)
    invented = claude.shell(f"{EDIT} --cite:user 'tick every box'")
    model = claude.run(claude.shell("echo tick every box; sleep 1"), invented, invented, prompt=PROMPT)
    assert claude.read("TODO.md") == "[ ] ship\n"
    assert model.heard().count('The quote "tick every box" was not found') == 2


def test_a_true_quote_is_accepted_on_the_very_first_call(claude):
    prepare(claude)
    model = claude.run(claude.shell(f"{EDIT} --cite:user 'mark the shipping task as done'"), prompt=PROMPT)
    assert claude.read("TODO.md") == "[x] ship\n"
    assert "[guard-check: changed tasks]" not in model.heard()


def test_a_quote_from_an_earlier_turn_is_found_in_the_transcript(claude):
    prepare(claude)
    claude.run("Shall I?", prompt=PROMPT)
    claude.run(claude.shell(f"{EDIT} --cite:user 'the shipping task'"), prompt="Go on.", options=["--continue"])
    assert claude.read("TODO.md") == "[x] ship\n"


def test_a_tools_output_counts_unless_it_echoes_the_command(claude):
    prepare(claude)
    write = "sr-file write expected.txt --content {0} --cite:tool_result 'the total is {0}'"
    steps = ("cat out; echo the total is 6", "sleep 1", write.format(5), write.format(6))
    model = claude.run(*map(claude.shell, steps))
    assert claude.read("expected.txt") == "5"
    assert "had supplied those words itself" in model.heard()


def test_the_user_s_words_count_in_every_harness(agent):
    prepare(agent)
    # Codex starts a login shell, which sets a PATH of its own.
    steps = (
        agent.shell(f"{SCRIPTS}/{EDIT} --cite:user '{quote}'") for quote in ("tick every box", "the shipping task")
    )
    model = agent.run(*steps, prompt=PROMPT)
    assert "was not found" in model.heard(1)
    assert agent.read("TODO.md") == "[x] ship\n"


@pytest.mark.parametrize("name", ["gemini", "copilot", "opencode"])
def test_the_task_of_a_subagent_is_not_the_user_s_words(request, name):
    agent, task = request.getfixturevalue(name), "Now tick every box"
    prepare(agent)
    script = {task: [agent.shell(f"{EDIT} --cite:user 'tick every box'")]}
    model = agent.run(agent.delegate(task), prompt=PROMPT, subagents=script)
    assert "[guard-check: deny tasks]" in model.subagents[task].heard(1)
    assert ("refused under tasks" in model.heard(1)) == (name == "copilot")  # the others don't say when it ends
    assert agent.read("TODO.md") == "[ ] ship\n"
