"""`guard-check brief`: what the start hook tells an agent."""

from __future__ import annotations

from guardcheck.cli.options import load_guard, parser_for
from guardcheck.guard import in_force
from guardcheck.hooks import teaching
from guardcheck.hooks.brief import brief, facts_files, facts_section


def run(arguments: list[str]) -> int:
    parser = parser_for("brief", "Print the rules in force in plain words, then the project's facts.")
    guard = load_guard(parser.parse_args(arguments))
    print(brief(in_force(guard).policies))
    for path in facts_files(guard):
        if section := facts_section(guard, path):
            print(f"\n{section}")
    if lessons := teaching.opening(guard.root):
        print(f"\n{lessons}")
    return 0
