"""`commandmod.parse` beside bashlex, and `Guard.check` beside nah."""

from __future__ import annotations

from statistics import mean, median

import bashlex
from measuring import commands, interleaved, row
from nah.bash import classify_command

import commandmod
from guardcheck import Guard


def both_accept(line: str) -> bool:
    try:
        bashlex.parse(line)
    except Exception:
        return False
    return not any(unknown.kind == "syntax" for unknown in commandmod.parse(line).unknowns)


def main() -> None:
    lines = list(commands())
    times = interleaved({"ours": commandmod.parse, "theirs": bashlex.parse}, list(filter(both_accept, lines)))
    row("`commandmod.parse`, mean", mean(times["ours"]), "`bashlex.parse`", mean(times["theirs"]), 0.5)

    guard = Guard.load()
    contestants = {"ours": lambda line: guard.check(line).verdict, "theirs": classify_command}
    interleaved(contestants, lines[:: len(lines) // 500 + 1])  # both import lazily
    times = interleaved(contestants, lines)
    row("`Guard.check`, median", median(times["ours"]), "nah", median(times["theirs"]), 0.5)


if __name__ == "__main__":
    main()
