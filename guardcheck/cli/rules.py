"""`guard-check rules`: what is in force, and from where."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.terminal import Style
from guardcheck.guard import in_force
from guardcheck.messages.rules import describe
from guardcheck.messages.text import printable
from guardcheck.policy.model import BUILT_IN, PACKS, Policy, Rule
from guardcheck.rules.idle import why_idle

_SETTINGS = ("default", "on_unknown", "on_opaque", "strict", "cross_check", "facts")
_EVERY_PATTERN = sys.maxsize


def run(arguments: list[str]) -> int:
    parser = parser_for("rules", "List the rules in force, and where each comes from.")
    parser.add_argument("-v", "--verbose", action="store_true", help="name every pattern")
    parser.add_argument("--json", action="store_true", help="print them as JSON")
    options = parser.parse_args(arguments)
    guard = load_guard(options)
    policies = in_force(guard).policies
    if options.json:
        print(json.dumps({"schema": 1, "root": guard.root, "policies": [_data(each) for each in policies]}))
        return 0
    style = Style.of(sys.stdout)
    print(f"Project root: {printable(guard.root)}")
    for policy in policies:
        print("", *_lines(policy, policies, style, verbose=options.verbose), sep="\n")
    return 0


def _lines(policy: Policy, policies: Sequence[Policy], style: Style, *, verbose: bool) -> list[str]:
    titles = {BUILT_IN: f"{BUILT_IN} (always on)", PACKS[0]: f"{PACKS[0]} (there is no policy file)"}
    lines = [style.paint(printable(titles.get(policy.source, policy.source)), "bold")]
    if policy.source != BUILT_IN:
        settings = (f"{key} = {json.dumps(getattr(policy, key))}" for key in _SETTINGS if getattr(policy, key))
        lines.append(f"  {', '.join(settings)}")
    own_first = sorted(policy.rules, key=lambda rule: rule.source != policy.source)
    for source, rules in groupby(own_first, lambda rule: rule.source):
        lines += [] if source == policy.source else [style.paint(f"  from {printable(source)}", "bold")]
        for rule in rules:
            lines.append(f"  {style.verdict(rule.verdict, f'{rule.verdict.value:<6}')}{rule.id}")
            effect = _effect(rule, policy, policies, verbose=verbose)
            lines += [f"        {printable(text)}" for text in (effect, " ".join(rule.message.split())) if text]
    if names := [name for program in policy.programs for name in program.name.split()]:
        lines.append(f"  It declares the programs {printable(', '.join(names))}.")
    return lines


def _effect(rule: Rule, policy: Policy, policies: Sequence[Policy], *, verbose: bool) -> str:
    if why := why_idle(rule, policy, policies):
        return f"It has no effect: {why}"
    return describe(rule, _EVERY_PATTERN, in_full=True) if verbose else describe(rule)


def _data(policy: Policy) -> dict[str, Any]:
    settings = {key: getattr(policy, key) for key in _SETTINGS}
    return {"source": policy.source, "root": policy.root, **settings, "rules": [_rule_data(r) for r in policy.rules]}


def _rule_data(rule: Rule) -> dict[str, Any]:
    """`kind` names the rule's table, so an action rule's own key of that name becomes `actions`."""
    names = ("id", "verdict", "source", "message", *rule.keys)
    given = {"actions" if key == "kind" else key: getattr(rule, key) for key in names}
    return {
        "kind": rule.array,
        **{key: getattr(rule, key) for key in ("summary", "except_by", "branch", "cwd")},
        "env": dict(rule.env),
        **{key: sorted(each) if isinstance(each, frozenset) else each for key, each in given.items()},
    }
