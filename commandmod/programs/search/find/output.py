"""Collects what find prints, and claims an order only where the order of no directory matters."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

from commandmod.languages.find.formats import printed
from commandmod.languages.find.model import Primary
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Value
from commandmod.programs.search.find.predicates import Visit
from commandmod.programs.search.unordered import in_any_order
from commandmod.world.protocols import View


class Output:
    def __init__(self) -> None:
        self.pieces: list[tuple[Content, Visit | None, bool]] = []  # each with its file, and whether it is sure

    def add(self, data: Content, visit: Visit | None, sure: bool) -> None:
        if data is not content.EMPTY:
            self.pieces.append((data, visit, sure))

    def print(self, action: Primary, visit: Visit, view: View, sure: bool) -> None:
        self.add(content.of(printed(action, visit.path, visit.start, partial(visit.describe, view))), visit, sure)

    def print_some(self, action: Primary, shape: Value, start: Value) -> None:
        self.add(content.of(printed(action, values.single(shape), start)), None, False)

    def result(self, quits: list[Visit]) -> Content:
        """`quits` are the files at which find may have stopped."""
        pieces = [piece for piece in self.pieces if piece[0].size() != 0]
        if len(quits) > 1 or any(visit is not stop for _, visit, _ in pieces for stop in quits):
            pieces = [(data, visit, False) for data, visit, _ in pieces]
        visits = [visit for _, visit, _ in pieces]
        if all(sure for _, _, sure in pieces) and all(_in_known_order(*pair) for pair in pairwise(visits)):
            return content.concatenate(*(data for data, _, _ in pieces))
        return in_any_order((data, sure) for data, _, sure in pieces)

    def sources(self) -> list[Content]:
        return [data for data, _, _ in self.pieces]


def _in_known_order(first: Visit | None, second: Visit | None) -> bool:
    if first is None or second is None:
        return False
    shorter, longer = sorted((first.path, second.path), key=len)
    return first is second or first.start != second.start or longer.startswith(shorter.removesuffix("/") + "/")
