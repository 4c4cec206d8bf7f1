"""What a git command costs in a large repository, beside git itself."""

from __future__ import annotations

import os
import subprocess
from functools import partial
from pathlib import Path
from statistics import median

from measuring import interleaved, row, run

from guardcheck import Guard

ROUNDS = 7
FILES = 100_000
EDITED, COMMITTED = "src/0/1.txt", "src/0/2.txt"


def repository(files: int) -> Path:
    """A hundred files to a folder. One in a thousand holds the word `needle`, and one is edited."""
    root = Path(os.environ["HOME"]).parent / f"repository{files}"
    for number in range(files):
        (root / f"src/{number // 100}").mkdir(parents=True, exist_ok=True)
        (root / f"src/{number // 100}/{number}.txt").write_text("hay\n" if number % 1000 else "needle\n")
    identity = ("-c", "user.name=Sam", "-c", "user.email=sam@example.com", "-c", "gc.auto=0")
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "first"], ["update-index", "--refresh"]):
        subprocess.run(["git", *identity, *words], cwd=root, check=True)
    (root / EDITED).write_text("edited\n")
    return root


def check(guard: Guard, line: str, verdict: str, _: int) -> None:
    report = guard.check(line)
    assert report.verdict == verdict and report.changes and not report.unknowns, report.reason


def beside(root: Path, line: str, verdict: str, words: list[str]) -> None:
    ours = partial(check, Guard.load(root), line, verdict)
    times = interleaved({"ours": ours, "git": lambda _: run(["git", "-C", str(root), *words])}, range(ROUNDS))
    measure = f"`{line}`, {FILES:,} files".replace("|", "\\|")
    row(measure, median(times["ours"]), f"`git {' '.join(words)}`", median(times["git"]), 5)


def main() -> None:
    root = repository(FILES)
    beside(root, f"git restore {EDITED}", "ask", ["status", EDITED])
    beside(root, f"git rm {COMMITTED}", "allow", ["status", COMMITTED])
    beside(root, "git grep -l needle | xargs sed -i s/needle/pin/", "allow", ["grep", "-l", "needle"])


if __name__ == "__main__":
    main()
