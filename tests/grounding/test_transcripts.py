"""Finding a quotation in a transcript, and telling who said it."""

import json
import tracemalloc
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding import Citation, transcripts
from grounding.transcripts import plain, rows
from grounding.transcripts.search import Match, Miss, Search
from tests.support.conversations import claude, codex, encoded, save

QUOTE = "drop the old table"
SAID = f"Please {QUOTE} today."


def search(entries, pool, quote=QUOTE):
    looking = Search([Citation(quote, (pool,))])
    looking.look_in(entries)
    return looking.result(quote, pool)


def find(given_rows, pool, quote=QUOTE):
    return search(transcripts.read(encoded(*given_rows)), pool, quote)


TYPED = {
    "typed": [claude.typed(SAID)],
    "headless": [claude.user(SAID, promptSource="sdk")],
    "older version": [claude.user(SAID)],
    "beside an image": [claude.typed([{"type": "image"}, {"type": "text", "text": SAID}])],
    "beside a reminder": [claude.typed(f"<system-reminder>be brief</system-reminder>{SAID}")],
    "below a pasted refusal": [claude.typed(f"[guard-check: deny x] no\n\n{SAID}")],
    "mid-turn": [claude.queued(SAID)],
    "codex": [codex.meta(), codex.typed(SAID)],
    "older codex": [codex.event(type="user_message", message=SAID)],
    "inherited by a fork": [codex.child(), codex.message("user", SAID, "user.text", inherited_user_message=True)],
}
PRINTED = {
    "text": claude.ran("cat notes", SAID),
    "blocks": claude.ran("cat notes", [{"type": "text", "text": SAID}]),
    "a search for part of it": claude.ran("grep 'old table' notes", SAID),
    "numbered lines": [claude.calls("Read", {"file_path": "/p/n"}), claude.result("1\tdrop the\n2\told table")],
    "before a hook's note": claude.ran("make", f"{SAID}\n[guard-check: changed x] oh"),
    "after an echo": claude.ran(f"echo {QUOTE}", QUOTE) + claude.ran("cat notes", SAID, "t2"),
    "codex": codex.ran("cat notes", SAID),
    "codex script": [
        codex.result([{"type": "input_text", "text": '{"chunk_id":"1","output":"drop the\\nold table"}'}])
    ],
}
NEITHER = {
    "speech": [claude.says(SAID)],
    "thinking": [claude.thinks(SAID)],
    "a call's arguments": [claude.calls("Write", {"content": SAID})],
    "hook feedback": [claude.user(SAID, isMeta=True)],
    "hook context": [{"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [SAID]}}],
    "summary": [claude.user(SAID, isCompactSummary=True)],
    "a parent's task": [claude.user(SAID, isSidechain=True)],
    "a parent's later message": [{**claude.queued(SAID), "isSidechain": True}],
    "notification": [claude.queued(SAID, "task-notification", "task-notification")],
    "notification as a turn": [claude.user(f"<task-notification></task-notification>{SAID}</task-notification>")],
    "another origin": [claude.user(SAID, origin={"kind": "peer"}, promptSource="sdk")],
    "another source": [claude.user(SAID, promptSource="system")],
    "reminder": [claude.typed(f"hello <system-reminder>{SAID}</system-reminder>")],
    "across a reminder": [claude.typed("drop the <system-reminder>x</system-reminder> old table")],
    "across two messages": [claude.typed("drop the"), claude.typed("old table")],
    "editor selection": [claude.typed([{"type": "text", "text": f"<ide_selection>{SAID}</ide_selection>"}])],
    "output of a ! command": [claude.user(f"<bash-stdout></bash-stdout>{SAID}</bash-stdout>")],
    "bookkeeping": [{"type": "api-request-blob", "message": {"role": "user", "content": SAID}}],
    "pasted refusal": [claude.typed(f'why? [guard-check: deny x]\nThe quote "{QUOTE}" was not found')],
    "refusal": [claude.result(f"PreToolUse:Bash hook error: {SAID}")],
    "rejected call": [claude.result(SAID, permissionDecision={"decision": "reject"})],
    "marked output": claude.ran("make", f"[guard-check: deny x]\n\n{SAID}"),
    "the guard's log": claude.ran("cd x && guard-check log", SAID),
    "a sub-agent's report": [claude.calls("Agent", {"prompt": "look"}), claude.result(SAID)],
    "reminder in a result": claude.ran("ls", f"a\n<system-reminder>{SAID}</system-reminder>"),
    "codex speech": [codex.message("assistant", SAID)],
    "codex thinking": [codex.item(type="reasoning", summary=[{"type": "summary_text", "text": SAID}])],
    "codex instructions": [codex.message("user", SAID, "agents_md.instructions"), codex.message("developer", SAID)],
    "codex summary": [{"type": "compacted", "payload": {"message": SAID}}],
    "codex task": [codex.child(), codex.meta(), codex.typed(SAID), codex.message("user", SAID, "user.text")],
    "codex task, inherited": [
        codex.child("grandchild", "kid"),
        codex.message("user", SAID, "user.text", inherited_user_message=True),
    ],
    "codex refusal": [codex.result(f"Command blocked by PreToolUse hook: {SAID}")],
}


@pytest.mark.parametrize(
    ("conversation", "pools"),
    [
        pytest.param(conversation, pools, id=f"{pools} {name}")
        for cases, pools in ((TYPED, ["user"]), (PRINTED, ["tool_result"]), (NEITHER, []))
        for name, conversation in cases.items()
    ],
)
def test_words_belong_to_the_pool_of_whoever_said_them(conversation, pools):
    assert [pool for pool in ("user", "tool_result") if isinstance(find(conversation, pool), Match)] == pools


@pytest.mark.parametrize("harness", [claude, codex])
@pytest.mark.parametrize(
    "command",
    [
        f"echo '{QUOTE}'",
        f"cat <<EOF\n{QUOTE}\nEOF",
        "echo dr''op \"the\" old\\ table",
        r"printf 'drop\nthe\told\ntable'",
        "x=table; echo drop the old $x",
        f"echo {QUOTE.upper()} | tr A-Z a-z",
    ],
)
def test_output_that_only_echoes_its_command_is_no_source(harness, command):
    assert find(harness.ran(command, QUOTE), "tool_result") is Miss.ECHO


def test_the_harness_own_preamble_does_not_disguise_an_echo():
    assert find(codex.ran(f"echo {QUOTE}", QUOTE), "tool_result", f"Output: {QUOTE}") is Miss.ABSENT
    assert find(claude.ran(f"echo {QUOTE}; false", f"Exit code 1\n{QUOTE}"), "tool_result", f"1 {QUOTE}") is Miss.ABSENT


@pytest.mark.parametrize(
    ("said", "quote", "found"),
    [
        ("drop\tthe\r\n  old\u00a0table", " drop the old\ntable ", True),
        ("the cafe\u0301 is \ufb01ne", "the caf\u00e9 is fine", True),
        ("don\u2019t keep the table", "don't keep the", True),
        ("say 'drop the table' now", "drop the table", True),
        ("请删除旧的数据表谢谢", "删除旧的数据表", True),
        ("yes", "yes", True),
        ("go on\n", "go on", True),
        ("yes, but not that", "yes", False),
        ("go - on now", "go - on", False),
        ("请删除旧的数据表", "删除", False),
        ("undelete the old table", "delete the old", False),
        ("undo the edit, or do the edit", "do the edit", True),
        ("I think you can't", "think you can", False),
        ("Drop the table", "drop the table", False),
    ],
)
def test_how_quotes_match(said, quote, found):
    assert isinstance(find([claude.typed(said)], "user", quote), Match) == found


def test_broken_and_unknown_lines_are_skipped_but_counted():
    [good] = encoded(claude.typed(SAID))
    lines = [b"\xff\xfe\n", b"[1]\n", b"\n", b'{"type":"new"}\n', b"[" * 100_000 + b"\n", good, good[:-9]]
    assert search(transcripts.read(lines), "user") == Match("user", None, 6, SAID)
    assert search(transcripts.read(lines[-1:]), "user") is Miss.ABSENT


def test_a_line_that_is_too_long_to_hold_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "ROW_BYTES", 300)
    path = save(tmp_path / "t", claude.typed(SAID * 50), claude.typed(SAID))
    assert search(transcripts.read(transcripts.lines_of(path)), "user").line == 2


KEYS = "type payload message content attachment item role text input name id arguments output origin cmd prompt"
WORDS = "user assistant attachment response_item event_msg session_meta function_call tool_use tool_result Bash shell"
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS.split()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=5,
)
EVERY_ROW = [row for cases in (TYPED, PRINTED, NEITHER) for conversation in cases.values() for row in conversation]


def containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


@settings(max_examples=300)
@given(st.sampled_from(EVERY_ROW), JSON, st.data())
def test_a_row_of_any_shape_does_not_stop_the_search(row, junk, data):
    row = json.loads(json.dumps(row))
    container = data.draw(st.sampled_from(list(containers(row))))
    container[data.draw(st.sampled_from(list(container) if isinstance(container, dict) else [0]))] = junk
    assert isinstance(find([row, *claude.ran("make", "all is well", "t9")], "tool_result", "all is well"), Match)


def test_memory_does_not_grow_with_the_transcript():
    def peak(calls):
        unanswered = (claude.calls("Bash", {"command": "x" * 1000}, f"t{number}") for number in range(calls))
        tracemalloc.start()
        search(transcripts.read(line for row in unanswered for line in encoded(row)), "tool_result")
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(4000) < 1.5 * peak(500)


def test_lists_the_commands_with_their_directories():
    lines = encoded(
        claude.calls("Bash", {"command": "ls"}, cwd="/a"),
        {"type": "call-started", "name": "Bash", "input": {"command": "ls"}},
        claude.calls("Read", {"file_path": "x"}),
        codex.meta(),
        codex.calls("exec_command", cmd="pwd", workdir="sub"),
        codex.calls("shell", command=["bash", "-lc", "a | b"]),
        codex.calls("shell", command=["rm", "a b"], workdir="/q"),
    )
    expected = [("ls", "/a", 1), ("pwd", "/p/sub", 5), ("a | b", "/p", 6), ("rm 'a b'", "/q", 7)]
    assert list(transcripts.commands(lines)) == expected


