"""The keys of an `[[action]]` rule, and its wording."""

from __future__ import annotations

from guardcheck.messages.actions import NOUNS, action_words
from guardcheck.messages.text import one_of_these, some_of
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

    def deed(self, most: int, *, exemptions: bool = True) -> str:
        included = [each for each in self.targets if not each.startswith("!")]
        exempt = [each[1:] for each in self.targets if each.startswith("!") and exemptions]
        kinds = [kind for kind in NOUNS if kind in self.kind]
        verbs = dict.fromkeys(action_words(kind, does)[0] for does in DOINGS if does in self.on for kind in kinds)
        if "*" in included:
            things = f"any {one_of_these([NOUNS[kind] for kind in kinds])}"
        else:
            things = f"the {one_of_these([NOUNS[kind] for kind in kinds])} {some_of(included, most)}"
        things += f" (except {some_of(exempt, most)})" if exempt else ""
        if "*" not in self.programs:
            things += f" through {some_of([each for each in self.programs if not each.startswith('!')], most)}"
        return f"{one_of_these(list(verbs))} {things}{' with a loss for good' if self.loss else ''}"
