"""The guard's own command line."""

from __future__ import annotations

from commandmod.programs.declaration import Program

PROGRAMS = (
    # Not opaque, so that the words of a line that it is asked about are not taken for a command that it runs.
    Program(
        "guard-check",
        "--cwd=DIRECTORY, --policy=PATH, --policy-ref=REF, --transcript=PATH, --against=PATH, --harness=NAME,"
        "--rule=ID, --path=GLOB, --until=WHEN, --supersedes=ID, --revoke=ID, --json, --batch, --dry-run, -h --help",
        lenient=True,
        summary="Runs no line that it is given. Its commands that write are refused by an always-on rule.",
    ),
)
