"""The share of lines that run unprompted, beside nah and Dippy. Rows may give the `cwd` of their line."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from dippy.core.analyzer import analyze
from dippy.core.config import Config
from nah import paths as nah_paths
from nah.bash import classify_command

from guardcheck import Guard
from guardcheck.verdict import LEVELS


def main() -> None:
    guard_for, start = cache(Guard.load), os.getcwd()
    counts: Counter[str | None] = Counter()
    with open(sys.argv[1], encoding="utf-8") as file:
        rows = [json.loads(row) for row in file if row.strip()]
    for row in rows:
        line, cwd = row["command"], os.path.join(start, row.get("cwd", ""))
        if cwd != os.getcwd():
            os.chdir(cwd)
            nah_paths.reset_project_root()
        counts[guard_for(cwd).check(line).approvable] += 1
        counts["nah"] += classify_command(line).final_decision == "allow"
        counts["Dippy"] += analyze(line, Config(), Path(cwd)).action == "allow"
    shares = [sum(counts[each] for each in LEVELS[: place + 1]) for place in range(len(LEVELS))]
    print("\n| Lines |", " | ".join(f"`{level}`" for level in LEVELS), "| nah | Dippy |\n" + "|---" * 6 + "|")
    print(f"| {len(rows):,} |", *(f"{each / len(rows):.1%} |" for each in (*shares, counts["nah"], counts["Dippy"])))


if __name__ == "__main__":
    main()
