"""bashlex, as an independent check on our parser. It is slow to load, so only a cross-check imports this module."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from types import FrameType
from typing import Any

import bashlex

from commandmod.syntax.nodes import Script, Simple, Word, descendants
from commandmod.syntax.quoting import plain_text

# bashlex loops for ever on some text and is quadratic on more, so it is given a length and a number of Python lines.
MAX_CHARACTERS = 32_000
_MAX_STEPS = 3_000_000

Found = tuple[str, int, int]  # a word, its start and its end


def unseen_commands(line: str, script: Script) -> list[Found]:
    """The program words that bashlex finds in `line` and `script` lacks. Nothing if bashlex can't read the line."""
    commands = [node for node in descendants(script) if isinstance(node, Simple)]
    ours = [command.words[0] for command in commands if command.words]
    theirs = [words[0] for words in commands_of(line) or ()]
    # It takes an assignment for the program when that follows a redirection or has a subscript.
    our_starts = {item.start for command in commands for item in (*command.assignments, *command.words[:1])}
    their_starts = {start for _, start, _ in theirs}
    # After a line continuation its positions drift, so a word that is left over on both sides is paired by its text.
    spare = Counter(_spelling(word, line) for word in ours if isinstance(word, Word) and word.start not in their_starts)
    unseen = []
    for text, start, end in theirs:
        if start not in our_starts:
            spare[text] -= 1
            if spare[text] < 0:
                unseen.append((text, start, end))
    return unseen


def commands_of(line: str) -> list[list[Found]] | None:
    """The words of each simple command as bashlex reads them, or None if it can't."""
    if len(line) > MAX_CHARACTERS:
        return None
    try:
        commands = [node for node in _nodes(_parse_within_budget(line)) if node.kind == "command"]
    except Exception:  # it refuses text with exceptions of many kinds, most of them by accident
        return None
    found = [[(part.word, *part.pos) for part in command.parts if part.kind == "word"] for command in commands]
    return [words for words in found if words]


def _spelling(word: Word, line: str) -> str:
    return plain_text(word.parts) or line[word.start : word.end].replace('"', "")


def _parse_within_budget(line: str) -> Any:
    """A trace function is the one way to stop a loop that needs no clock or signal and works on any thread."""
    steps_left = _MAX_STEPS

    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal steps_left
        steps_left -= 1
        if steps_left < 0:
            raise TimeoutError
        return count

    previous = sys.gettrace()
    sys.settrace(count)
    try:
        return bashlex.parse(line)
    finally:
        sys.settrace(previous)


def _nodes(tree: Any) -> Iterator[Any]:
    if isinstance(tree, list):
        for child in tree:
            yield from _nodes(child)
    elif isinstance(tree, bashlex.ast.node):
        yield tree
        yield from _nodes(tree.parts if tree.kind == "function" else list(vars(tree).values()))
