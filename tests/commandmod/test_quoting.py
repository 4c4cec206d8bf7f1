"""However its words are quoted, a command's argv comes back as it was."""

import re
import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

import commandmod

CHARACTERS = st.sampled_from(" \t\n'\"\\$`!#&()*;<=>?[]{}|~,.-a") | st.characters(codec="utf-8", min_codepoint=1)
STYLES = [
    shlex.quote,
    lambda text: '"' + re.sub(r'([$`"\\])', r"\\\1", text) + '"',
    lambda text: "".join("'\n'" if character == "\n" else "\\" + character for character in text) or "''",
    lambda text: "$'" + "".join(f"\\x{byte:02x}" for byte in text.encode()) + "'",
    lambda text: "$'" + "".join(f"\\U{ord(character):08x}" for character in text) + "'",
    lambda text: "$'" + re.sub(r"(['\\])", r"\\\1", text) + "'",
]
# A word is some stretches of text, each quoted in a way of its own.
WORDS = st.lists(st.tuples(st.text(CHARACTERS, max_size=6), st.sampled_from(STYLES)), min_size=1, max_size=3)


@settings(max_examples=300)
@given(st.lists(WORDS, max_size=4), st.sampled_from([" ", "\t ", " \\\n"]), st.integers(0, 2))
def test_the_argv_comes_back(words, blank, shells):
    line = blank.join(["probe", *("".join(style(text) for text, style in word) for word in words)])
    for _ in range(shells):
        line = f"bash -c {shlex.quote(line)}"
    invocation = next(each for each in commandmod.parse(line).invocations if each.bin == "probe")
    assert invocation.argv == ("probe", *("".join(text for text, _ in word) for word in words))
    assert invocation.gaps == ()
