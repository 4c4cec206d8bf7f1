"""The keys of a `[[command]]` rule, and its wording."""

from __future__ import annotations

from guardcheck.messages.text import some_of
from guardcheck.policy import keys
from guardcheck.policy.model import Rule
from guardcheck.policy.toml import list_of, one_of
from guardcheck.verdict import Verdict

APPROVE = "approve"  # as a rule's verdict: `allow`, and in the user's own policy more

KEYS = {
    "verdict": one_of(*(each.value for each in Verdict), APPROVE),
    "run": list_of(keys.command_pattern, filled=True),
    "unless": list_of(keys.command_pattern),
    "mentions": keys.expression,
    "unless_mentions": keys.expression,
}


class CommandRule(Rule):
    array, keys, required = "command", KEYS, ("run",)

    run: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    mentions: str | None = None
    unless_mentions: str | None = None

    def __init__(self, id: str, verdict: str, source: str, message: str = "", **values: object) -> None:
        if verdict == APPROVE:
            verdict, values = Verdict.ALLOW, {**values, "approves": True}
        super().__init__(id, Verdict(verdict), source, message, **values)

    def deed(self, most: int) -> str:
        unless = f" (except {some_of(self.unless, most)})" if self.unless else ""
        mentions = f" with words or input that match '{self.mentions}'" if self.mentions else ""
        mentions += f" without words or input that match '{self.unless_mentions}'" if self.unless_mentions else ""
        return f"run {some_of(self.run, most)}{mentions}{unless}"
