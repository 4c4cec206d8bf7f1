"""Composes command lines from the rules in grammar/, and for zsh from those in grammar/zsh/ too.

A rule is `=== name` and then its alternatives, one a line; `3* ` before one makes it three times as likely. In an
alternative, `«name»` is any alternative of that rule, `«name:1»` the same one each time it is written so, and
`«'name»` one quoted as a single word. `⏎` is a newline and `⇥` a tab.

No line can name a path outside its scratch folder, as long as the rules keep to this (test_lines.py checks them):

- No path starts with a slash, but for two devices that are only written to or read. An expansion that may be empty
  never stands before one: write `"./$d/x"` or `"${d:?}/x"`.
- A path is taken only from `names.txt`, from a listing, or from a list that the same step has just written. What
  `expansions.txt` and the filters make of text goes into files and nowhere else.
- A link's text has no `..`, and a line has at most `MOST_CLIMBS` of them; the project lies deeper than they can reach.
"""

import random
import re
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

MOST_CLIMBS = 2
_PATIENCE = 1_000  # repeats in a row, after which a rule is taken to have no new line
_NESTING = 2  # of steps; a deeper one is a simple command
_HOLE = re.compile(r"«(?P<quoted>'?)(?P<rule>[a-z-]+)(?::\d)?»")
# A `..` that is a step of a path, and no part of a range in braces.
_CLIMB = re.compile(r"(?<![\w.])\.\.(?![\w.])")


class Derivation(NamedTuple):
    """An alternative, and what fills each of its holes."""

    rule: str
    template: str
    fillings: tuple

    def __repr__(self):
        return repr(self.text)

    @property
    def text(self):
        fillings = iter(self.fillings)
        filled = {}

        def fill(hole):
            if ":" not in hole[0] or hole[0] not in filled:
                filled[hole[0]] = next(fillings).text
            return shlex.quote(filled[hole[0]]) if hole["quoted"] else filled[hole[0]]

        text = _HOLE.sub(fill, self.template.replace("⏎", "\n").replace("⇥", "\t"))
        # A heredoc or comment ends its own line, so what joined it to the next step goes.
        return re.sub(r"\n(?:;(?![;&])| &&| \|\|)", "\n", text)


@cache
def rules(shell="bash"):
    found, folder = {}, Path(__file__).parent / "grammar"
    for path in (*sorted(folder.glob("*.txt")), *sorted(folder.glob(f"{shell}/*.txt"))):
        for line in path.read_text(encoding="utf-8").splitlines():
            if heading := re.fullmatch("=== (.+)", line):
                alternatives = found.setdefault(heading[1], [])
            elif line and not line.startswith("# "):
                weight, template = re.fullmatch(r"(?:(\d+)\* )?(.*)", line).groups("1")
                alternatives += [template] * int(weight)
    return found


def holes(template):
    """The rule of each hole that needs a choice of its own."""
    found = _HOLE.finditer(template)
    return list({hole[0] if ":" in hole[0] else hole.start(): hole["rule"] for hole in found}.values())


def derive(rule, choose, shell="bash", depth=0):
    if rule == "step":
        rule, depth = rule if depth < _NESTING else "simple", depth + 1
    template = choose(rules(shell)[rule])
    if re.search(r"\b(?:bash|sh|interpreter)\b", template):  # its holes are code for that shell
        shell = "bash"
    return Derivation(rule, template, tuple(derive(hole, choose, shell, depth) for hole in holes(template)))


def climbs(text):
    return len(_CLIMB.findall(text))


def is_confined(line):
    return climbs(line.text) <= MOST_CLIMBS


def distinct_lines(rule, seed, shell="bash"):
    """Drawn without Hypothesis, which spends most of a long run on small variations of lines that it has tried."""
    choose, seen, repeats = random.Random(seed).choice, set(), 0
    while repeats < _PATIENCE:
        line = derive(rule, choose, shell)
        repeats += 1
        if line.text not in seen and is_confined(line):
            seen.add(line.text)
            repeats = 0
            yield line


@st.composite
def _derivations(draw, rule, shell):
    return derive(rule, lambda alternatives: draw(st.sampled_from(alternatives)), shell)


def lines(rule="line", shell="bash"):
    return _derivations(rule, shell).filter(is_confined)
