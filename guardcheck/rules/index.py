"""Finds the command patterns that could match a program."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from commandmod.model.values import Value
from guardcheck.policy.model import CommandRule, Rule
from guardcheck.rules.patterns import Pattern, canonical_words, pattern, word_matches

_MOST_INDEXES = 64
_VERSIONED = ("python", "pip", "perl")

Candidates: TypeAlias = Sequence[tuple[CommandRule, Pattern]]


class CommandIndex:
    """A policy's rules by program, so that most commands cost one look-up."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._named: dict[str, list[tuple[CommandRule, Pattern]]] = {}
        self._wild: list[tuple[CommandRule, Pattern]] = []
        for rule in (rule for rule in rules if isinstance(rule, CommandRule)):
            for each in map(pattern, rule.run):
                (self._wild if "*" in each.program else self._named.setdefault(each.program, [])).append((rule, each))
        self.of_program = lru_cache(maxsize=1024)(self._of_program)

    def _of_program(self, name: str) -> Candidates:
        named = [item for each in program_names(name) for item in self._named.get(each, ())]
        return [*named, *(item for item in self._wild if name and word_matches(item[1].program, name))]

    def candidates(self, name: str, words: Sequence[Value]) -> Candidates:
        """The patterns that a glance at the words can't rule out."""
        found = self.of_program(name)
        if not found or not all(isinstance(word, str) for word in words):
            return found
        present = canonical_words(name, words)
        return [item for item in found if item[1].needed is None or item[1].needed in present]


_equal_index = lru_cache(maxsize=_MOST_INDEXES)(CommandIndex)
_same_index: dict[int, tuple[Sequence[Rule], CommandIndex]] = {}  # holding the rules keeps their id their own


def index_of(rules: tuple[Rule, ...]) -> CommandIndex:
    """Most checks bring the very rules of the check before, and hashing them takes longer than using them."""
    if (known := _same_index.get(id(rules))) is None:
        if len(_same_index) >= _MOST_INDEXES:
            _same_index.clear()
        known = _same_index[id(rules)] = rules, _equal_index(rules)
    return known[1]


def program_names(name: str) -> list[str]:
    """`python3.12` is also `python3` and `python`."""
    plain = name.rstrip("0123456789.")
    return list(dict.fromkeys((name, name.partition(".")[0], plain))) if plain in _VERSIONED else [name]
