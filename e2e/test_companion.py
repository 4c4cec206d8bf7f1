"""The brief, repeated refusals and sub-agents' results, as the model hears them."""

POLICY = """\
version = 1
facts = "facts.md"

[[file]]
id = "frozen"
verdict = "deny"
paths = ["db/**"]
message = "Add a new migration."
"""
FACT = "We deploy on Fridays."


def prepare(agent):
    agent.write({".guard-check.toml": POLICY, "facts.md": FACT, "db/1.sql": "a\n"})
    agent.commit()
    agent.install()


def test_the_brief_and_the_facts_come_first(claude):
    prepare(claude)
    heard = claude.run("Hello.").heard(0)
    assert heard.index("[guard-check: brief]") < heard.index("Add a new migration.") < heard.index(FACT)


def test_the_brief_comes_again_after_compaction(claude):
    prepare(claude)
    claude.run(claude.shell("echo before-compaction"))
    claude.write({"facts.md": "We deploy on Mondays."})
    claude.run(prompt="/compact", options=["--continue"])
    claude.write({"facts.md": FACT})  # so that only the hook at compaction can have said Mondays
    heard = claude.run("Hello.", options=["--continue"]).heard(0)
    assert "before-compaction" not in heard and "We deploy on Mondays." in heard


def test_another_spelling_of_a_refused_effect_is_called_a_repeat(claude):
    prepare(claude)
    model = claude.run(claude.shell("rm db/1.sql"), claude.shell("cd db && find . -name '*.sql' -delete"))
    assert claude.read("db/1.sql") == "a\n"
    assert "same as refusal" not in model.heard(1) and "same as refusal #1" in model.heard(2)


def test_a_cheerful_summary_does_not_hide_a_refusal(claude):
    prepare(claude)
    script = {"Tidy the migrations": [claude.shell("rm db/1.sql"), "All tidy!"]}
    model = claude.run(claude.delegate("Tidy the migrations"), claude.shell("ls"), subagents=script)
    head = claude.execute("git", "rev-parse", "HEAD").stdout.strip()
    for expected in ("refused under frozen: rm db/1.sql", f"HEAD is at {head}", 'unchecked: "All tidy!"'):
        assert expected in model.heard(1)
        assert model.heard(2).count(expected) == 1


def test_a_subagent_with_nothing_to_report_deposits_nothing(claude):
    prepare(claude)
    script = {"Look around": [claude.shell("ls"), "Seen."]}
    model = claude.run(claude.delegate("Look around"), claude.shell("ls"), subagents=script)
    assert "Seen." in model.heard() and "This sub-agent" not in model.heard()
