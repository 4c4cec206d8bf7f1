"""Writes docs/programs.md from the declarations. With --check, only says whether that page is current."""

from __future__ import annotations

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from commandmod.programs import catalog
from commandmod.programs.declaration import Program

PAGE = Path(__file__).resolve().parent.parent / "docs" / "programs.md"
TITLES = {
    "builtins": "Shell builtins",
    "files": "Files and directories",
    "text": "Text, and everyday read-only programs",
    "search": "Searching",
    "editors": "Editors",
    "git": "Git",
    "archives": "Archives and mirrors",
    "network": "Network",
    "wrappers": "Wrappers and shells",
    "development": "Interpreters, package managers and formatters",
    "services": "Forges, containers, clusters and clouds",
    "packages": "Other package managers",
    "databases": "Databases",
    "system": "Processes and the machine",
}
INTRODUCTION = """\
# Programs

What guard-check knows of each program. `python scripts/program_table.py` generates this page from the declarations.

- A program that is not listed is **opaque**: it may change any file, and the policy's `on_opaque` decides.
  A listed program that is marked opaque does more than its row says.
- The model follows the GNU programs, and for some [BSD's too](machines.md#gnus-tools-and-bsds). An option that is not
  declared makes a program's output unknown, and if the program writes files, makes those unknown too.
- A program is recognised by its base name. Settings in its own configuration files, such as `.curlrc`, are not read.
- The locale is not known, so sorted output is exact only if byte order and dictionary order agree on it, or the line
  sets `LC_ALL=C`. Otherwise the lines are known and their order is not.
"""


def describe(program: Program) -> str:
    if not program.opaque:
        return program.summary
    return f"Opaque. {program.summary or 'Declared so that command rules know its options and aliases.'}"


def rows(program: Program, parent: str = "") -> list[tuple[str, str]]:
    """The program, and each subcommand that has a summary of its own."""
    names = [f"{parent} {name}".strip() for name in program.name.split()]
    own = [(", ".join(f"`{name}`" for name in names), describe(program))] if program.summary or not parent else []
    return own + [row for subcommand in program.subcommands for row in rows(subcommand, names[0])]


def table(programs: list[Program]) -> str:
    """Programs of which the same is known share a row."""
    names: dict[str, list[str]] = defaultdict(list)
    for program in sorted(programs, key=lambda each: each.name):
        for name, summary in rows(program):
            names[summary].append(name)
    cells = ((", ".join(group), summary) for summary, group in names.items())
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in cells]
    return "\n".join(["| Program | What is known |", "|---|---|", *lines])


def render() -> str:
    families: dict[str, list[Program]] = {family: [] for family in TITLES}
    for family, program in catalog.everything():
        families[family].append(program)
    sections = (f"## {TITLES[family]}\n\n{table(programs)}\n" for family, programs in families.items() if programs)
    return "\n".join([INTRODUCTION, *sections])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if the page is out of date")
    if not parser.parse_args().check:
        PAGE.write_text(render(), encoding="utf-8")
    elif not PAGE.exists() or PAGE.read_text(encoding="utf-8") != render():
        print("docs/programs.md is out of date: run python scripts/program_table.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
