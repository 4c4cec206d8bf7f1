"""`guard-check decisions`: lists and searches the recorded decisions."""

from __future__ import annotations

import json
import sys

from guardcheck.cli.options import parser_for, project_root
from guardcheck.messages.text import printable
from guardcheck.state import decisions, health, moments, state_folder
from guardcheck.state.record import Decision


def run(arguments: list[str]) -> int:
    parser = parser_for("decisions", "List the recorded decisions, oldest first.")
    parser.add_argument("words", nargs="*", metavar="WORD", help="only those that hold every word, in any field")
    parser.add_argument("--json", action="store_true", help="print an object for each, one a line")
    options = parser.parse_intermixed_args(arguments)
    records = decisions.load(state_folder(project_root(options)))
    words = " ".join(options.words).casefold().split()
    found = [decision for decision in records.valid if all(word in _searched(decision) for word in words)]
    for decision in found:
        print(json.dumps(decision.to_dict()) if options.json else _shown(decision))
    if not found and not options.json:
        print("No decision matches." if words else "No decisions are on record.")
    for problem in health.invalid_records(records):
        print(f"guard-check: {printable(problem)}", file=sys.stderr)
    return 0


def _searched(decision: Decision) -> str:
    fields = (decision.id, decision.standing, decision.rule, decision.terms, moments.shown(decision.created_at))
    return " ".join((*fields, decision.text, decision.revoked_for or "")).casefold()


def _shown(decision: Decision) -> str:
    project = "" if decision.project == "." else f" in {decision.project}"
    successor = f" by {decision.superseded_by[:8]}" if decision.superseded_by else ""
    lines = (
        f"{decision.id}  {moments.shown(decision.created_at)}  {decision.standing}{successor}",
        f"  lifts {decision.rule}{project} {decision.terms}",
        f"  {decision.title}",
        *([f"  revoked: {decision.revoked_for}"] if decision.revoked_for else []),
    )
    return "\n".join(map(printable, lines))
