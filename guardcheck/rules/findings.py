"""Gathers objections, so that each rule has one finding for each thing that a part of the line does."""

from __future__ import annotations

from commandmod.model.event import Span
from guardcheck.policy.model import CommandRule, Policy, Rule
from guardcheck.report import Finding
from guardcheck.verdict import Verdict, mildest

_NO_ADVICE = {
    Verdict.ASK: "The policy leaves this to the user.",
    Verdict.DENY: "The policy does not allow this.",
}
_SPELL_OUT = "Spell out the {}, so that this can be ruled out."


class Findings:
    __slots__ = ("_paths",)

    def __init__(self) -> None:
        self._paths: dict[tuple[str, Verdict, str, Span, str], dict[str, bool]] = {}

    def add(self, rule: str, verdict: Verdict, message: str, span: Span, action: str = "") -> dict[str, bool]:
        """Gives the finding's paths, each with whether it is a directory, for the caller to add to."""
        return self._paths.setdefault((rule, verdict, message, span, action), {})

    def broken(self, rule: Rule, span: Span, action: str, detail: str = "") -> dict[str, bool]:
        advice = rule.message or ("" if detail else _NO_ADVICE[rule.verdict])
        return self.add(rule.id, rule.verdict, f"{detail} {advice}".strip(), span, action)

    def doubted(self, rule: Rule, policy: Policy, span: Span, action: str, detail: str = "") -> dict[str, bool]:
        """The rule may be broken, but too little is known to tell."""
        detail = detail or _SPELL_OUT.format("command" if isinstance(rule, CommandRule) else "paths")
        verdict = mildest(policy.on_unknown, rule.verdict)
        return self.add(rule.id, verdict, f"{detail} {rule.message}".strip(), span, action)

    def denied_spans(self, least: int) -> set[Span]:
        """The parts of the line that a rule denies for at least so many paths."""
        found = self._paths.items()
        return {span for (_, verdict, _, span, _), paths in found if verdict is Verdict.DENY and len(paths) >= least}

    def collected(self) -> list[Finding]:
        """A directory is named only where no file in its finding says more."""
        found = []
        for (rule, verdict, message, span, action), paths in self._paths.items():
            files = [path for path, is_directory in paths.items() if not is_directory]
            found.append(Finding(rule, verdict, message, tuple(files or paths), span, action=action))
        return found
