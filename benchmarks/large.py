"""All the hooks of a call in a large repository, beside git itself."""

from __future__ import annotations

from pathlib import Path
from statistics import median

from entries import APPROVE, Installed, start_resident_process
from measuring import interleaved, row, run
from repositories import COMMITTED, EDITED, repository

ROUNDS = 9
SIZES = (10_000, 100_000)
OPAQUE = "./job"


def beside(measure: str, hooks: Installed, line: str, root: Path, words: list[str], target: float) -> None:
    contestants = {"ours": hooks.call, "git": lambda _: run(["git", "-C", str(root), *words])}
    times = interleaved(contestants, [line] * ROUNDS)
    row(
        measure,
        median(times["ours"]),
        f"`git {' '.join(words)}`",
        median(times["git"]),
        target,
    )


def notices_a_breach(hooks: Installed, root: Path) -> bool:
    hooks.before(OPAQUE, -1)
    (root / "src/0/3/0.py").write_text("breakpoint()\n")
    return b"changed no-debugger" in hooks.after(OPAQUE, -1)


def main() -> None:
    start_resident_process(Path.cwd())
    for files in SIZES:
        root = repository(files)
        hooks = Installed("claude", root, *APPROVE)
        beside(f"An opaque call, {files:,} files", hooks, OPAQUE, root, ["status"], 3)
        assert notices_a_breach(hooks, root)  # a check that is quick because it is blind must not count
    for line, verdict, words in (
        (f"git restore {EDITED}", b'"ask"', ["status", EDITED]),
        (f"git rm {COMMITTED}", b'"allow"', ["status", COMMITTED]),
    ):
        assert verdict in (answer := hooks.call(line)), (line, answer)
        beside(f"`{line}`, {files:,} files", hooks, line, root, words, 5)


if __name__ == "__main__":
    main()
