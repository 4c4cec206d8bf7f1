"""`[[command]]` rules, and a policy's `default`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeAlias

from commandmod import values
from commandmod.model import Invocation, UnknownKind
from commandmod.programs import catalog
from commandmod.programs.declaration import Program
from commandmod.values import Outcome, Value
from filemod.model import Forecast
from guardcheck.policy.model import CommandRule, Policy, Rule
from guardcheck.report import Verdict
from guardcheck.rules.expressions import occurs
from guardcheck.rules.findings import Findings
from guardcheck.rules.patterns import Pattern, canonical_words, matches, pattern, word_matches
from guardcheck.rules.readings import UNDECLARED, Reading, readings

_MOST_READINGS = 512
_MOST_SPELLED = 32  # places among an opaque program's words where a guarded command may start
_LONGEST_NAME = 256
_MANUALS = ("man", "info", "tldr")  # their words name a command to read about
_VERSIONED = ("python", "pip", "perl")


Candidates: TypeAlias = Sequence[tuple[CommandRule, Pattern]]


class _Index:
    """A policy's rules by program, so that most commands cost one look-up."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._named: dict[str, list[tuple[CommandRule, Pattern]]] = {}
        self._wild: list[tuple[CommandRule, Pattern]] = []
        for rule in (rule for rule in rules if isinstance(rule, CommandRule)):
            for each in map(pattern, rule.run):
                (self._wild if "*" in each.program else self._named.setdefault(each.program, [])).append((rule, each))
        self.of_program = lru_cache(maxsize=1024)(self._of_program)

    def _of_program(self, name: str) -> Candidates:
        named = [item for each in _names(name) for item in self._named.get(each, ())]
        return [*named, *(item for item in self._wild if name and word_matches(item[1].program, name))]

    def candidates(self, name: str, words: Sequence[Value]) -> Candidates:
        """The patterns that a glance at the words can't rule out."""
        found = self.of_program(name)
        if not found or not all(isinstance(word, str) for word in words):
            return found
        present = canonical_words(name, words)
        return [item for item in found if item[1].needed is None or item[1].needed in present]


_index = lru_cache(maxsize=64)(_Index)


def _names(name: str) -> list[str]:
    """`python3.12` is also `python3` and `python`."""
    plain = name.rstrip("0123456789.")
    return list(dict.fromkeys((name, name.partition(".")[0], plain))) if plain in _VERSIONED else [name]


class _Command:
    """A program and its words, read once for all the rules that name it."""

    __slots__ = ("complete", "name", "program", "readings", "strict", "tick")

    def __init__(
        self, name: str, words: Sequence[Value], program: Program, depth: int, strict: bool, tick: Callable[[], None]
    ) -> None:
        self.name, self.program, self.strict, self.tick = name, program, strict, tick
        self.readings: list[Reading] = []
        for reading in islice(readings(program, words, depth), _MOST_READINGS + 1):
            self.readings.append(reading)
            tick()
        self.complete = len(self.readings) <= _MOST_READINGS

    def breaks(self, rule: CommandRule, run: Pattern) -> Outcome:
        """Whether the pattern matches in some reading that nothing exempts."""
        outcome: Outcome = False if self.complete else None
        for reading in self.readings:
            matched = self._matches(run, reading)
            if matched is not False and not self._exempt(rule, reading):
                if matched:
                    return True
                outcome = None
        return outcome

    def is_listed(self, candidates: Candidates) -> bool:
        """Whether some rule surely matches, however the words are read. A reading with no operand left does nothing."""
        considered = [reading for reading in self.readings if reading.operands] or self.readings
        return self.complete and all(
            any(self._matches(run, reading) and not self._exempt(rule, reading) for rule, run in candidates)
            for reading in considered
        )

    def _exempt(self, rule: CommandRule, reading: Reading) -> bool:
        names = _names(self.name)
        exemptions = (each for each in map(pattern, rule.unless) if any(word_matches(each.program, n) for n in names))
        return any(self._matches(each, reading) for each in exemptions)

    def _matches(self, wanted: Pattern, reading: Reading) -> Outcome:
        self.tick()
        outcomes = [matches(form, reading, self.name, self.strict) for form in wanted.forms(self.program)]
        return True if True in outcomes else None if None in outcomes else False


