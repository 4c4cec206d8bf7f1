"""`commandmod.parse` beside bashlex, and `Guard.check` beside nah."""

from __future__ import annotations

from statistics import mean, median

import bashlex
from measuring import commands, interleaved, row
from nah.bash import classify_command

import commandmod
from guardcheck import Guard

SAMPLES = 2000


def both_accept(line: str) -> bool:
    try:
        bashlex.parse(line)
    except Exception:
        return False
    return not any(unknown.kind == "syntax" for unknown in commandmod.parse(line).unknowns)


def main() -> None:
    plain, approving = Guard.load(), Guard.load(approve="builds")
    for measure, ours, target in (
        ("`Guard.check`", lambda line: plain.check(line).verdict, 0.6),
        ("`Guard.check`, and whether it is approved", lambda line: approving.check(line).approved, 0.6),
    ):
        contestants = {"ours": ours, "theirs": classify_command}
        interleaved(contestants, commands(300))  # both import lazily
        times = interleaved(contestants, commands(SAMPLES))
        row(measure, median(times["ours"]), "nah", median(times["theirs"]), target)

    lines = list(filter(both_accept, commands(SAMPLES)))
    times = interleaved({"ours": commandmod.parse, "theirs": bashlex.parse}, lines)
    row("`commandmod.parse`, mean", mean(times["ours"]), "`bashlex.parse`", mean(times["theirs"]))


if __name__ == "__main__":
    main()
