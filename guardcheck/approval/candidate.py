"""The call that is up for approval, and the part of it that the user's own `approve` rules cover."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from commandmod.model import values
from commandmod.model.causes import Run
from commandmod.model.event import Invocation
from commandmod.model.paths import within
from commandmod.model.values import Value
from commandmod.shell.steering import is_harmless
from guardcheck.approval import zones
from guardcheck.approval.zones import Zone
from guardcheck.policy.keys import command_words
from guardcheck.policy.model import Policy
from guardcheck.rules.commands.invocations import CommandJudge
from guardcheck.rules.commands.rule import CommandRule
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.patterns import has_other_targets

_PLAIN_WORD = re.compile(r"[A-Za-z.][\w:./-]*")
_SWITCH = re.compile(r"-[A-Za-z]\d*|--[a-z-]+")


class Candidate:
    def __init__(self, judgement: Judgement, rules: Sequence[tuple[CommandRule, Policy]]) -> None:
        self.forecast, self.tree, self.book = judgement.forecast, judgement.tree, judgement.book
        self.places = judgement.book.places
        self.approved_runs = {
            each.run: rule.id
            for rule, policy in rules
            for each in self.forecast.invocations
            if _is_as_meant(each, rule)
            and (rule.cwd or self._starts_below_root(each.run))
            and CommandJudge(judgement, policy).surely_matches(rule, each)
        }

    def zone(self, location: Value) -> Zone:
        return zones.zone_of(location, self.places)

    def is_below_root(self, path: Value) -> bool:
        """For a path that is partly unknown."""
        return self.zone(posixpath.dirname(values.prefix(path))) is Zone.PROJECT

    def directories(self, run: Run) -> list[Value]:
        """Each that the run, or one that is listed as it, may start in."""
        starts = (each.circumstances() for each in (run, *run.alike))
        return [folder for start in starts for folder in (start.directories if start else (self.forecast.cwd,))]

    def starts_in_project(self, run: Run) -> bool:
        return all(self.zone(folder) is Zone.PROJECT for folder in self.directories(run))

    def invocation(self, run: Run) -> Invocation | None:
        """Its own, or else that of the nearest run around it. None for the shell itself, and for a file tool."""
        invocations = self.forecast.invocations
        return invocations[run.index] if invocations and run.index is not None else None

    def pattern_for(self, run: Run, least: int = 2) -> str:
        """For a rule that would cover the run: its program and subcommands. Empty if that would be far too wide.

        `least` is how many words it takes to say what the run does, unless the program stands alone.
        """
        invocation = self.invocation(run)
        while invocation and invocation.source and invocation.parent is not None:
            invocation = self.forecast.invocations[invocation.parent]
        if invocation is None or invocation.gaps or invocation.stdin:
            return ""
        words = list(takewhile(_PLAIN_WORD.fullmatch, invocation.argv[: max(3, least)]))
        return " ".join(words) if len(words) >= least or len(invocation.argv) == 1 else ""

    def covers(self, run: Run) -> bool:
        """Whether a rule approves the run, or the command whose script or recipe it comes from.

        A command that the line itself hands to an approved one, as to `xargs` or `timeout`, is not covered.
        """
        return bool(self.approved_runs) and (run.listed_as in self.approved_runs or self._is_inside_approved(run))

    def covers_effects(self, run: Run) -> bool:
        """A redirection is put down to its command, so with one the command's effects stand by themselves."""
        if not self.covers(run):
            return False
        flows = self.forecast.flows
        return self._is_inside_approved(run) or not (flows and run in flows.redirected)

    def _starts_below_root(self, run: Run) -> bool:
        """In a temporary folder, the script or recipe of that name may be one that an approved call wrote."""
        return all(isinstance(each, str) and within(each, self.places.root) for each in self.directories(run))

    def _is_inside_approved(self, run: Run) -> bool:
        own, outer = self.invocation(run), run.starter
        while own and outer:
            if outer in self.approved_runs and (starter := self.invocation(outer)) and starter.source != own.source:
                return not self._is_rewritten(outer)
            outer = outer.starter
        return False

    def _is_rewritten(self, approved: Run) -> bool:
        """Whether the rest of the line changes a file, which may be the script or recipe that the user had in mind."""
        inside = set(approved.tree())
        return any(step.cause.run not in inside for step in self.forecast.steps)


def _is_as_meant(invocation: Invocation, rule: CommandRule) -> bool:
    """A rule on `deploy` is not about `LD_PRELOAD=x deploy`, although a prohibition would be."""
    start, allowed = invocation.run.circumstances(), {name for name, _ in rule.env}
    keeps_path = not start or "PATH" in allowed or tuple(start.values_of("PATH", "/bin")) == ("/bin",)
    return (
        keeps_path
        and any(_starts_alike(invocation.words, command_words(each)) for each in rule.run)
        and not has_other_targets(invocation, rule.run)
        and all(is_harmless(name) or name in allowed for name in invocation.env)
    )


def _starts_alike(words: Sequence[Value], pattern: Sequence[str]) -> bool:
    """`./deploy` is not `deploy`. A value before the subcommand, as in `git -c … push`, chooses what runs or where."""
    if not (words and isinstance(words[0], str)) or ("/" in words[0]) != ("/" in pattern[0]):
        return False
    if not fnmatchcase(posixpath.normpath(words[0]), posixpath.normpath(pattern[0])):
        return False
    subcommand = next((word for word in words[1:] if not _SWITCH.fullmatch(values.show(word))), "")
    has_options = len(words) > 1 and values.prefix(words[1]).startswith("-")
    return not has_options or len(pattern) == 1 or pattern[1] in (words[1], subcommand)
