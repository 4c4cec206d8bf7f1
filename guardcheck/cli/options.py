"""The options that choose a policy, which most commands share."""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING, NoReturn

from commandmod.globs.policy import check_pattern
from commandmod.model.paths import upwards, within
from commandmod.model.platform import SHELLS, TOOLS
from guardcheck.cli.failures import UsageError
from guardcheck.messages.text import printable
from guardcheck.policy.errors import PolicyError
from guardcheck.verdict import LEVELS

if TYPE_CHECKING:
    from guardcheck.guard import Guard


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"guard-check {command}".strip(), description=description, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def parser_for(command: str, description: str) -> argparse.ArgumentParser:
    """A parser that has `--cwd`, `--policy` and `--policy-ref`."""
    parser = Parser(command, description)
    parser.add_argument("--cwd", default=".", metavar="DIR", help="the directory to work from")
    parser.add_argument("--policy", metavar="FILE", help="use this in place of the project's .guard-check.toml")
    parser.add_argument("--policy-ref", metavar="REF", help="read the policy from this commit, not the work tree")
    return parser


def add_platform(parser: argparse.ArgumentParser) -> None:
    """For the commands that read lines."""
    parser.add_argument("--shell", choices=SHELLS, default="bash", help="the shell that reads a line (default: bash)")
    parser.add_argument("--tools", choices=TOOLS, help="whose cp, sed and the like it finds (default: as PATH leads)")


def add_approve(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--approve", choices=LEVELS, metavar="LEVEL", help=f"{help}: {', '.join(LEVELS)}")


def load_guard(options: argparse.Namespace) -> Guard:
    from guardcheck.guard import Guard

    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: no such directory")
    reading = {name: getattr(options, name) for name in ("cross_check", "shell", "tools", "approve") if name in options}
    return Guard.load(options.cwd, options.policy, policy_ref=options.policy_ref, **reading)


def project_root(options: argparse.Namespace) -> str:
    """For commands that need only the project's state, and must still work while its policy is broken."""
    try:
        return load_guard(options).root
    except PolicyError:
        from guardcheck.policy.model import POLICY_NAME

        start = os.path.realpath(options.cwd)
        return [start, *(each for each in upwards(start) if os.path.lexists(os.path.join(each, POLICY_NAME)))][-1]


def path_pattern(text: str, cwd: str, root: str) -> str:
    """A pattern from the root. One that starts with `./` or `../`, or is a path in the project, is converted."""
    pattern = text
    if text == "." or text.startswith(("./", "../")) or within(text, root):
        location = os.path.normpath(os.path.join(os.path.realpath(cwd), text))
        pattern = (location.removeprefix(root) or "/**") if within(location, root) else f"/{location}"
    try:
        check_pattern(pattern)
    except ValueError as error:
        raise UsageError(f"--path {text!r}: {error}") from None
    return pattern
