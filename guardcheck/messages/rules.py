"""Rules in plain words."""

from __future__ import annotations

from guardcheck.messages.text import some_of
from guardcheck.policy.model import ACCESSES, CommandRule, FileRule, Rule
from guardcheck.verdict import Verdict

_OPENINGS = {Verdict.DENY: "Never", Verdict.ASK: "Ask before you", Verdict.ALLOW: "You may"}
_VERBS = {"create": "create", "modify": "change", "delete": "delete", "metadata": "chmod or touch", "read": "read"}
_PLACES = {"/": "the project", "~": "the home folder", "//": "/", "/.git": ".git"}


def describe(rule: Rule, most: int = 5) -> str:
    """One sentence, which names at most so many patterns."""
    deed = _command_deed(rule, most) if isinstance(rule, CommandRule) else _file_deed(rule, most)
    return f"{_OPENINGS[rule.verdict]} {deed}."


def _command_deed(rule: CommandRule, most: int) -> str:
    unless = f" (except {some_of(rule.unless, most)})" if rule.unless else ""
    return f"run {some_of(rule.run, most)}{' with certain words' if rule.mentions else ''}{unless}"


def _file_deed(rule: FileRule, most: int) -> str:
    if rule.wipes:
        return f"wipe {some_of([_PLACES.get(path, path) for path in rule.paths], most)}"
    files = _files(rule, most)
    if rule.unsaved:
        return f"destroy uncommitted work{'' if '//' in rule.paths else f' in {files}'} by a sweep or a git discard"
    verbs = [_VERBS[access] for access in ACCESSES if access in rule.on]
    doing = f"{', '.join(verbs[:-1])} or {verbs[-1]}" if len(verbs) > 1 else verbs[0]
    conditions = [
        (rule.append_only, "other than by appending"),
        (rule.max_bytes is not None, f"so that it passes {rule.max_bytes} bytes"),
        (rule.must_match, f"so that it does not match '{rule.must_match}'"),
        (rule.must_not_match, f"so that it matches '{rule.must_not_match}'"),
        (rule.require_citation, f"without sr-file and --cite:{','.join(rule.require_citation)} QUOTE"),
    ]
    if stated := [words for applies, words in conditions if applies]:
        return f"change {files} {', or '.join(stated)}"
    return f"{doing} {files}{' by name' if rule.by_name and 'read' in rule.on else ''}"


def _files(rule: FileRule, most: int) -> str:
    included = [path for path in rule.paths if not path.startswith("!")]
    exempt = [path[1:] for path in rule.paths if path.startswith("!")]
    files = "files outside the project" if rule.outside_project else some_of(included, most)
    return f"{files} (except {some_of(exempt, most)})" if exempt else files
