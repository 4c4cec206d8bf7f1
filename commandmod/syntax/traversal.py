"""Every node of a tree, for callers that need no order of execution."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.syntax.nodes import Heredoc


def descendants(root: tuple[object, ...]) -> Iterator[tuple[object, ...]]:
    """The node, then all the nodes and tuples of nodes below it, in the order they are written."""
    waiting: list[object] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Heredoc):
            node = node.parts
        if isinstance(node, tuple):
            yield node
            waiting.extend(reversed(node))
