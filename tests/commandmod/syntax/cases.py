"""Reads the cases in fixtures/syntax, and asks `bash -n` what it makes of a text."""

import re
import subprocess
from typing import NamedTuple

from tests.support.checkout import FIXTURES


class Case(NamedTuple):
    name: str
    text: str
    expected: str


def load(pattern="*.txt"):
    """A case is `=== name`, the text, `---`, and the tree as `outline` writes it."""
    cases = []
    for path in sorted(FIXTURES.glob(f"syntax/{pattern}")):
        for block in f"\n{path.read_text(encoding='utf-8')}".split("\n=== ")[1:]:
            name, _, rest = block.partition("\n")
            text, _, expected = rest.rpartition("\n---\n")
            cases.append(Case(f"{path.stem}: {name}", text, expected.strip()))
    return cases


def bash_accepts(text):
    """`-n` runs nothing. Its status is not enough: a fault in `[[` or `for ((` leaves it 0, and may be mute."""
    done = _read_by_bash("-n", text)
    if done.returncode or any(b"warning:" not in line for line in done.stderr.split(b"bash: ")[1:]):
        return False
    return not re.search(r"\[\[|for", text) or b"#THE END" in _read_by_bash("-nv", f"{text}\n\n#THE END\n").stderr


def _read_by_bash(options, text):
    argv = ["bash", options, "-c", "--", text]
    return subprocess.run(argv, env={"LC_ALL": "C.UTF-8"}, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
