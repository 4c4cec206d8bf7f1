"""`[[command]]` rules, and a policy's `default`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from commandmod.model import values
from commandmod.model.event import Invocation
from commandmod.model.values import Outcome, Value
from guardcheck.messages.findings import Deed, Objection, Why
from guardcheck.policy.model import Policy, Rule
from guardcheck.rules.commands.rule import CommandRule
from guardcheck.rules.commands.runners import is_known_to_run, possible_runners, spelled_commands
from guardcheck.rules.expressions import occurs, searched_text
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.patterns import Command, Matching, Pattern, canonical_words, pattern, program_names, word_matches
from guardcheck.rules.unknowns import is_described
from guardcheck.verdict import STOPPING, Verdict

Candidates: TypeAlias = Sequence[tuple[CommandRule, Pattern]]


class CommandIndex:
    """A policy's rules by program, so that most commands cost one look-up."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._named: dict[str, list[tuple[CommandRule, Pattern]]] = {}
        self._wild: list[tuple[CommandRule, Pattern]] = []
        for rule in (rule for rule in rules if isinstance(rule, CommandRule)):
            for each in map(pattern, rule.run):
                (self._wild if "*" in each.program else self._named.setdefault(each.program, [])).append((rule, each))
        self.has_confined = any(rule.is_confined for rule in rules)
        self.of_program = lru_cache(maxsize=1024)(self._of_program)

    def _of_program(self, name: str) -> Candidates:
        named = [item for each in program_names(name) for item in self._named.get(each, ())]
        return [*named, *(item for item in self._wild if name and word_matches(item[1].program, name))]

    def names(self, name: str) -> bool:
        """Whether a pattern is about this program in particular."""
        return any(run.program != "*" for _, run in self.of_program(name))

    def candidates(self, name: str, words: Sequence[Value]) -> Candidates:
        """The patterns that a glance at the words can't rule out."""
        found = self.of_program(name)
        if not found or not all(isinstance(word, str) for word in words):
            return found
        present = canonical_words(name, words)
        return [item for item in found if item[1].needed is None or item[1].needed in present]


index_of = lru_cache(maxsize=64)(CommandIndex)


def judge_commands(judgement: Judgement) -> None:
    names, runners = {each.bin or "" for each in judgement.forecast.invocations}, possible_runners(judgement.forecast)
    for policy in judgement.book.policies:
        if runners or policy.default is not Verdict.ALLOW or any(map(index_of(policy.rules).of_program, names)):
            CommandJudge(judgement, policy).judge(runners)


