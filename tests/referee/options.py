"""Tries each declared option of the installed file programs under strace: `python -m tests.referee.options`.

Whether the option takes a value or not, files of the sample follow it. So one that is declared wrongly, or that opens
its value, shows as a read or a write that the forecast lacks.
"""

import sys
import tempfile
from collections import Counter

from commandmod.programs import catalog
from commandmod.programs.notation import option_table
from tests.referee.scratch import Scratch
from tests.referee.trial import Referee

_FAMILIES = ("text", "search", "editors", "archives")
_ENDLESS = ("tail -f", "tail -F", "tail --follow", "shuf -r", "shuf --repeat")
_OPENS_TO_SKIP = "grep --include"  # it opens a file that it is given before it looks at the name
_FIRST_WORDS = {"sed": "-e p", "awk": "-e 1", "jq": "-R .", "tar": "-cf out", "zip": "out", "unzip": "pack.zip"}


def option_lines(scratch):
    for family, program in catalog.everything():
        takes_files = "READ" in program.operands or family == "archives"
        for name in program.name.split() if family in _FAMILIES and takes_files else ():
            if scratch.has(name):
                spellings = {option: spelling for spelling, option in option_table(program.options).items()}
                for spelling in spellings.values():
                    if not f"{name} {spelling}".endswith((*_ENDLESS, _OPENS_TO_SKIP)):
                        yield f"{name} {_FIRST_WORDS.get(name, '')} {spelling} b.txt a.txt c.md"


def main():
    tally = Counter()
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        referee = Referee(Scratch(folder), traced=True)
        for line in option_lines(referee.scratch):
            ruling = referee.try_out(line)
            # A file's name is no fit value for most options, so a change that is forecast may well not happen.
            tally[ruling.grade if ruling.grade in ("missed", "skipped") else "held"] += 1
            if ruling.grade == "missed":
                print(f"{line}\n       {ruling.reason}", flush=True)
    print(", ".join(f"{grade} {tally[grade]:,}" for grade in ("held", "missed", "skipped")))
    return int(bool(tally["missed"]))


if __name__ == "__main__":
    sys.exit(main())
