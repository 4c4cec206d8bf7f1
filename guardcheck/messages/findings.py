"""What a rule objects to, as data, and the words that it is put in."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import TypeAlias

from commandmod.model.event import Span
from commandmod.model.tuples import NamedTuple
from guardcheck.finding import Finding
from guardcheck.messages.actions import NOUNS, action_words
from guardcheck.messages.text import some_of
from guardcheck.policy.toml import shown
from guardcheck.verdict import Verdict

_WRITE_IT_OUT = "Write it from literal text, or produce it in a temporary file first and copy that in a later command."
# For each verb: its words after "may", and for what is certain.
_VERBS = {
    "create": ("create", "creates"),
    "modify": ("change", "changes"),
    "delete": ("delete", "deletes"),
    "metadata": ("touch", "changes the metadata of"),
    "read": ("read", "reads"),
    "show": ("show", "shows"),
    "send": ("send", "sends"),
    "copy": ("copy", "copies"),
    "search": ("search", "searches"),
    "move": ("move away", "moves away"),
    "wipe": ("wipe", "wipes the directory"),
    "destroy": ("destroy", "destroys"),
    "empty": ("empty", "empties"),
    "replace": ("replace", "replaces"),
    "move over": ("move another file over", "moves another file over"),
    "copy over": ("copy another file over", "copies another file over"),
    "garble": ("write binary data over", "writes binary data over"),
    "discard": ("discard the changes in", "discards the changes in"),
    "run": ("run", "runs"),
}


class Why(Enum):
    FORBIDDEN = "The policy does not allow this."
    LEFT_TO_USER = "The policy leaves this to the user."
    DISCOURAGED = "The policy advises against this."
    NOT_LISTED = "No rule of the policy allows it."
    UNKNOWN_PART = "Spell out the {}, so that this can be ruled out."
    UNKNOWN_CONDITION = "The {} at that step is not known. Spell it out, or change it in a call of its own."
    ELSEWHERE = "It runs on {}."
    OPAQUE_WORDS = "What {} does with these words is not known."
    OPAQUE_OPERAND = "What {} does with it is not known."
    MOVED_OUT = "The rule would not guard it under its new name."
    SHOWN = "Its text would end up in the conversation."
    SENT = "Its text would go to {}."
    COMMITTED = "Its text would be staged for a commit."
    COPIED = "Its text would stay in {}, where no rule guards it."
    NO_REPOSITORY = "No repository holds a copy."
    IGNORED = "Git ignores it, so no commit holds a copy."
    CLOBBERED = "The shell truncates it before it is read: write to another file, and move that into place."
    GIT_FAILED = "Git can't tell whether these files are committed."
    LOSS = "This can't be taken back: {}."
    UNCITED = "{}"  # the citations know which command would do
    OWED = "First {}.{}"
    OWED_UNKNOWN = "Whether the rule is met is not known: {}."
    UNACCOMPANIED = "That needs a change to {} too."
    # Content
    APPEND_ONLY = "It may only be appended to."
    NOT_APPENDED = "It may only be appended to, and its present text would not be kept."
    UNKNOWN_APPEND = "It may only be appended to, and what it would hold is not known. Append with >>."
    TOO_LARGE = "It would have {} bytes; the limit is {}."
    UNKNOWN_SIZE = "Its limit is {} bytes, and its size would not be known. " + _WRITE_IT_OUT
    NO_MATCH = "Its text must match '{}', and it would not."
    MATCH = "Its text must not match '{}', and it would."
    UNKNOWN_TEXT = "Its text {} match '{}', and would not be known. " + _WRITE_IT_OUT
    ADDS = "No match of '{}' may be added, and {} is one: `{}`."
    REMOVES = "No match of '{}' may be removed, and {} was one: `{}`."
    UNKNOWN_COUNT = "The matches of '{}' in it can't be counted beforehand. " + _WRITE_IT_OUT
    UNDECODABLE = "It is not UTF-8 text, so it can't be searched for '{}'. Save it as UTF-8."
    TOO_LARGE_TO_SEARCH = "It is too large to be searched for '{}'."
    SLOW_MATCH = "Matching '{}' against its text takes too long."
    # What no single rule answers for
    SYNTAX = "This is not valid bash: {}. Correct the line."
    PROGRAM = "The check can't see what it runs ({}). Spell it out, or save the script to a file first."
    OPAQUE = "The policy wants every effect known, and {}."
    DIRECTORY = "The check can't see the files that it works on: {}. Start in a directory that exists."
    LIMIT = "The check {}. Split the work into smaller commands."
    INTERNAL = "The check was stopped by {}. Please report it."
    PYTHON_RULE = "The Python rule {} failed: {}: {}"


_PLAIN_REASONS = {Verdict.DENY: Why.FORBIDDEN, Verdict.ASK: Why.LEFT_TO_USER, Verdict.WARN: Why.DISCOURAGED}
Reason: TypeAlias = tuple[Why, *tuple[object, ...]]  # with the facts that its sentence takes


class Lines(NamedTuple):
    """Where a rule's expression matches. A message names the first."""

    numbers: tuple[int, ...]  # none if the text is only partly known

    def __str__(self) -> str:
        return f"line {self.numbers[0]}" if self.numbers else "a line"


class Deed(NamedTuple):
    verb: str  # one of `_VERBS`
    target: str = ""  # what it is done to, where that is not the finding's paths
    certain: bool = True
    examples: tuple[str, ...] = ()  # of a target that is partly unknown
    kind: str = ""  # of an action, whose `does` is the verb


class Way(NamedTuple):
    """How the line comes to a step that it does not spell out."""

    source: str  # the script, the recipe's file or the machine
    recipe: str = ""  # the command that starts the outermost recipe
    packed: bool = False  # the rule is a pack's, so a key can only be added to a copy of it


class Objection(NamedTuple):
    rule: str
    verdict: Verdict
    span: Span
    deed: Deed | None = None
    reason: Reason | None = None
    advice: str = ""  # the rule's own `message`
    way: Way | None = None


def worded(objection: Objection, paths: Mapping[str, bool]) -> Finding:
    """`paths` tells which are directories. One is named only where no file in the finding says more."""
    rule, verdict, span, deed, reason, advice, way = objection
    if not (reason or advice):
        reason = (_PLAIN_REASONS[verdict],)
    message = f"{reason[0].value.format(*reason[1:])} {advice}".strip() if reason else advice
    if way and way.recipe:
        message += " " + _exemption(way)
    files = [path for path, is_directory in paths.items() if not is_directory]
    return Finding(
        rule,
        verdict,
        message,
        files or paths,
        span,
        action=_action(deed),
        certain=not deed or deed.certain,
        source=way.source if way else "",
    )


def _exemption(way: Way) -> str:
    place = f"a recipe in {way.source}" if way.source else "a recipe"
    key = f"except_by = [{shown(way.recipe)}]"
    remedy = f"disable the rule and write it anew with {key}" if way.packed else f"add {key} to the rule"
    return f"This comes from {place}. If that is its job, the user can {remedy}."


def _action(deed: Deed | None) -> str:
    if deed is None:
        return ""
    possible, certain = action_words(deed.kind, deed.verb) if deed.kind else _VERBS[deed.verb]
    target = f"the {NOUNS[deed.kind]} {deed.target}" if deed.kind else deed.target
    such_as = f", such as {some_of(deed.examples)}" if deed.examples else ""
    return f"{certain if deed.certain else f'may {possible}'} {target}{such_as}".strip()
