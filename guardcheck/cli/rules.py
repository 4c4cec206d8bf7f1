"""`guard-check rules`: what is in force, and from where."""

from __future__ import annotations

import json
import sys
from itertools import groupby
from typing import Any

from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.terminal import Style
from guardcheck.guard import in_force
from guardcheck.messages.rules import describe
from guardcheck.messages.text import printable
from guardcheck.policy.model import BUILT_IN, PACKS, Policy, Rule
from guardcheck.rules.files.rule import FileRule
from guardcheck.verdict import Verdict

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
        print("", *_lines(policy, style, _EVERY_PATTERN if options.verbose else 5), sep="\n")
    return 0


def _lines(policy: Policy, style: Style, most: int) -> list[str]:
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
            lines += [
                f"        {printable(text)}" for text in (_effect(rule, most), " ".join(rule.message.split())) if text
            ]
    return lines


def _effect(rule: Rule, most: int) -> str:
    if isinstance(rule, FileRule) and rule.verdict is Verdict.ALLOW:
        return 'It has no effect: no rule loosens another. Exempt files in that rule\'s paths, with "!pattern".'
    return describe(rule, most)


def _data(policy: Policy) -> dict[str, Any]:
    settings = {key: getattr(policy, key) for key in _SETTINGS}
    return {"source": policy.source, "root": policy.root, **settings, "rules": [_rule_data(r) for r in policy.rules]}


def _rule_data(rule: Rule) -> dict[str, Any]:
    """`kind` names the rule's table, so an action rule's own key of that name becomes `actions`."""
    names = ("id", "verdict", "source", "message", *rule.keys)
    given = {"actions" if key == "kind" else key: getattr(rule, key) for key in names}
    return {
        "kind": rule.array,
        **{key: getattr(rule, key) for key in ("except_by", "branch", "cwd")},
        "env": dict(rule.env),
        **{key: sorted(each) if isinstance(each, frozenset) else each for key, each in given.items()},
    }
