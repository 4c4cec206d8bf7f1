"""`guard-check undo`: reverse what a call did to files and local refs."""

from __future__ import annotations

import argparse
import json
import os
from collections.abc import Callable, Iterator
from typing import Any

from commandmod.model.paths import within
from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import load_guard, parser_for, project_root
from guardcheck.guard import in_force, rulebook_of
from guardcheck.messages.text import printable, shorten, some_of
from guardcheck.policy.errors import PolicyError
from guardcheck.state import moments
from guardcheck.undo import summaries
from guardcheck.undo.history import History, UndoError
from guardcheck.undo.limits import Limits, limits_of
from guardcheck.undo.records import Call
from guardcheck.undo.undoing import Undoer, locations_of

_LATEST = 50
_MOST_LINES = 20
_MARKS = {"create": "+", "modify": "~", "delete": "-", "metadata": "mode of "}
_DONE = {"create": "brought back", "modify": "restored", "delete": "removed", "metadata": "reset mode of"}
_TO_DO = {"create": "bring back", "modify": "restore", "delete": "remove", "metadata": "reset mode of"}


def run(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)
    number, paths = _chosen(options.chosen, options.cwd)
    undoer, withholds = _open(options)
    try:
        if options.list:
            _list(undoer.history(), number, paths, as_json=options.json)
            return 0
        if options.dry_run:
            plan = undoer.preview(number, paths, force=options.force)
            result = summaries.outcome(plan, None) | {"diff": summaries.diff_of(plan, undoer.journal.copies, withholds)}
        else:
            result = summaries.outcome(*undoer.undo(number, paths, force=options.force))
    except UndoError as error:
        raise UsageError(str(error)) from None
    if options.json:
        print(json.dumps(result))
    else:
        print("\n".join(map(printable, _outcome_lines(result, dry=options.dry_run))))
        print(result.get("diff", ""), end="")
    return int(bool(result["refused"] or result["lost"] or result["irreversible"]))


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("undo", "Reverse the latest call that changed something. Exits 1 if a part of it is left.")
    parser.add_argument("chosen", nargs="*", metavar="[N] PATH", help="call N in its place; only these paths")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--list", action="store_true", help="show the calls that are kept, oldest first")
    form.add_argument("--dry-run", action="store_true", help="show the diff, and change nothing")
    parser.add_argument("--force", action="store_true", help="also replace what has changed since, keeping a copy")
    parser.add_argument("--json", action="store_true", help="print an object; with --list, one a line")
    return parser


def _chosen(words: list[str], cwd: str) -> tuple[int | None, list[str]]:
    number = int(words[0]) if words and words[0].isdecimal() else None
    if "" in words:
        raise UsageError("a path is empty")
    return number, locations_of(words[number is not None :], cwd)


def _open(options: argparse.Namespace) -> tuple[Undoer, Callable[[str], bool]]:
    """Also while the policy is broken, since that may be what is to be undone. No file's text is shown then."""
    try:
        guard = load_guard(options)
    except PolicyError:
        return Undoer(project_root(options), Limits(), os.path.realpath(os.path.expanduser("~"))), lambda _: True
    found = in_force(guard)
    return Undoer(found.root, limits_of(found), found.home), rulebook_of(guard).withholds


def _list(history: History, number: int | None, paths: list[str], *, as_json: bool) -> None:
    def is_wanted(call: Call) -> bool:
        is_there = not paths or any(within(location, path) for location in call.files for path in paths)
        return is_there and number in (None, call.number) and bool(call.files or call.git or call.beyond)

    calls = [summaries.listed(call, history) for call in history.calls if is_wanted(call)]
    if as_json:
        print("".join(json.dumps(call) + "\n" for call in calls), end="")
        return
    if len(calls) > _LATEST:
        print(f"The last {_LATEST} of {len(calls)}; --json shows all.")
    lines = (line for call in calls[-_LATEST:] for line in _call_lines(call, whole=number is not None))
    print("\n".join(map(printable, lines)) or "No call is kept.")


def _call_lines(call: dict[str, Any], *, whole: bool) -> Iterator[str]:
    status = "" if call["status"] == "done" else f"  ({call['status']})"
    yield f"{call['number']}  {moments.shown(moments.parse(call['time']))}{status}  {shorten(call['command'], 200)}"
    changes = [_MARKS[each["kind"]] + _name(each) for each in call["changes"]] + _git_names(call["git"])
    yield from (f"  {each}" for each in (changes if whole or not changes else [some_of(changes)]))
    yield from (f"  can't be reversed: {each}" for each in call["irreversible"])


def _outcome_lines(result: dict[str, Any], *, dry: bool) -> Iterator[str]:
    verbs = _TO_DO if dry else _DONE
    done = [f"{verbs[each['kind']]} {_name(each)}" for each in result["changes"]]
    done += (f"{verbs['modify']} {name}" for name in _git_names(result["git"]))
    left = [f"left {each['path']}: {each['reason']}" for each in result["refused"]]
    gone = [f"can't restore {each['path']}: {each['reason']}" for each in result["lost"]]
    gone += (f"can't reverse {each}" for each in result["irreversible"])
    yield f"{_opening(result, dry, bool(done), bool(left or gone))}: {shorten(result['command'], 200)}"
    for group in (done, left, gone):
        yield from (f"  {line}" for line in group[:_MOST_LINES])
        if len(group) > _MOST_LINES:
            yield f"  and {len(group) - _MOST_LINES:,} more, which --json shows"
    if result["undo"]:
        yield f"`guard-check undo {result['undo']}` reverses this."
    if left:
        yield "To go further back without this, name an earlier call: `guard-check undo --list` shows them."


def _opening(result: dict[str, Any], dry: bool, some_done: bool, some_left: bool) -> str:
    if result["resumed"]:
        return f"{'Would finish' if dry else 'Finished'} an undo that was cut short"
    if not some_done:
        return f"Nothing {'would be' if dry else 'was'} changed for call {result['number']}"
    return f"{'Would undo' if dry else 'Undid'}{' a part of' if some_left else ''} call {result['number']}"


def _name(change: dict[str, str]) -> str:
    return change["path"] + ("/" if change["type"] == "directory" else "")


def _git_names(names: list[str]) -> list[str]:
    words = {"index": "git's index", "stash": "git's stash"}
    return list(dict.fromkeys(words.get(name.partition(" ")[0], name) for name in names))