class CommandJudge:
    """Judges a forecast's invocations by one policy."""

    def __init__(
        self, policy: Policy, line: str, forecast: Forecast, programs: Sequence[Program], strict: bool
    ) -> None:
        self._policy, self._line, self._forecast, self._programs, self._strict = (
            policy,
            line,
            forecast,
            programs,
            strict,
        )
        self._index = _index(policy.rules)

    def judge(self, findings: Findings) -> None:
        seen = set()
        for position, invocation in enumerate(self._forecast.invocations):
            words = invocation.words or invocation.argv
            if self._policy.default is Verdict.ALLOW and not self._index.of_program(invocation.bin or ""):
                continue
            if (invocation.span, words) not in seen:
                seen.add((invocation.span, words))
                self._judge_invocation(position, words, findings)
        opaque = (each.invocation for each in self._forecast.unknowns if each.kind is UnknownKind.OPAQUE)
        remote = (each for each in self._forecast.invocations if each.bin == "ssh")
        for runner in (*opaque, *remote):
            if runner and runner.bin not in _MANUALS:
                self._judge_spelled(runner, findings)

    def matched(self) -> Iterator[CommandRule]:
        """The rules that surely match some invocation, `allow` rules included."""
        for position, each in enumerate(self._forecast.invocations):
            if candidates := self._index.of_program(each.bin or ""):
                command = self._read(each.bin or "", (each.words or each.argv)[1:], candidates)
                yield from (r for r, run in candidates if command.breaks(r, run) and self._mentions(r, position))

    def _judge_invocation(self, position: int, words: Sequence[Value], findings: Findings) -> None:
        invocation, policy = self._forecast.invocations[position], self._policy
        name = invocation.bin or ""
        candidates = self._index.candidates(name, words[1:])
        command = self._read(name, words[1:], candidates) if candidates else None
        broken: dict[str, tuple[CommandRule, Pattern, Outcome]] = {}
        for rule, run in candidates:
            if command and rule.verdict is not Verdict.ALLOW and not (rule.id in broken and broken[rule.id][2]):
                outcome = command.breaks(rule, run)
                outcome = outcome is not False and values.all_succeed((outcome, self._mentions(rule, position)))
                if outcome or (outcome is None and rule.id not in broken):
                    broken[rule.id] = rule, run, outcome
        for rule, run, sure in broken.values():
            if sure:
                findings.broken(rule, invocation.span, f'runs "{run.text}"')
            else:
                findings.doubted(rule, policy, invocation.span, f'may run "{run.text}"')
        if policy.default is not Verdict.ALLOW and not any(sure for _, _, sure in broken.values()):
            listed = [each for each in candidates if self._mentions(each[0], position)]
            if not (command and command.is_listed(listed)):
                action = f"runs {name or 'a program that is not known'}"
                findings.add("default", policy.default, "No rule of the policy allows it.", invocation.span, action)

    def _judge_spelled(self, invocation: Invocation, findings: Findings) -> None:
        """An opaque program may run the command that its words spell, as in `some-runner run npm publish`."""
        for words in islice(self._spelled((invocation.words or invocation.argv)[1:]), _MOST_SPELLED):
            name = _program_name(str(words[0]))
            candidates = [each for each in self._index.candidates(name, words) if each[0].verdict is not Verdict.ALLOW]
            command = self._read(name, words[1:], candidates)
            for rule, run in candidates:
                said = not rule.mentions or occurs(rule.mentions, _text(invocation)) is not False
                if command.breaks(rule, run) and said and not self._is_seen(name, invocation):
                    detail = f"What {invocation.bin} does with these words is not known."
                    findings.doubted(rule, self._policy, invocation.span, f'may run "{run.text}"', detail)

    def _spelled(self, words: Sequence[Value]) -> Iterator[Sequence[Value]]:
        for index, word in enumerate(words):
            if not isinstance(word, str):
                continue
            if " " not in word:
                if self._is_guarded(word):
                    yield words[index:]
            elif "\n" not in word:  # one line of shell, as `ssh host 'cd app && npm publish'` has
                text = word.partition("=")[2] if word.startswith("--") else word
                for piece in text.replace("&&", ";").replace("|", ";").split(";"):
                    parts = piece.removeprefix(" ").removeprefix("sudo ").split()
                    if parts and self._is_guarded(parts[0]):
                        yield [part.strip("'\"") for part in parts]

    def _is_guarded(self, word: str) -> bool:
        """A relative path such as `src/npm` is more likely a file to work on than a program to run."""
        if ("/" in word and "bin/" not in word) or len(word) > _LONGEST_NAME:
            return False
        return any(run.program != "*" for _, run in self._index.of_program(_program_name(word)))

    def _is_seen(self, name: str, runner: Invocation) -> bool:
        """Whether the runner is known to run that program, which is then judged for itself."""
        start, end = runner.span
        inner = (each for each in self._forecast.invocations if start <= each.span[0] and each.span[1] <= end)
        return any(each.bin == name and each is not runner and each.bin != runner.bin for each in inner)

    def _read(self, name: str, words: Sequence[Value], candidates: Candidates) -> _Command:
        own = next((each for each in self._programs if name in each.name.split()), None)
        program = own or catalog.find(name) or UNDECLARED
        exemptions = (
            pattern(text) for rule in {each[0].id: each[0] for each in candidates}.values() for text in rule.unless
        )
        patterns = (*(run for _, run in candidates), *exemptions)
        depth = max((sum(word[:1] != "-" for word in each.words) for each in patterns), default=0)
        if name == "cargo" and words and values.prefix(words[0]).startswith("+"):  # a toolchain, not a subcommand
            words = words[1:]
        return _Command(name, words, program, depth, self._strict, self._forecast.tree.tick)

    def _mentions(self, rule: CommandRule, position: int) -> Outcome:
        """Looks at the command's words and heredoc, and at those of a command that is piped into it."""
        if rule.mentions is None:
            return True
        invocations = self._forecast.invocations
        own = invocations[position]
        earlier = (
            each for each in reversed(invocations[max(0, position - 4) : position]) if each.span[1] <= own.span[0]
        )
        feeder = next(earlier, None)
        piped = feeder is not None and "|" in self._line[feeder.span[1] : own.span[0]].replace("||", "")
        return occurs(rule.mentions, f"{_text(feeder)}\n{_text(own)}" if feeder and piped else _text(own))


def _program_name(word: str) -> str:
    """Without its folder, and without the version that a package runner takes."""
    return word.rpartition("/")[2].partition("@")[0]


def _text(invocation: Invocation) -> str:
    return " ".join(map(values.show, (invocation.words or invocation.argv)[1:])) + "\n" + (invocation.stdin or "")