def test_last_words_are_text_and_never_thinking():
    assert transcripts.last_words(encoded(claude.says("one"), claude.says("two"), claude.thinks("hm"))) == ("two", True)
    assert transcripts.last_words(encoded(claude.says("next:"), *claude.ran("ls", "a"))) == ("next:", False)
    assert transcripts.last_words(encoded(codex.child(), codex.message("assistant", "done"))) == ("done", True)
    assert transcripts.last_words(encoded(claude.thinks("hm"))) == ("", False)


@pytest.mark.parametrize(
    ("messages", "pools"),
    [
        ([SAID], ["user"]),
        ([json.dumps(claude.says(SAID)), json.dumps(claude.says(SAID))[:-2]], []),
        (encoded(codex.typed(SAID), *claude.ran("make", SAID)), ["user", "tool_result"]),
        ([("user", SAID)], ["user"]),
        ([{"role": "user", "content": [{"type": "input_text", "text": SAID}]}], ["user"]),
        ([SimpleNamespace(type="human", content=SAID)], ["user"]),
        ([{"role": "tool", "content": SAID}], ["tool_result"]),
        ([claude.result(SAID)["message"]], ["tool_result"]),
        ([{"type": "function_call_output", "call_id": "1", "output": SAID}], ["tool_result"]),
        ([{"role": "assistant", "content": SAID}, {"role": "system", "content": SAID}, None], []),
        (
            [
                {"role": "assistant", "tool_calls": [{"id": "1", "function": {"arguments": json.dumps({"x": SAID})}}]},
                {"role": "tool", "tool_call_id": "1", "content": SAID},
            ],
            [],
        ),
    ],
)
def test_plain_messages(messages, pools):
    found = [pool for pool in ("user", "tool_result") if isinstance(search(plain.entries(messages), pool), Match)]
    assert found == pools
