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


class CommandJudge:
    """Judges a forecast's invocations by one policy."""

    def __init__(self, policy: Policy, forecast: Forecast, programs: Sequence[Program], strict: bool) -> None:
        self._policy, self._forecast = policy, forecast
        self._how = Matching(programs, strict, forecast.tree.tick)
        self._index = index_of(policy.rules)

    def judge(self, findings: Findings, runners: Sequence[Invocation]) -> None:
        seen = set()
        for each in self._forecast.invocations:
            if self._policy.default is Verdict.ALLOW and not self._index.of_program(each.bin or ""):
                continue
            if (key := (each.span, each.bin, _arguments(each), each.machine, each.input)) not in seen:
                seen.add(key)
                self._judge_invocation(each, findings)
        for runner in runners:
            self._judge_runner(runner, findings)

    def matched(self) -> Iterator[CommandRule]:
        """The rules that surely match some invocation, `allow` rules included."""
        for each in self._forecast.invocations:
            candidates = self._index.of_program(each.bin or "")
            command = Command(each.bin or "", _arguments(each), candidates, self._how)
            yield from (rule for rule, run in candidates if command.breaks(rule, run) and self._mentions(rule, each))

    def _judge_invocation(self, invocation: Invocation, findings: Findings) -> None:
        policy = self._policy
        name, words = invocation.bin or "", _arguments(invocation)
        candidates = self._index.candidates(name, words)
        command = Command(name, words, candidates, self._how) if candidates else None
        broken = self._broken(command, candidates, invocation) if command else []
        for rule, run, sure in broken:
            if sure and invocation.machine is None:
                findings.broken(rule, invocation.span, f'runs "{run.text}"')
            else:  # a rule may be meant for this machine alone
                detail = f"It runs on {invocation.machine}." if sure else ""
                findings.doubted(rule, policy, invocation.span, f'may run "{run.text}"', detail)
        if (
            policy.default is not Verdict.ALLOW
            and invocation.machine is None
            and not any(sure for _, _, sure in broken)
        ):
            listed = [(rule, run) for rule, run in candidates if self._mentions(rule, invocation)]
            if not (command and command.is_listed(listed)):
                action = f"runs {name or 'a program that is not known'}"
                findings.add("default", policy.default, "No rule of the policy allows it.", invocation.span, action)

    def _broken(
        self, command: Command, candidates: Candidates, invocation: Invocation
    ) -> list[tuple[CommandRule, Pattern, bool]]:
        """Each rule that may object, with its best matching pattern and whether that match is sure."""
        found: dict[str, tuple[CommandRule, Pattern, bool]] = {}
        for rule, run in candidates:
            if rule.verdict is Verdict.ALLOW or (rule.id in found and found[rule.id][2]):
                continue
            outcome = command.breaks(rule, run)
            if outcome is not False:
                outcome = values.all_succeed((outcome, self._mentions(rule, invocation)))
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

    def _mentions(self, rule: CommandRule, invocation: Invocation) -> Outcome:
        """Looks at the command's words, at its input, and at the words of the commands that are piped into it."""
        if rule.mentions is None:
            return True
        fed = [values.show(invocation.input.text())] if invocation.input else []
        texts = [*map(_text, self._forecast.producers([invocation.run])), *fed]
        return values.any_succeeds(occurs(rule.mentions, text) for text in texts)


def _arguments(invocation: Invocation) -> tuple[Value, ...]:
    return (invocation.words or invocation.argv)[1:]


def _text(invocation: Invocation) -> str:
    return " ".join(map(values.show, _arguments(invocation))) + "\n" + (invocation.stdin or "")
