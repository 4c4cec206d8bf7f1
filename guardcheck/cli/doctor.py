"""`guard-check doctor`: report what is and isn't active."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress

from guardcheck.cli import approval
from guardcheck.cli.diagnosis import diagnose, has_problem
from guardcheck.cli.mistakes import misnamed_policies, mistaken_patterns
from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.settings import add_harness, chosen_project
from guardcheck.guard import Guard, in_force
from guardcheck.harnesses import HARNESSES
from guardcheck.harnesses.base import Remark
from guardcheck.hooks.brief import facts_problems
from guardcheck.messages.text import count, printable
from guardcheck.policy.errors import PolicyError
from guardcheck.rules.idle import idle_parts
from guardcheck.state import health
from guardcheck.undo.journal import Journal
from guardcheck.undo.limits import limits_of
from guardcheck.undo.retention import size_of


def run(arguments: list[str]) -> int:
    parser = parser_for(
        "doctor", "Say whether an agent started here is guarded. Exits 1 on a problem, or with no hook."
    )
    add_harness(parser, required=False)
    options = parser.parse_args(arguments)

    project = chosen_project(options)
    chosen = [HARNESSES[options.harness]] if options.harness else list(HARNESSES.values())
    harnesses = {harness.title: diagnose(harness, os.path.realpath(options.cwd), project) for harness in chosen}
    policy = _policy_remarks(options)
    with suppress(PolicyError):  # which is reported with the policy
        found = in_force(load_guard(options))
        policy += approval.policy_remarks(found)
        for harness in (each for each in chosen if harnesses[each.title]):
            harnesses[harness.title] += approval.harness_remarks(harness, os.path.realpath(options.cwd), found)
    _show("Policy", policy, "usable")
    for title, remarks in harnesses.items():
        _show(title, remarks, "active")
    if not any(harnesses.values()):
        print(f"No agent is guarded here. Run: guard-check install {options.harness or '|'.join(HARNESSES)}")
        return 1
    return int(any(map(has_problem, [policy, *harnesses.values()])))


def _policy_remarks(options: argparse.Namespace) -> list[Remark]:
    try:
        guard = load_guard(options)
    except PolicyError as error:
        return [Remark("problem", f"hooks block every call: {error}")]
    policies = in_force(guard).policies
    remarks = [Remark("ok", f"{policy.source}: {count(len(policy.rules), 'rule')}") for policy in policies]
    remarks += (Remark("note", text) for text in idle_parts(policies))
    mistakes = (*misnamed_policies(in_force(guard), os.path.realpath(options.cwd)), *mistaken_patterns(in_force(guard)))
    problems = (*mistakes, *facts_problems(guard), *health.problems(guard.root))
    return [*remarks, _undo_remark(guard), *(Remark("problem", text) for text in problems)]


def _undo_remark(guard: Guard) -> Remark:
    allowed = limits_of(in_force(guard))
    try:
        size = f"{size_of(Journal(guard.root)) / 2**20:,.1f} MiB"
    except OSError as error:
        return Remark("problem", f"undo can't read its copies: {error}")
    if not allowed.enabled:
        return Remark("note", f"undo is turned off, and holds {size}")
    most = f"{allowed.max_total_bytes / 2**20:,.0f} MiB"
    return Remark("ok", f"undo holds {size} of at most {most}, for {count(allowed.max_days, 'day')}")


def _show(title: str, remarks: list[Remark], sound: str) -> None:
    standing = "needs attention" if has_problem(remarks) else sound
    print(f"{title}: {standing if remarks else 'not installed'}")
    for remark in remarks:
        print(f"  {remark.level:8} {printable(remark.text)}")
