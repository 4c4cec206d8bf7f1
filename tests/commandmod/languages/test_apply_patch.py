"""Codex's patch format: what it reads, and the text that it gives."""

import pytest

from commandmod.languages.apply_patch import parse_patch

FILE = b"def a():\n    return 1\n\ndef b():\n    return 1\n"


def envelope(body):
    return f"*** Begin Patch\n{body}\n*** End Patch\n"


def updated(chunks, old=FILE):
    return parse_patch(envelope(f"*** Update File: f\n{chunks}")).sections[0].result(old)


def test_each_section_names_its_files():
    patch = parse_patch(
        envelope("*** Add File: a b\n+x\n+\n*** Update File: c\n*** Move to: d\n@@\n-1\n+2\n*** Delete File: /e")
    )
    named = [(each.action, each.path, each.move_to) for each in patch.sections]
    assert named == [("add", "a b", None), ("update", "c", "d"), ("delete", "/e", None)]
    assert patch.well_formed
    assert patch.sections[0].result() == b"x\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "<<'EOF'\n*** Begin Patch\n*** Delete File: f\n*** End Patch\nEOF",
        "\n *** Begin Patch \n*** Environment ID: 7\n  *** Delete File: f  \n*** End Patch",
    ],
)
def test_loose_spellings_are_well_formed(text):
    assert parse_patch(text) == parse_patch(envelope("*** Delete File: f"))


@pytest.mark.parametrize(
    "text", ["*** Delete File: f", "*** Begin Patch\n*** Delete File: f", envelope("junk\n*** Add File: f\nno plus")]
)
def test_a_damaged_patch_still_names_its_files(text):
    patch = parse_patch(text)
    assert ([each.path for each in patch.sections], patch.well_formed) == (["f"], False)


@pytest.mark.parametrize(
    ("chunks", "result"),
    [
        ("-    return 1\n+    return 2", FILE.replace(b"1", b"2", 1)),
        ("@@ def b():\n-    return 1\n+    return 2", FILE[:-2] + b"2\n"),
        ("@@\n-    return 1\n+    return 2\n*** End of File", FILE[:-2] + b"2\n"),
        ("@@\n-return 1\n+    pass\n@@\n-return 1\n+    pass", FILE.replace(b"return 1", b"pass")),
        ("@@\n+# end", FILE + b"# end\n"),
        ("@@\n     return 1\n\n+@cache\n def b():", FILE.replace(b"def b", b"@cache\ndef b")),
    ],
)
def test_chunks_land_at_their_first_fit(chunks, result):
    assert updated(chunks) == result


def test_a_missing_final_newline_is_added():
    assert updated("-a\n+b", b"a\nc") == b"b\nc\n"


@pytest.mark.parametrize(
    ("chunks", "old"),
    [("-absent\n+x", FILE), (" return 1\n+x", FILE), ("-a\n+b", b"a\r\n"), ("+x", b"a\n\n"), ("+x", b"\xff")],
)
def test_nothing_is_claimed_if_it_does_not_fit_or_versions_differ(chunks, old):
    assert updated(chunks, old) is None
