"""Brace expansion: `a{b,c}` and `{1..9}`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from commandmod.model import limits
from commandmod.syntax.nodes import Literal, Parameter, Part

Words: TypeAlias = list[tuple[Part, ...]]


def expand(parts: Sequence[Part], spend: Callable[[int], None]) -> Words:
    # For each open brace, its alternatives so far. The outermost level has one: the whole word.
    levels: list[list[Words]] = [[[()]]]

    def add(words: Words) -> None:
        levels[-1][-1] = _product(levels[-1][-1], words, spend)

    def add_as_text(alternatives: list[Words], closing: str) -> None:
        for index, words in enumerate(alternatives):
            add([(Literal("," if index else "{"),)])
            add(words)
        add([(Literal(closing),)] if closing else [()])

    for part in parts:
        for token in re.split("([{,}])", part.text) if isinstance(part, Literal) else (part,):
            if token == "{":
                levels.append([[()]])
            elif token == "," and len(levels) > 1:
                levels[-1].append([()])
            elif token == "}" and len(levels) > 1:
                alternatives = levels.pop()
                if len(alternatives) > 1:
                    add([word for words in alternatives for word in words])
                elif items := _sequence(alternatives[0]):
                    add([(Literal(item),) for item in items])
                else:
                    add_as_text(alternatives, "}")
            elif token:
                add([(Literal(token) if isinstance(token, str) else token,)])
    while len(levels) > 1:
        add_as_text(levels.pop(), "")
    return levels[0][0]


def _product(heads: Words, tails: Words, spend: Callable[[int], None]) -> Words:
    if len(heads) * len(tails) > limits.WORDS:
        raise limits.LimitExceeded("words in one command", limits.WORDS)
    spend(_size(heads) * len(tails) + _size(tails) * len(heads))
    return [_joined(head, tail) for head in heads for tail in tails]


def _size(words: Words) -> int:
    return sum(16 + (len(part.text) if isinstance(part, Literal) else 0) for word in words for part in word)


def _joined(head: tuple[Part, ...], tail: tuple[Part, ...]) -> tuple[Part, ...]:
    if not head or not tail or not isinstance(first := tail[0], Literal):
        return head + tail
    last = head[-1]
    if isinstance(last, Literal):
        return (*head[:-1], Literal(last.text + first.text), *tail[1:])
    # Braces come first, so `$a{b,c}` names the variables ab and ac.
    unbraced = isinstance(last, Parameter) and not last.braced and last.name.isidentifier()
    if unbraced and isinstance(last, Parameter) and (more := re.match(r"\w+", first.text, re.ASCII)):
        return (*head[:-1], Parameter(last.name + more[0]), Literal(first.text[more.end() :]), *tail[1:])
    return head + tail


def _sequence(words: Words) -> list[str] | None:
    if len(words) != 1 or len(words[0]) != 1 or not isinstance(only := words[0][0], Literal) or ".." not in only.text:
        return None
    number = "[-+]?[0-9]{1,18}"
    match = re.fullmatch(rf"(?:({number})\.\.({number})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.({number}))?", only.text)
    if match is None:
        return None
    first, last = (int(match[1]), int(match[2])) if match[1] else (ord(match[3]), ord(match[4]))
    direction = 1 if first <= last else -1
    numbers = range(first, last + direction, direction * (abs(int(match[5] or 1)) or 1))
    if len(numbers) > limits.WORDS:
        raise limits.LimitExceeded("words in one command", limits.WORDS)
    if not match[1]:
        return [*map(chr, numbers)]
    padded = any(re.match("-?0[0-9]", end) for end in (match[1], match[2]))
    width = max(len(match[1]), len(match[2])) if padded else 0
    return [str(each).zfill(width) for each in numbers]
