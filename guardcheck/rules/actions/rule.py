"""The keys of an `[[action]]` rule, and its wording."""

from __future__ import annotations

from guardcheck.messages.actions import NOUNS, action_words
from guardcheck.messages.rules import selection
from guardcheck.messages.text import one_of_these
from guardcheck.policy import keys
from guardcheck.policy.model import Rule
from guardcheck.policy.toml import boolean

DOINGS = ("read", "create", "modify", "delete")
KEYS = {
    "kind": lambda value: keys.set_of(*NOUNS)([value] if isinstance(value, str) else value),
    "on": keys.set_of(*DOINGS),
    "targets": keys.name_patterns,
    "programs": keys.name_patterns,
    "loss": boolean,
}


class ActionRule(Rule):
    array, keys, required = "action", KEYS, ("kind",)

    kind: frozenset[str] = frozenset()
    on = frozenset(DOINGS[1:])
    targets: tuple[str, ...] = ("*",)
    programs: tuple[str, ...] = ("*",)  # that do it
    loss = False  # only when something is then gone or given away for good

    def deed(self, most: int) -> str:
        kinds = [kind for kind in NOUNS if kind in self.kind]
        verbs = dict.fromkeys(action_words(kind, does)[0] for does in DOINGS if does in self.on for kind in kinds)
        noun = one_of_these([NOUNS[kind] for kind in kinds])
        things = selection(self.targets, most, f"the {noun}", f"any {noun}")
        if self.programs != ("*",):
            things += f" through {selection(self.programs, most, '', 'any program')}"
        things += ", if that can't be taken back" if self.loss else ""
        return f"{one_of_these(list(verbs))} {things}"
