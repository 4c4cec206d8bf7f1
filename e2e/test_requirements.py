"""Requirements, the check of a whole turn, and lessons, in the real agents."""

import pytest

from e2e.model import Call

POLICY = """\
version = 1

[[require]]
id = "tests"
when_changed = "src/**"
run = "./run-tests"
before = ["stop", "git tag"]

[[file]]
id = "frozen"
paths = ["db/**"]
verdict = "deny"
"""
OWED = "[guard-check: owed tests] Run `./run-tests`, which has not succeeded since src/app.py changed."
RUN_TESTS = '#!/usr/bin/env perl\nsleep($ARGV[0] // 0); exit(-s "src/fixed" ? 0 : 1);\n'


def prepared(agent):
    agent.write({".guard-check.toml": POLICY, "run-tests": RUN_TESTS, "db/1.sql": "one\n", "src/old.py": ""})
    (agent.project / "run-tests").chmod(0o755)
    agent.commit()
    agent.install()
    return agent


@pytest.fixture
def stopping(agent):
    if agent.name == "opencode":
        pytest.skip("its plugins can't prolong a turn")
    return prepared(agent)


def test_the_agent_is_sent_back_and_finishes_once_the_rule_is_met(stopping):
    agent = stopping
    work = agent.create("src/app.py", "x = 1\n"), agent.shell("./run-tests | tail -3"), "All done."
    model = agent.run(*work, agent.shell("echo 1 > src/fixed && ./run-tests"), agent.shell("git tag v1"), "Now it is.")
    assert OWED not in model.heard(2)
    assert OWED in model.heard(3) and "set -o pipefail;" in model.heard(3)
    assert len(model.requests) == 6 and agent.execute("git", "tag").stdout == "v1\n"


def test_an_agent_that_does_not_comply_is_sent_back_only_once(stopping):
    model = stopping.run(stopping.create("src/app.py", "x = 1\n"), "All done.", stopping.shell("echo 2 > src/app.py"))
    assert OWED in model.heard(2) and len(model.requests) == 4


def test_a_command_is_held_until_a_run_succeeds_and_then_the_agent_may_stop(agent):
    tag, run = prepared(agent).shell("git tag v1"), agent.shell("./run-tests")
    model = agent.run(agent.create("src/app.py", "x = 1\n"), run, tag, agent.create("src/fixed", "1\n"), run, tag)
    assert "The last call that ran it failed." in model.heard(3)
    assert len(model.requests) == 7 and agent.execute("git", "tag").stdout == "v1\n"


def test_a_run_that_outlasts_the_wait_of_codex_counts(codex):
    slow = prepared(codex).shell("./run-tests 2", yield_time_ms=250)
    model = codex.run(codex.create("src/fixed", "1\n"), slow, codex.shell("sleep 3"))
    assert len(model.requests) == 4


def test_a_run_from_the_code_of_codex_counts(codex):
    run = Call("exec", "text(await tools.exec_command({cmd: './run-tests'}))")
    assert len(prepared(codex).run(codex.create("src/fixed", "1\n"), run).requests) == 3


def test_a_sub_agents_change_is_owed_by_its_parent(claude):
    script = {"SUBTASK": [prepared(claude).create("src/app.py", "x = 1\n")]}
    model = claude.run(claude.delegate("SUBTASK"), "All done.", subagents=script)
    assert OWED in model.heard(2)


def test_what_a_background_job_changed_is_told_at_the_end_of_the_turn(claude):
    late = "until (-e q(go)) { select undef, undef, undef, 0.05 } unlink q(db/1.sql)"
    job = prepared(claude).shell(f"perl -e 'eval $ARGV[0]' '{late}' > /dev/null 2>&1 &")
    model = claude.run(job, claude.create("go", ""), claude.shell("sleep 1"), "All done.")
    assert "changed frozen" not in model.heard(3)
    assert "[guard-check: changed frozen] db/1.sql changed during this turn" in model.heard(4)


def test_a_lesson_reaches_the_model_with_the_first_call_that_touches_its_path(agent):
    prepared(agent).execute("guard-check", "learn", "It has shipped.", "--path", "db/**")
    model = agent.run(agent.shell("ls"), agent.shell("cat db/1.sql"), agent.shell("wc db/1.sql"))
    assert [model.heard(turn).count("About db/**: It has shipped.") for turn in (1, 2, 3)] == [0, 1, 1]


def test_without_the_transcript_of_codex_only_the_same_line_proves_a_run(codex):
    steps = [codex.shell(line) for line in ("./run-tests", "git tag v1", "./run-tests && git tag v2")]
    model = prepared(codex).run(codex.create("src/fixed", "1\n"), *steps, options=["--ephemeral"])
    assert "its end was not seen" in model.heard(3) and codex.execute("git", "tag").stdout == "v2\n"
