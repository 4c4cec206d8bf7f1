"""The keys of a `[[command]]` rule, and its wording."""

from __future__ import annotations

from guardcheck.messages.text import some_of
from guardcheck.policy import keys
from guardcheck.policy.model import Rule
from guardcheck.policy.toml import list_of

KEYS = {
    "run": list_of(keys.command_pattern, filled=True),
    "unless": list_of(keys.command_pattern),
    "mentions": keys.expression,
}


class CommandRule(Rule):
    array, keys, required = "command", KEYS, ("run",)

    run: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    mentions: str | None = None

    def deed(self, most: int) -> str:
        unless = f" (except {some_of(self.unless, most)})" if self.unless else ""
        mentions = f" with words or input that match '{self.mentions}'" if self.mentions else ""
        return f"run {some_of(self.run, most)}{mentions}{unless}"
