"""Finds the calls in a Perl script that name a file or a command in a plain string, or in a variable set to one.

Only Perl can parse Perl, so this may miss a call, or find one in a comment.
"""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from commandmod.globs import patterns
from commandmod.languages.host import Reach
from commandmod.model.values import Value

_STRING = r"""(?:'[^'\\\n]*+'|"[^"\\$@\n]*+")"""
_ENDS = r"(?=\s*+(?:[);}]|\Z|(?:or|and|if|unless)\b|\|\||&&))"
_CALL = (
    rf"(?<![\w$@%>])(unlink|rmtree|remove_tree|rename|system|exec|open)\b[\s(]*+(?:(?:my\s++)?\$?\w++\s*+,\s*+)?"
    rf"({_STRING}(?:\s*+,\s*+{_STRING})*+){_ENDS}|`([^`\\$@\n]++)`"
)
_SWEEP = rf"(?<![\w$@%>])unlink\b[\s(]*+(?:glob\b[\s(]*+({_STRING})|(<[^<>$\s]++>))"
_INERT = r"""[^'"\\$@\n]{1,256}+"""  # the same text in either kind of quotes
_ASSIGNMENT = rf"""(\$\w++)\s*+[.|]*+=(?![=~])\s*+(?:['"]({_INERT})['"]\s*+;)?"""
_VARIABLE = r"@ARGV\b|\$ARGV\[\d\]|\$\w++(?![\[{])"
_LONGEST_FILLED = 20_000  # so that filling in variables can't blow a script up
_MOST_ARGUMENTS = 10


def reaches(script: str, arguments: Sequence[Value] = ()) -> Iterator[Reach]:
    script = _filled_in(script, arguments) if len(script) <= _LONGEST_FILLED else script
    for quoted, angled in re.findall(_SWEEP, script):
        for glob in (quoted or angled)[1:-1].split():
            yield Reach("remove", patterns.name_shape(re.sub(r"\{[^{}/]*+\}", "*", glob)))
    for name, listed, quoted in re.findall(_CALL, script):
        strings = [each[1:-1] for each in re.findall(_STRING, listed)]
        if name == "unlink":
            yield from (Reach("remove", path) for path in strings)
        elif name in ("rmtree", "remove_tree"):
            yield from (Reach("remove_tree", path) for path in strings)
        elif name == "rename" and len(strings) == 2:
            yield from (Reach("write", strings[1]), Reach("remove", strings[0]))
        elif name == "open":
            yield from _opened(strings)
        elif name != "rename":
            yield Reach("run", quoted or (strings[0] if len(strings) == 1 else shlex.join(strings)))


def _filled_in(script: str, arguments: Sequence[Value]) -> str:
    """With their text in place of the arguments, and of the variables that are set once, to a plain string."""
    assignments = re.findall(_ASSIGNMENT, script)
    counts = Counter(name for name, _ in assignments)
    texts = {name: [text] for name, text in assignments if text and counts[name] == 1}
    plain = [each for each in arguments if isinstance(each, str) and re.fullmatch(_INERT, each)]
    if plain and len(plain) == len(arguments) <= _MOST_ARGUMENTS and not re.search(r"\b(shift|pop)\b", script):
        texts |= {"@ARGV": plain} | {f"$ARGV[{index}]": [each] for index, each in enumerate(plain)}

    def fill(found: re.Match[str]) -> str:
        if found[0].startswith('"'):
            return re.sub(_VARIABLE, lambda inner: " ".join(texts.get(inner[0], [inner[0]])), found[0])
        return ", ".join(f"'{text}'" for text in texts[found[0]]) if found[0] in texts else found[0]

    return re.sub(rf"""'[^'\n]*+'|"[^"\n]*+"|{_VARIABLE}""", fill, script) if texts else script


def _opened(strings: list[str]) -> Iterator[Reach]:
    """The mode is an argument of its own, or stands before the name."""
    mode = re.match(r"\s*(\+?(?:>>|[<>]))?", strings[0])
    assert mode
    path = strings[1] if len(strings) > 1 else strings[0][mode.end() :].strip()
    if path and path[0] not in "&-" and "|" not in strings[0]:
        sign = mode[1] or "<"
        if sign == "<":
            yield Reach("read", path)
        else:
            yield Reach("append" if sign == ">>" else "write", path)
