"""The shape that these declarations share."""

from __future__ import annotations

from commandmod.programs.declaration import Program


def remote(name: str, options: str = "", *subcommands: Program, summary: str = "") -> Program:
    """A program whose work happens on a server. Declaring an option keeps its value from passing for a subcommand."""
    summary = summary or "Its options are known, for command rules."
    return Program(name, options, subcommands=subcommands, opaque=True, summary=summary)
