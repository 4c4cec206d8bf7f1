"""The long mode: `python -m tests.referee --lines 20000`. Prints each fault, cut down, and then exits with 1."""

import argparse
import itertools
import sys
import tempfile
from collections import Counter

from tests.referee.approval import ApprovalReferee
from tests.referee.judge import FAULTS
from tests.referee.lines import distinct_lines, rules
from tests.referee.scratch import Scratch
from tests.referee.trial import Referee


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rule", default="line", choices=sorted(rules()), metavar="RULE", help="such as recipes")
    parser.add_argument("--shell", default="bash", choices=["bash", "zsh"])
    parser.add_argument("--bsd", metavar="FOLDER", help="run the BSD programs in this folder, and forecast for them")
    parser.add_argument("--hedged", action="store_true", help="also print the lines that the forecast was unsure of")
    parser.add_argument("--trace", action="store_true", help="run only the complete lines, under strace")
    parser.add_argument("--approved", action="store_true", help="run only the lines approved as reads, under strace")
    options = parser.parse_args()
    if (options.trace or options.approved) and options.shell != "bash":
        parser.error("--trace and --approved are for bash alone")
    tally, printed = Counter(), set()
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        referee = (ApprovalReferee if options.approved else Referee)(
            Scratch(folder, options.bsd), options.shell, traced=options.trace, tools=options.bsd and "bsd"
        )
        for line in itertools.islice(distinct_lines(options.rule, options.seed, options.shell), options.lines):
            ruling = referee.try_out(line.text)
            tally.update({ruling.grade: 1, "texts": ruling.texts, "texts known": ruling.texts_known})
            if ruling.grade in FAULTS or (options.hedged and ruling.grade == "hedged"):
                text = referee.cut_down(line, FAULTS if ruling.grade in FAULTS else ["hedged"]).text
                if text not in printed:
                    printed.add(text)
                    ruling = referee.try_out(text)
                    print(f"{ruling.grade:7}{text!r}\n       {ruling.reason}", flush=True)
    print(", ".join(f"{grade} {tally[grade]:,}" for grade in ("exact", "hedged", *FAULTS, "skipped")))
    print(f"content known for {tally['texts known']:,} of {tally['texts']:,} files written")
    return int(any(tally[grade] for grade in FAULTS))


if __name__ == "__main__":
    sys.exit(main())
