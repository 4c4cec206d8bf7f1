"""`guard-check LINE`: the verdict, and why."""

from __future__ import annotations

import argparse
import json
import os
import sys

from guardcheck import __version__
from guardcheck.cli import COMMANDS
from guardcheck.cli.failures import UsageError, standard_input
from guardcheck.cli.options import add_approve, add_platform, load_guard, parser_for
from guardcheck.report import Report
from guardcheck.verdict import Verdict

EXIT_STATUS = {Verdict.ALLOW: 0, Verdict.DENY: 1, Verdict.ASK: 3}


def run(arguments: list[str]) -> int:
    parser = line_parser("", "Say what the policy makes of a shell command line, without running it.")
    parser.add_argument("--batch", action="store_true", help='read {"command", "cwd"} objects, one on each line')
    parser.add_argument("--serve", action="store_true", help="answer Guard.remote on standard input and output")
    parser.add_argument("--version", action="version", version=f"guard-check {__version__}")
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser.epilog = f"commands (each has --help):\n{commands}\n\nexit status: 0 allow, 1 deny, 3 ask, 2 error"
    options = parse_line_options(parser, arguments)
    if options.serve:
        from guardcheck.cli.serving import Server

        return Server(options).serve()
    if options.batch:
        from guardcheck.cli.batch import serve

        if options.line is not None:
            parser.error("--batch reads its lines from standard input")
        return serve(options)
    if "--" not in arguments and (meant := _command_meant(word := options.line or "")):
        raise UsageError(
            f"there is no command {word}. Did you mean `{meant}`? To check it as a line, put -- before it."
        )
    report = checked(parser, options)
    if options.json:
        print(json.dumps(report.to_dict()))
    else:
        from guardcheck.cli.terminal import Style, verdict_lines

        print("\n".join(verdict_lines(report, Style.of(sys.stdout))))
    return EXIT_STATUS[report.verdict]


def _command_meant(word: str) -> str | None:
    """`guard-check doctr` would check the line `doctr`, and its `allow` would pass for the doctor's answer."""
    if word in COMMANDS or not word.replace("-", "").isalnum():
        return None
    from difflib import get_close_matches
    from shutil import which

    from commandmod.programs import catalog

    swapped = [name for name in COMMANDS if sorted(name) == sorted(word.lower())]  # `tset` is also a rare program
    if not swapped and word != "help" and (which(word) or catalog.is_builtin(word) or catalog.find(word)):
        return None
    return next(iter(swapped or get_close_matches(word.lower(), [*COMMANDS, "--help", "--version"], 1, 0.75)), None)


def line_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = parser_for(command, description)
    parser.add_argument("line", nargs="?", metavar="LINE", help="the line, in quotes; - reads it from standard input")
    parser.add_argument("--json", action="store_true", help="print the whole report as JSON")
    parser.add_argument("--transcript", metavar="FILE", help="the conversation in which to look for cited words")
    parser.add_argument("--cross-check", action="store_true", help="have bashlex read the line too")
    add_platform(parser)
    add_approve(parser, "the level up to which the report says `approved`")
    return parser


def parse_line_options(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    options, extra = parser.parse_known_args(arguments)
    if extra and options.line is not None and not extra[0].startswith("--"):
        parser.error("put the whole line in quotes, as in: guard-check 'rm -r build'")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    if options.transcript is not None and not os.path.exists(options.transcript):
        raise UsageError(f"--transcript {options.transcript}: no such file")
    return options


def checked(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Report:
    if options.line is None:
        parser.error("give a line to check, as in: guard-check 'rm -r build'")
    guard = load_guard(options)
    line = os.fsdecode(standard_input().read()).removesuffix("\n") if options.line == "-" else options.line
    return guard.check(line, transcript=options.transcript)
