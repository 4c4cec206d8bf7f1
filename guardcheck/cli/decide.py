"""`guard-check decide`: a person lifts a rule, on record."""

from __future__ import annotations

import argparse
import uuid
from datetime import datetime

from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import load_guard, parser_for, path_pattern, project_root
from guardcheck.guard import Guard, in_force
from guardcheck.messages.text import printable, printable_lines, shorten
from guardcheck.policy.errors import suggest
from guardcheck.policy.model import ALWAYS_ON, RESERVED_IDS
from guardcheck.rules.files.rule import FileRule
from guardcheck.state import decisions, moments, project_name, state_folder
from guardcheck.state.record import ACTIVE, Decision

_HEADING_WIDTH = 100


def run(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.revoke is None:
        if not (options.why or "").strip() or not options.rule:
            parser.error('say why, and which rule: decide "why" --rule ID')
        return _decide(options)
    if any((options.rule, options.path, options.until, options.once, options.supersedes)):
        parser.error("--revoke takes a reason, and no other option")
    why = printable(" ".join((options.why or "").split()))
    ended = decisions.revoke(state_folder(project_root(options)), options.revoke, why)
    print(f"Revoked decision {ended.id}, which lifted {printable(ended.rule)} {printable(ended.terms)}.")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("decide", "Lift a rule narrowly, without editing the policy. An agent may not run this.")
    parser.add_argument("why", nargs="?", help="the reason, which is kept in the record")
    parser.add_argument("--rule", metavar="ID", help="the rule to lift")
    where = "only for files that match, written as in a rule's paths; may be repeated"
    parser.add_argument("--path", metavar="GLOB", action="append", default=[], help=where)
    span = parser.add_mutually_exclusive_group()
    span.add_argument("--until", metavar="WHEN", help="such as 30m, 2h, 3d, tomorrow, 2031-01-31 or 2031-01-31T17:00")
    span.add_argument("--once", action="store_true", help="only for the next call that needs it")
    parser.add_argument("--supersedes", metavar="UUID", help="an active decision that this one replaces")
    parser.add_argument("--revoke", metavar="UUID", help="end an active decision")
    return parser


def _decide(options: argparse.Namespace) -> int:
    guard = load_guard(options)
    _check_rule(guard, options.rule, by_path=bool(options.path))
    why = printable_lines(options.why).strip()
    heading = shorten(why.partition("\n")[0], _HEADING_WIDTH)
    decision = Decision(
        str(uuid.uuid4()),
        ACTIVE,
        moments.now(),
        options.rule,
        tuple(path_pattern(text, options.cwd, guard.root) for text in options.path),
        supersedes=options.supersedes,
        until=None if options.until is None else _deadline(options.until),
        once=options.once,
        project=project_name(guard.root),
        text=f"\n# {heading}\n\n{why}\n",
    )
    folder = state_folder(guard.root)
    decision = decisions.add(folder, decision)
    print(f"Decision {decision.id} lifts {printable(decision.rule)} {printable(decision.terms)}.")
    if decision.supersedes:
        print(f"It supersedes {decision.supersedes}.")
    print(f"Its record is {printable(decisions.path_of(folder, decision.id))}")
    return 0


def _check_rule(guard: Guard, identity: str, *, by_path: bool) -> None:
    if identity in ALWAYS_ON:
        raise UsageError(f"{identity} is the guard's protection of itself, which no decision lifts")
    rules = [rule for policy in in_force(guard).policies for rule in policy.rules]
    named = [rule for rule in rules if rule.id == identity]
    if not named and identity not in RESERVED_IDS:
        liftable = dict.fromkeys(rule.id for rule in rules if rule.id not in ALWAYS_ON)
        raise UsageError(f"no rule in force has the id {identity!r}. {suggest(identity, liftable)}")
    if by_path and named and not any(isinstance(rule, FileRule) for rule in named):
        about = f"{identity} is a rule about {named[0].array}s"
        raise UsageError(f"{about}, so --path would never apply. Try --once or --until.")


def _deadline(text: str) -> datetime:
    try:
        deadline = moments.parse_deadline(text)
    except ValueError as error:
        raise UsageError(f"--until: {error}") from None
    if deadline <= moments.now():
        raise UsageError(f"--until {text}: that time has passed")
    return deadline
