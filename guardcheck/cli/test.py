"""`guard-check test`: run every rule's examples, and case files."""

from __future__ import annotations

import os
import sys

from guardcheck.cli.options import load_guard, parser_for
from guardcheck.cli.terminal import Style
from guardcheck.cli.trials import CASES_NAME, Stage, read_cases, run_trials
from guardcheck.guard import in_force
from guardcheck.messages.text import printable, shorten
from guardcheck.rules.idle import idle_parts


def run(arguments: list[str]) -> int:
    parser = parser_for("test", "Check every rule's examples, and the cases in case files. Exits 1 if any fails.")
    parser.add_argument("files", nargs="*", metavar="FILE", help=f"case files; by default the project's {CASES_NAME}")
    parser.add_argument("-v", "--verbose", action="store_true", help="also list what passes")
    options = parser.parse_intermixed_args(arguments)
    guard = load_guard(options)
    usual = os.path.join(guard.root, CASES_NAME)
    cases = [case for path in options.files or filter(os.path.lexists, [usual]) for case in read_cases(path)]
    style, passed, failed = Style.of(sys.stdout), 0, 0
    for result in run_trials(Stage(in_force(guard), os.environ), cases):
        source = result.source.removeprefix(guard.root + "/")
        label = printable(f"{source}: {result.subject}".removesuffix(": ") + f": {shorten(result.command, 200)}")
        if result.problem:
            failed += 1
            print(f"{style.paint('FAIL', 'red')} {label}\n     {printable(result.problem)}")
        else:
            passed += 1
            if options.verbose:
                print(f"{style.paint('ok', 'green')}   {label}")
    for text in idle_parts(in_force(guard).policies):
        print(f"{style.paint('note', 'yellow')} {printable(text.removeprefix(guard.root + '/'))}")
    print(f"{passed:,} passed, {failed:,} failed")
    return 1 if failed else 0
