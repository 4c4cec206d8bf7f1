"""`guard-check explain LINE`: all that the line will run, change and read."""

from __future__ import annotations

import json
import sys

from guardcheck.cli.check import EXIT_STATUS, checked, line_parser, parse_line_options
from guardcheck.cli.explanation import explanation
from guardcheck.cli.options import load_guard
from guardcheck.cli.terminal import Style
from guardcheck.guard import rulebook_of


def run(arguments: list[str]) -> int:
    parser = line_parser("explain", "Show what a line will run, change and read, what is unknown, and the verdict.")
    options = parse_line_options(parser, arguments)
    report = checked(parser, options)
    if options.json:
        print(json.dumps(report.to_dict()))
    else:
        book = rulebook_of(load_guard(options))
        print("\n".join(explanation(report, Style.of(sys.stdout), book.withholds)))
    return EXIT_STATUS[report.verdict]
