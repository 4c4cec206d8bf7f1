"""`[[command]]` rules, and a policy's `default`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from commandmod.model import values
from commandmod.model.event import Invocation
from commandmod.model.values import Outcome, Value
from commandmod.programs.declaration import Program
from filemod.model import Forecast
from guardcheck.policy.model import CommandRule, Policy
from guardcheck.rules.expressions import occurs
from guardcheck.rules.findings import Findings
from guardcheck.rules.index import Candidates, index_of
from guardcheck.rules.matching import Command, Matching
from guardcheck.rules.patterns import Pattern
from guardcheck.rules.runners import is_known_to_run, spelled_commands
from guardcheck.verdict import Verdict

_LOOK_BACK = 4  # invocations, to find the one that feeds a pipe past the wrappers around its reader


class CommandJudge:
    """Judges a forecast's invocations by one policy."""

    def __init__(
        self, policy: Policy, line: str, forecast: Forecast, programs: Sequence[Program], strict: bool
    ) -> None:
        self._policy, self._line, self._forecast = policy, line, forecast
        self._how = Matching(programs, strict, forecast.tree.tick)
        self._index = index_of(policy.rules)

    def judge(self, findings: Findings, runners: Sequence[Invocation]) -> None:
        seen = set()
        for position, each in enumerate(self._forecast.invocations):
            if self._policy.default is Verdict.ALLOW and not self._index.of_program(each.bin or ""):
                continue
            if (key := (each.span, each.bin, _arguments(each), each.stdin)) not in seen:
                seen.add(key)
                self._judge_invocation(position, findings)
        for runner in runners:
            self._judge_runner(runner, findings)

    def matched(self) -> Iterator[CommandRule]:
        """The rules that surely match some invocation, `allow` rules included."""
        for position, each in enumerate(self._forecast.invocations):
            candidates = self._index.of_program(each.bin or "")
            command = Command(each.bin or "", _arguments(each), candidates, self._how)
            yield from (
                rule for rule, run in candidates if command.breaks(rule, run) and self._mentions(rule, position)
            )

    def _judge_invocation(self, position: int, findings: Findings) -> None:
        invocation, policy = self._forecast.invocations[position], self._policy
        name, words = invocation.bin or "", _arguments(invocation)
        candidates = self._index.candidates(name, words)
        command = Command(name, words, candidates, self._how) if candidates else None
        broken = self._broken(command, candidates, position) if command else []
        for rule, run, sure in broken:
            if sure:
                findings.broken(rule, invocation.span, f'runs "{run.text}"')
            else:
                findings.doubted(rule, policy, invocation.span, f'may run "{run.text}"')
        if policy.default is not Verdict.ALLOW and not any(sure for _, _, sure in broken):
            listed = [(rule, run) for rule, run in candidates if self._mentions(rule, position)]
            if not (command and command.is_listed(listed)):
                action = f"runs {name or 'a program that is not known'}"
                findings.add("default", policy.default, "No rule of the policy allows it.", invocation.span, action)

    def _broken(
        self, command: Command, candidates: Candidates, position: int
    ) -> list[tuple[CommandRule, Pattern, bool]]:
        """Each rule that may object, with its best matching pattern and whether that match is sure."""
        found: dict[str, tuple[CommandRule, Pattern, bool]] = {}
        for rule, run in candidates:
            if rule.verdict is Verdict.ALLOW or (rule.id in found and found[rule.id][2]):
                continue
            outcome = command.breaks(rule, run)
            if outcome is not False:
                outcome = values.all_succeed((outcome, self._mentions(rule, position)))
            if outcome or (outcome is None and rule.id not in found):
                found[rule.id] = rule, run, bool(outcome)
        return list(found.values())

    def _judge_runner(self, runner: Invocation, findings: Findings) -> None:
        for name, words in spelled_commands(runner, self._index):
            candidates = [each for each in self._index.candidates(name, words) if each[0].verdict is not Verdict.ALLOW]
            command = Command(name, words, candidates, self._how)
            for rule, run in candidates:
                if not command.breaks(rule, run) or is_known_to_run(runner, name, self._forecast):
                    continue
                if rule.mentions is None or occurs(rule.mentions, _text(runner)) is not False:
                    detail = f"What {runner.bin} does with these words is not known."
                    findings.doubted(rule, self._policy, runner.span, f'may run "{run.text}"', detail)

    def _mentions(self, rule: CommandRule, position: int) -> Outcome:
        """Looks at the command's words and heredoc, and at those of a command that is piped into it."""
        if rule.mentions is None:
            return True
        own = self._forecast.invocations[position]
        earlier = reversed(self._forecast.invocations[max(0, position - _LOOK_BACK) : position])
        feeder = next((each for each in earlier if each.span[1] <= own.span[0]), None)
        piped = feeder is not None and "|" in self._line[feeder.span[1] : own.span[0]].replace("||", "")
        return occurs(rule.mentions, f"{_text(feeder)}\n{_text(own)}" if feeder and piped else _text(own))


def _arguments(invocation: Invocation) -> tuple[Value, ...]:
    return (invocation.words or invocation.argv)[1:]


def _text(invocation: Invocation) -> str:
    return " ".join(map(values.show, _arguments(invocation))) + "\n" + (invocation.stdin or "")
