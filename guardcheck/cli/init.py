"""`guard-check init`: write a starting policy."""

from __future__ import annotations

import os

from filemod.git import find_top_level
from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import Parser
from guardcheck.messages.text import printable
from guardcheck.policy.model import POLICY_NAME

STARTING_POLICY = """\
# What AI agents may do in this project. `guard-check rules` lists all that is in force.
version = 1

# Asks before lost work, secrets, force-pushes, publishing and destroy commands.
extends = ["recommended"]

# Rules of your own go below. Try one with `guard-check 'LINE'`, and run the examples with `guard-check test`.

# [[file]]
# id = "frozen-migrations"
# paths = ["migrations/**"]      # gitignore syntax
# on = ["modify", "delete"]      # so new files are fine
# verdict = "deny"               # or "ask"
# message = "Applied migrations never change. Add a new one instead."

# [[command]]
# id = "hooks-stay-on"
# run = ["git commit --no-verify"]
# verdict = "ask"
# examples = { match = ["git commit -nm wip"], no_match = ["git commit -m wip"] }
"""


def run(arguments: list[str]) -> int:
    description = f"Write a short {POLICY_NAME}. An existing one is never overwritten."
    parser = Parser("init", description)
    parser.add_argument("--cwd", metavar="DIR", help="where to write it; by default the git top level, or else here")
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of a policy, and write nothing")
    options = parser.parse_args(arguments)
    if options.schema:
        from importlib.resources import files

        print(files("guardcheck.policy").joinpath("schema.json").read_text("utf-8"), end="")
        return 0
    if options.cwd is not None and not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: no such directory")
    path = os.path.join(options.cwd or find_top_level(".") or ".", POLICY_NAME)
    _create(path)
    print(f"Wrote {printable(os.path.relpath(path))}. Add your rules, then run `guard-check install HARNESS`.")
    return 0


def _create(path: str) -> None:
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        raise UsageError(f"{path} exists already, and was left as it is") from None
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(STARTING_POLICY)
    except OSError:  # half a policy would block every command
        os.unlink(path)
        raise