class CommandJudge:
    """Judges a forecast's invocations by one policy."""

    def __init__(self, judgement: Judgement, policy: Policy) -> None:
        self._judgement, self._policy, self._forecast = judgement, policy, judgement.forecast
        self._how = Matching(judgement.programs, judgement.book.strict, judgement.tree.tick, policy.programs)
        self._index = index_of(policy.rules)

    def judge(self, runners: Sequence[Invocation]) -> None:
        seen = set()
        for each in self._forecast.invocations:
            if self._policy.default is Verdict.ALLOW and not self._index.of_program(each.bin or ""):
                continue
            key = (each.span, each.bin, _arguments(each), each.machine, each.input, *each.run.inputs)
            if key not in seen or self._index.has_confined:
                seen.add(key)
                self._judge_invocation(each)
        for runner in runners:
            if not is_described(runner, self._policy):
                self._judge_runner(runner)

    def matched(self) -> Iterator[CommandRule]:
        """The rules that surely match some invocation, `allow` rules included."""
        for each in self._forecast.invocations:
            candidates = [item for item in self._index.of_program(each.bin or "") if self._applies(item[0], each)]
            command = self._command(each.bin or "", _arguments(each), candidates)
            yield from (
                rule for rule, run in candidates if command.breaks(run, rule.unless) and self._mentions(rule, each)
            )

    def surely_matches(self, rule: CommandRule, invocation: Invocation) -> bool:
        candidates = [item for item in self._index.of_program(invocation.bin or "") if item[0] is rule]
        if not (candidates and self._applies(rule, invocation) and self._mentions(rule, invocation)):
            return False
        command = self._command(invocation.bin or "", _arguments(invocation), candidates)
        return command.is_listed([(run, rule.unless) for _, run in candidates])

    def _applies(self, rule: CommandRule, invocation: Invocation) -> Outcome:
        return not rule.is_confined or self._judgement.scope.applies(rule, self._policy, invocation)

    def _command(self, name: str, words: Sequence[Value], candidates: Candidates) -> Command:
        exemptions = (pattern(text) for rule in {rule for rule, _ in candidates} for text in rule.unless)
        return Command(name, words, (*(run for _, run in candidates), *exemptions), self._how)

    def _judge_invocation(self, invocation: Invocation) -> None:
        policy, name, words = self._policy, invocation.bin or "", _arguments(invocation)
        found = self._index.candidates(name, words)
        candidates = [item for item in found if self._applies(item[0], invocation) is not False]
        command = self._command(name, words, candidates) if candidates else None
        broken = self._broken(command, candidates, invocation) if command else []
        broken += self._broken_in_effect(invocation, {rule for rule, _, sure in broken if sure})
        for rule, run, sure in broken:
            self._object(rule, run, invocation, sure=sure)
        if policy.default is Verdict.ALLOW or invocation.machine:
            return
        if not any(sure and rule.verdict in STOPPING and self._applies(rule, invocation) for rule, _, sure in broken):
            self._judge_by_default(invocation, command, candidates)

    def _judge_by_default(self, invocation: Invocation, command: Command | None, candidates: Candidates) -> None:
        policy, name = self._policy, invocation.bin
        if invocation.run.finder("recipe") or invocation.run.finder("guess"):  # to list `make test` is to allow it
            return
        listing = (item for item in candidates if item[0].verdict is not Verdict.WARN)
        allowed = [
            (run, rule.unless)
            for rule, run in listing
            if self._applies(rule, invocation) and self._mentions(rule, invocation)
        ]
        if not (command and command.is_listed(allowed)):
            deed = Deed("run", name or "a program that is not known")
            self._judgement.objections[
                Objection("default", policy.default, invocation.span, deed, (Why.NOT_LISTED,))
            ] = {}

    def _broken_in_effect(self, run: Invocation, settled: set[CommandRule]) -> list[tuple[CommandRule, Pattern, bool]]:
        """The rules that it would break had it named its targets: a bare `git push` may be `git push origin main`."""
        name, found = run.bin or "", []
        for words in dict.fromkeys(
            each.words for each in self._forecast.actions if each.words and each.cause.run is run.run
        ):
            candidates = [each for each in self._index.candidates(name, words) if each[0] not in settled]
            found += self._broken(self._command(name, words, candidates), candidates, run) if candidates else []
        return found

    def _object(self, rule: CommandRule, run: Pattern, invocation: Invocation, *, sure: bool) -> None:
        if (runner := invocation.run.finder("guess")) and runner.index is not None:
            why = (Why.OPAQUE_WORDS, self._forecast.invocations[runner.index].bin)
            self._judgement.doubted(rule, self._policy, invocation, Deed("run", f'"{run.text}"', certain=False), why)
        elif sure and invocation.machine is None:  # a rule may be meant for this machine alone
            self._judgement.broken(rule, invocation, Deed("run", f'"{run.text}"'))
        else:
            reason = (Why.ELSEWHERE, invocation.machine) if sure else (Why.UNKNOWN_PART, "command")
            self._judgement.doubted(rule, self._policy, invocation, Deed("run", f'"{run.text}"', certain=False), reason)

    def _broken(
        self, command: Command, candidates: Candidates, invocation: Invocation
    ) -> list[tuple[CommandRule, Pattern, bool]]:
        """Each rule that may object, with its best matching pattern and whether that match is sure."""
        found: dict[str, tuple[CommandRule, Pattern, bool]] = {}
        for rule, run in candidates:
            if rule.verdict is Verdict.ALLOW or (rule.id in found and found[rule.id][2]):
                continue
            outcome = command.breaks(run, rule.unless)
            if outcome is not False:
                outcome = values.all_succeed((outcome, self._mentions(rule, invocation)))
            if outcome or (outcome is None and rule.id not in found):
                found[rule.id] = rule, run, bool(outcome)
        return list(found.values())

    def _judge_runner(self, runner: Invocation) -> None:
        for name, words, in_text in spelled_commands(runner, self._index.names):
            candidates = [each for each in self._index.candidates(name, words) if each[0].verdict is not Verdict.ALLOW]
            command = self._command(name, words, candidates)
            for rule, run in candidates:
                if (in_text and not run.words) or not command.breaks(run, rule.unless):
                    continue
                mentioned = rule.mentions is None or occurs(rule.mentions, _text(runner)) is not False
                exempt = rule.unless_mentions is not None and occurs(rule.unless_mentions, _text(runner))
                if mentioned and not exempt and not is_known_to_run(runner, name, self._forecast):
                    deed = Deed("run", f'"{run.text}"', certain=False)
                    self._judgement.doubted(rule, self._policy, runner, deed, (Why.OPAQUE_WORDS, runner.bin))

    def _mentions(self, rule: CommandRule, invocation: Invocation) -> Outcome:
        """Looks at the command's words, input and files, and at the words of the commands that are piped into it."""
        wanted = rule.mentions is None or self._has_text(rule.mentions, invocation)
        if rule.unless_mentions is None or wanted is False:
            return wanted
        exempt = self._has_text(rule.unless_mentions, invocation)
        if exempt is False and all(isinstance(each, str) for each in (*_arguments(invocation), *_fed(invocation))):
            return wanted
        return False if exempt else None

    def _has_text(self, expression: str, invocation: Invocation) -> Outcome:
        fed = [searched_text(values.encode(values.show(text)), expression) for text in _fed(invocation)]
        texts = [*map(_text, self._forecast.producers([invocation.run])), *fed]
        return values.any_succeeds(occurs(expression, text) for text in texts)


def _arguments(invocation: Invocation) -> tuple[Value, ...]:
    return (invocation.words or invocation.argv)[1:]


def _fed(invocation: Invocation) -> Iterator[Value]:
    return (each.text() for each in (invocation.input, *invocation.run.inputs) if each)


def _text(invocation: Invocation) -> str:
    return " ".join(map(values.show, _arguments(invocation))) + "\n" + (invocation.stdin or "")
