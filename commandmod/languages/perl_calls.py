"""Finds the calls in a Perl script that name a file or a command in a plain string.

Only Perl can parse Perl, so this may miss a call, or find one in a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from commandmod.languages.reach import Reach

_STRING = r"""(?:'[^'\\\n]*+'|"[^"\\$@\n]*+")"""
_ENDS = r"(?=\s*+(?:[);}]|\Z|(?:or|and|if|unless)\b|\|\||&&))"
_CALL = (
    rf"(?<![\w$@%>])(unlink|rmtree|remove_tree|rename|system|exec|open)\b[\s(]*+(?:(?:my\s++)?\$?\w++\s*+,\s*+)?"
    rf"({_STRING}(?:\s*+,\s*+{_STRING})*+){_ENDS}|`([^`\\$@\n]++)`"
)


def reaches(script: str) -> Iterator[Reach]:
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
            yield Reach("run", quoted or (strings[0] if len(strings) == 1 else _command_line(strings)))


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


def _command_line(words: list[str]) -> str:
    import shlex

    return shlex.join(words)
