"""A command pattern such as `git push --force`, and whether a command matches it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from commandmod.model import values
from commandmod.model.event import Invocation
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Partial, Value, any_succeeds
from commandmod.programs import catalog
from commandmod.programs.declaration import Program
from commandmod.programs.makers import plain_name
from guardcheck.policy.keys import command_words
from guardcheck.rules.readings import UNDECLARED, Flag, Reading, readings

_MOST_READINGS = 512
_VERSIONED = ("python", "pip", "perl")
_RUNS_EACH_OPERAND = ("make", "gmake", "mvn", "mvnw", "gradle", "gradlew", "rake", "task")
_OFF = ("false", "none", "no", "0")  # as in `--dry-run=false`
_UNREAD_FLAG = frozenset({"…"})  # how the scanner records an option that is partly unknown

# Other names for a program's subcommands. The first of each is the one that they are compared by.
_SYNONYMS = {
    "npm": (
        "install i add in ins inst insta instal isnt isnta isntal isntall",
        "uninstall un unlink remove rm r",
        "publish pu pub publ publi publis",
        "unpublish unp unpu unpub unpubl unpubli unpublis",
        "update up upgrade udpate",
        "run run-script rum urn",
        "test t tst",
        "exec x",
    ),
    "pnpm": ("install i", "remove rm uninstall un", "update up upgrade", "test t tst"),
    "bun": ("install i", "add a", "remove rm"),
    "cargo": ("build b", "check c", "run r", "test t", "remove rm"),
    "helm": ("uninstall delete del un",),
    "pulumi": ("destroy down dn", "up update"),
    "kubectl": ("namespace namespaces ns", "persistentvolumeclaim persistentvolumeclaims pvc", "pod pods po"),
}


class Pattern(NamedTuple):
    text: str
    program: str
    words: tuple[str, ...]  # after the program
    needed: Value | None  # a word that every matching command has

    def forms(self, program: Program) -> tuple[Reading, ...]:
        return _forms(self.words, program)


@lru_cache(maxsize=8192)
def pattern(text: str) -> Pattern:
    program, *words = command_words(text)
    name = program.rpartition("/")[2]
    plain = words and not words[0].startswith("-") and "*" not in words[0]
    return Pattern(text, name, tuple(words), _synonyms(name).get(words[0], words[0]) if plain else None)


class Matching(NamedTuple):
    """How the commands of one check are read."""

    programs: Sequence[Program]  # the user's own declarations
    strict: bool
    tick: Callable[[], None]
    of_policy: Sequence[Program] = ()  # those of the policy whose rules are matched


class Command:
    """A program and its words, read once for all the patterns that will be held against it."""

    def __init__(self, name: str, words: Sequence[Value], patterns: Iterable[Pattern], how: Matching) -> None:
        known = _named(name, how.programs) or catalog.find(name) or _named(name, how.of_policy)
        self._name, self._program, self._how = name, known or UNDECLARED, how
        if name == "cargo" and words and values.prefix(words[0]).startswith("+"):  # a toolchain, not a subcommand
            words = words[1:]
        depth = max((sum(word[:1] != "-" for word in each.words) for each in patterns), default=0)
        self._readings: list[Reading] = []
        for reading in islice(readings(self._program, words, depth), _MOST_READINGS + 1):
            self._readings.append(reading)
            how.tick()
        self._complete = len(self._readings) <= _MOST_READINGS

    def breaks(self, run: Pattern, unless: Sequence[str] = ()) -> Outcome:
        """Whether the pattern matches in some reading that nothing exempts."""
        outcome: Outcome = False if self._complete else None
        for reading in self._readings:
            matched = any_succeeds(self._matches(run, each) for each in self._from_each_target(reading))
            if matched is not False and not self._exempt(unless, reading):
                if matched:
                    return True
                outcome = None
        return outcome

    def is_listed(self, allowed: Sequence[tuple[Pattern, Sequence[str]]]) -> bool:
        """Whether a pattern surely matches, however the words are read. A reading with no operand does nothing."""
        considered = [reading for reading in self._readings if reading.operands] or self._readings
        return self._complete and all(
            any(self._matches(run, reading) and not self._exempt(unless, reading) for run, unless in allowed)
            for reading in considered
        )

    def _from_each_target(self, reading: Reading) -> Iterator[Reading]:
        """`make lint deploy` is also `make deploy`."""
        yield reading
        if self._name in _RUNS_EACH_OPERAND:
            targets = reading.operands + reading.spare
            yield from (Reading(targets[start:], reading.flags) for start in range(1, len(targets)))

    def _exempt(self, unless: Sequence[str], reading: Reading) -> bool:
        names = program_names(self._name)
        exemptions = (each for each in map(pattern, unless) if any(word_matches(each.program, n) for n in names))
        return any(self._matches(each, reading) for each in exemptions)

    def _matches(self, wanted: Pattern, reading: Reading) -> Outcome:
        self._how.tick()
        outcomes = [_form_matches(form, reading, self._name, self._how.strict) for form in wanted.forms(self._program)]
        return any_succeeds(outcomes)


def _named(name: str, programs: Sequence[Program]) -> Program | None:
    return next((each for each in programs if name in each.name.split()), None)


def is_surely_one_of(invocation: Invocation, texts: Sequence[str], how: Matching) -> bool:
    """As for an allow-list: an unknown word satisfies no pattern."""
    name = invocation.bin or ""
    own = [each for each in map(pattern, texts) if any(word_matches(each.program, n) for n in program_names(name))]
    return bool(own) and Command(name, invocation.words[1:], own, how).is_listed([(each, ()) for each in own])


def has_other_targets(invocation: Invocation, texts: Sequence[str]) -> bool:
    """As `make test deploy` has, beside the pattern `make test`."""
    listed = [pattern(text).words or ("*",) for text in texts]
    targets = (word for word in invocation.argv[1:] if not word.startswith("-"))
    others = (each for each in targets if not any(word_matches(word, each) for words in listed for word in words))
    return invocation.bin in _RUNS_EACH_OPERAND and bool(invocation.gaps or any(others))


def program_names(name: str) -> list[str]:
    """`python3.12` is also `python3` and `python`, and `grm` is also `rm`."""
    plain = name.rstrip("0123456789.")
    others = (name.partition(".")[0], plain) if plain in _VERSIONED else (plain_name(name),)
    return list(dict.fromkeys((name, *others)))


def canonical_words(program: str, words: Sequence[Value]) -> set[Value]:
    synonyms = _synonyms(program)
    return {synonyms.get(word, word) for word in words}


@lru_cache(maxsize=8192)
def _forms(words: tuple[str, ...], program: Program) -> tuple[Reading, ...]:
    """A pattern is read as a command is. A word after an undeclared option is an operand, or in all cases a value."""
    forms = []
    for spelling in (words, [part for word in words for part in _split_option(word)]):
        every = list(islice(readings(program, spelling, len(spelling)), 256))
        forms += [each._replace(flags=_needed(each.flags)) for each in (every[0], every[-1])]
    return tuple(dict.fromkeys(forms))


def _split_option(word: str) -> list[str]:
    """`-tags=x` says what `-tags x` does."""
    return word.split("=", 1) if word[:1] == "-" and word[1:2] != "-" else [word]


def _needed(flags: Sequence[Flag]) -> tuple[Flag, ...]:
    valued = {flag.names for flag in flags if flag.value is not None}
    return tuple(flag for flag in flags if flag.value is not None or flag.names not in valued)


def _form_matches(form: Reading, reading: Reading, name: str, strict: bool) -> Outcome:
    """None if it depends on a word that is not known."""
    outcome = _operands_match(form.operands, reading.operands + reading.spare, _synonyms(name))
    for wanted in form.flags if outcome is not False else ():
        present = _has_flag(wanted, reading, strict)
        if present is False:
            return False
        outcome = outcome and present
    return outcome


def _operands_match(wanted: Sequence[Value], given: Sequence[Value], synonyms: dict[Value, str]) -> Outcome:
    """Whether the given operands start with the wanted ones. An unknown that repeats is any number of them."""
    reached: dict[int, Outcome] = {0: True}
    for word in given:
        if len(wanted) in reached or not reached:
            break
        repeats = isinstance(word, Partial) and word.repeats
        following: dict[int, Outcome] = dict.fromkeys(reached) if repeats else {}
        for index, sure in reached.items():
            while index < len(wanted):
                same = word_matches(synonyms.get(wanted[index], str(wanted[index])), synonyms.get(word, word))
                if same is False:
                    break
                following[index + 1] = None if repeats else sure and same
                index = index + 1 if repeats else len(wanted)
        reached = following
    return reached.get(len(wanted), False)


def _has_flag(wanted: Flag, reading: Reading, strict: bool) -> Outcome:
    outcome: Outcome = False
    for flag in reading.flags:
        if not wanted.names.isdisjoint(flag.names):
            same = _value_matches(wanted.value, flag.value)
            if same:
                outcome = True
            elif same is None:
                outcome = outcome or None
        elif any(f"no-{name}" in flag.names or name.removeprefix("no-") in flag.names for name in wanted.names):
            outcome = False
        elif flag.names == _UNREAD_FLAG or "" in flag.names:
            outcome = outcome or None
    if strict and outcome is False and not all(map(values.prefix, filter(None, reading.operands + reading.spare))):
        return None
    return outcome


def _value_matches(wanted: Value | None, given: Value | None) -> Outcome:
    if wanted is None:
        return given not in _OFF
    return False if given is None else word_matches(str(wanted), given)


def word_matches(wanted: str, given: Value) -> Outcome:
    """A `*` in the pattern's word stands for any text."""
    if "*" not in wanted:
        return values.may_equal(wanted, given)
    first, *middle, last = wanted.split("*")
    if isinstance(given, Partial):
        start, end = given.prefix, given.suffix
        if not any(middle) and start.startswith(first) and end.endswith(last):
            return True
        agrees = (start.startswith(first) or first.startswith(start)) and (end.endswith(last) or last.endswith(end))
        return None if agrees else False
    position = len(first) if given.startswith(first) else -1
    for piece in middle:
        found = given.find(piece, position) if position >= 0 else -1
        position = found + len(piece) if found >= 0 else -1
    return 0 <= position <= len(given) - len(last) and given.endswith(last)


@lru_cache(maxsize=64)
def _synonyms(program: str) -> dict[Value, str]:
    return {name: names.split()[0] for names in _SYNONYMS.get(program, ()) for name in names.split()}
