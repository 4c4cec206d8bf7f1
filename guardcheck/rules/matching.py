"""One command against the patterns that name its program."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value, any_succeeds
from commandmod.programs import catalog
from commandmod.programs.declaration import Program
from guardcheck.policy.model import CommandRule
from guardcheck.rules.index import Candidates, program_names
from guardcheck.rules.patterns import Pattern, matches, pattern, word_matches
from guardcheck.rules.readings import UNDECLARED, Reading, readings

_MOST_READINGS = 512


class Matching(NamedTuple):
    """How the commands of one check are read."""

    programs: Sequence[Program]  # the user's own declarations
    strict: bool
    tick: Callable[[], None]


class Command:
    """A program and its words, read once for all the rules that name it."""

    def __init__(self, name: str, words: Sequence[Value], candidates: Candidates, how: Matching) -> None:
        own = next((each for each in how.programs if name in each.name.split()), None)
        self._name, self._program, self._how = name, own or catalog.find(name) or UNDECLARED, how
        if name == "cargo" and words and values.prefix(words[0]).startswith("+"):  # a toolchain, not a subcommand
            words = words[1:]
        self._readings: list[Reading] = []
        for reading in islice(readings(self._program, words, _depth(candidates)), _MOST_READINGS + 1):
            self._readings.append(reading)
            how.tick()
        self._complete = len(self._readings) <= _MOST_READINGS

    def breaks(self, rule: CommandRule, run: Pattern) -> Outcome:
        """Whether the pattern matches in some reading that nothing exempts."""
        outcome: Outcome = False if self._complete else None
        for reading in self._readings:
            matched = self._matches(run, reading)
            if matched is not False and not self._exempt(rule, reading):
                if matched:
                    return True
                outcome = None
        return outcome

    def is_listed(self, candidates: Candidates) -> bool:
        """Whether some rule surely matches, however the words are read. A reading with no operand left does nothing."""
        considered = [reading for reading in self._readings if reading.operands] or self._readings
        return self._complete and all(
            any(self._matches(run, reading) and not self._exempt(rule, reading) for rule, run in candidates)
            for reading in considered
        )

    def _exempt(self, rule: CommandRule, reading: Reading) -> bool:
        names = program_names(self._name)
        exemptions = (each for each in map(pattern, rule.unless) if any(word_matches(each.program, n) for n in names))
        return any(self._matches(each, reading) for each in exemptions)

    def _matches(self, wanted: Pattern, reading: Reading) -> Outcome:
        self._how.tick()
        outcomes = [matches(form, reading, self._name, self._how.strict) for form in wanted.forms(self._program)]
        return any_succeeds(outcomes)


def _depth(candidates: Candidates) -> int:
    """The most operands that any of their patterns asks about."""
    exemptions = {rule.id: rule.unless for rule, _ in candidates}.values()
    patterns = (*(run for _, run in candidates), *(pattern(text) for texts in exemptions for text in texts))
    return max((sum(word[:1] != "-" for word in each.words) for each in patterns), default=0)
