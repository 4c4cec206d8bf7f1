"""What the agent is told of the policy when it starts."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import guardcheck
from guardcheck import Guard, Verdict
from guardcheck.guard import in_force
from guardcheck.hooks.brief import brief, facts_problems
from guardcheck.messages.markers import MEANINGS
from guardcheck.policy.model import Policy
from guardcheck.rules.commands.rule import CommandRule
from guardcheck.rules.files.rule import FileRule
from tests.support.projects import rule


def test_gives_the_rules_and_how_to_try_a_line(guarded):
    status, output, _ = guarded.cli("brief")
    assert status == 0 and len(output.encode()) <= 3072
    for expected in ("frozen", "db/**", "Add a new migration.", "npm publish", "guard-check -- 'LINE'", "--cite:user"):
        assert expected in output


TEXT = st.builds(str.__mul__, st.text(min_size=1, max_size=3), st.integers(1, 400))
VERDICTS = st.sampled_from(Verdict)


@st.composite
def any_rule(draw):
    start, patterns = (draw(TEXT), draw(VERDICTS), "file", draw(TEXT)), (draw(TEXT),)
    cited = FileRule(*start, paths=patterns, require_citation=("user",))
    return cited if draw(st.booleans()) else CommandRule(*start, run=("tool",), mentions=patterns[0])


@settings(max_examples=60)
@given(st.lists(any_rule(), max_size=30), VERDICTS)
def test_never_passes_its_ceiling(rules, verdict):
    text = brief([Policy("file", "/", "/", tuple(rules), default=verdict, on_opaque=verdict)])
    assert len(f"{text}\n".encode()) <= 3072
    assert all(f"[guard-check: {kind}" in text for kind in MEANINGS)


def test_counts_the_rules_that_do_not_fit():
    rules = tuple(CommandRule(f"rule-{number}", Verdict.DENY, "file", run=("x",)) for number in range(1500))
    text = brief([Policy("file", "/", "/", rules)])
    rest = re.search(r"and ([\d,]+) more rules: `guard-check rules`", text)
    assert text.count("- rule-") + int(rest[1].replace(",", "")) == 1500


def test_explains_every_marker_that_the_code_uses(guarded):
    source = "".join(path.read_text() for path in Path(guardcheck.__file__).parent.rglob("*.py"))
    used = set(re.findall(r"""(?:\bmarker\(["']|\[guard-check: )([a-z-]+)""", source)) | {"deny", "ask", "warn"}
    used |= set(re.findall(r'\bmarker\("\w+" if .* else "([a-z-]+)"', source))
    explained = re.findall(r"^\[guard-check: ([a-z-]+)[ A-Z]*\] \w", guarded.cli("brief")[1], re.MULTILINE)
    assert used == set(explained)


@pytest.mark.parametrize("source", ["startup", "compact"])
def test_the_start_hook_injects_the_brief_and_then_the_facts(guarded, source):
    guarded.write({"facts.md": "We deploy on Fridays.\n"})
    text = guarded.event("SessionStart", source=source)[1]
    assert f"{text}\n" == guarded.cli("brief")[1]
    assert text.startswith("[guard-check: brief]") and text.endswith("From facts.md:\nWe deploy on Fridays.")


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        ("é".encode() * 2048, "é" * 2048),
        ("a\r\n\tb\u00a0c\r\n".encode("utf-8-sig"), "a\n\tb\u00a0c"),
        ("é\n".encode("utf-16"), "é"),
        (b"\x1b[2Jx", "\\x1b[2Jx"),
    ],
)
def test_facts_are_given_whole(guarded, data, shown):
    guarded.write({"facts.md": data})
    assert guarded.cli("brief")[1].endswith(f"From facts.md:\n{shown}\n")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("fact " * 1000), "5000 bytes, and the cap is 4096"),
        (lambda path: path.write_bytes(b"fact caf\xe9"), "not UTF-8"),
        (Path.mkdir, "not a regular file"),
        (lambda path: path.symlink_to("nowhere"), "can't be read"),
    ],
)
def test_facts_that_cannot_be_given_whole_are_an_error(guarded, spoil, cause):
    spoil(guarded.root / "facts.md")
    status, output, errors = guarded.cli("brief")
    assert status == 2 and cause in errors and "fact " not in output
    injected = guarded.event("SessionStart", source="startup")[1]
    assert "frozen" in injected and cause in injected.rpartition("[guard-check: error]")[2]
    assert cause in facts_problems(Guard.load(guarded.root))[0]


def test_the_cap_is_enforced_at_the_write(guarded):
    def write(size):
        return guarded.event(
            "PreToolUse", tool_name="Write", tool_input={"file_path": "facts.md", "content": "x" * size}
        )

    verdict, reason = write(4097)
    assert verdict == "deny" and "4097" in reason.replace(",", "") and "4096" in reason.replace(",", "")
    assert write(4096)[0] is None
    assert guarded.bash("curl -s https://example.com > facts.md")[0] is not None


def test_with_a_policy_ref_facts_come_from_that_commit_alone(guarded):
    guarded.write({"facts.md": "Committed."})
    assert "Committed." not in guarded.cli("brief", "--policy-ref", "HEAD")[1]
    guarded.commit()
    guarded.write({"facts.md": "Edited."})
    assert guarded.cli("brief", "--policy-ref", "HEAD")[1].endswith("\nCommitted.\n")
    assert guarded.cli("brief", "--policy-ref", "nothing")[0] == 2


def test_states_every_rule_of_the_pack_in_plain_words(project):
    policies = in_force(project.policy("").guard()).policies
    text = brief(policies)
    assert all(rule.summary and rule.summary in text for policy in policies for rule in policy.rules)


def test_states_the_scope_and_the_words_of_a_rule():
    scope = {"branch": ("main",), "env": (("TIER", ("!dev",)),), "except_by": ("make release",)}
    ship = CommandRule("r", Verdict.ASK, "file", run=("ship",), mentions="^now$", **scope)
    assert (
        "- r: Ask before you run ship with words or input that match '^now$' on the branch main"
        " while TIER is anything (except dev), except through make release."
    ) in brief([Policy("file", "/", "/", (ship,))])


def test_a_warning_is_told_and_logged_and_stops_nothing(guarded):
    guarded.write({".guard-check.toml": "version = 1\n" + rule("command", "w", "warn", run=["ack"], message="Use rg.")})
    for _ in range(2):
        _, text = guarded.event("PreToolUse", tool_name="Bash", tool_input={"command": "ack x"})
        assert text == '[guard-check: warn w] `ack x` runs "ack". Use rg.'
    assert guarded.cli("log")[1].count("  warn  ") == 2
    status, output, _ = guarded.cli("ack x")
    assert status == 0 and 'warn w: runs "ack"' in output
