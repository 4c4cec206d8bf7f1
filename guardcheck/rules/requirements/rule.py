"""The keys of a `[[require]]` rule, and its wording."""

from __future__ import annotations

from guardcheck.messages.text import one_of_these, some_of
from guardcheck.policy import keys
from guardcheck.policy.model import Rule
from guardcheck.policy.toml import Check, Table, list_of
from guardcheck.verdict import Verdict

STOP, EDIT = "stop", "edit"
_DEMANDS = ("run", "changed", "read")


def _one_or_more(each: Check) -> Check:
    return lambda value: list_of(each, filled=True)([value] if isinstance(value, str) else value)


KEYS = {
    **dict.fromkeys(("when_changed", "changed", "read"), _one_or_more(keys.path_pattern)),
    **dict.fromkeys(("run", "before"), _one_or_more(keys.command_pattern)),
}


class RequireRule(Rule):
    array, keys, implied_verdict = "require", KEYS, Verdict.DENY

    when_changed: tuple[str, ...] = ()  # none: any file below the policy
    run: tuple[str, ...] = ()  # any one will do
    changed: tuple[str, ...] = ()  # any one will do
    read: tuple[str, ...] = ()  # each of them
    before: tuple[str, ...] = (STOP,)

    @property
    def commands(self) -> tuple[str, ...]:
        """The patterns of the commands that it holds back."""
        return tuple(each for each in self.before if each not in (STOP, EDIT))

    def check(self, table: Table) -> None:
        given = [key for key in _DEMANDS if getattr(self, key)]
        if not given:
            raise table.error("it requires nothing. Add one of run, changed or read.")
        if given[1:]:
            raise table.error(f"{' and '.join(given)} each need a rule of their own.", given[1])
        for key in ("when_changed", "changed"):
            if getattr(self, key) and all(each.startswith("!") for each in getattr(self, key)):
                raise table.error("every pattern starts with !, so no file matches. Add one that includes files.", key)
        if any(each.startswith("!") for each in self.read):
            raise table.error("read lists the files to read, so none can start with !.", "read")
        if both := next((each for each in self.run if each in self.commands), None):
            raise table.error(f'"{both}" is in both run and before, so it could never be run.', "before")

    def deed(self, most: int) -> str:
        files = _files(self.when_changed, most) if self.when_changed else "any file"
        held = ["end your turn"] * (STOP in self.before) + [f"run {some_of(self.commands, most)}"] * bool(self.commands)
        after = f" after a change to {files}" if self.when_changed or not self.read else ""
        moments = [one_of_these(held) + after] if held else []
        if EDIT in self.before:
            moments.append(f"go on to another file after a change to {files}" if self.run else f"change {files}")
        return f"{', or '.join(moments)} unless {self._demand(most)}"

    def _demand(self, most: int) -> str:
        if self.run:
            return f"{one_of_these([f'`{each}`' for each in self.run[:most]])} has succeeded since"
        if self.changed:
            return f"you have changed {_files(self.changed, most, ' or ')} too"
        return f"you have read {some_of(self.read, most)}"


def _files(patterns: tuple[str, ...], most: int, joint: str = ", ") -> str:
    included = some_of([each for each in patterns if not each.startswith("!")], most).replace(", ", joint)
    exempt = [each[1:] for each in patterns if each.startswith("!")]
    return f"{included} (except {some_of(exempt, most)})" if exempt else included
