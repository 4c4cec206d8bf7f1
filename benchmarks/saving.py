"""What it costs to keep new files for undo, beside copying them."""

from __future__ import annotations

import os
import shutil
from contextlib import ExitStack
from pathlib import Path

from measuring import interleaved, row, run
from repositories import repository

from guardcheck import Guard
from guardcheck.undo.journal import Journal
from guardcheck.undo.retention import size_of


def saving(root: Path, count: int) -> None:
    (folder := root / f"drafts{count}").mkdir()
    for number in range(count):
        (folder / str(number)).write_bytes(os.urandom(10_000))
    guard, size = Guard.load(root), size_of(Journal(str(root)))
    report = guard.check(f"rm -r {folder.name}")
    with ExitStack() as call:
        copy = ["cp", "-r", str(folder), str(Path.home())]
        times = interleaved(
            {"ours": lambda _: call.enter_context(guard.saving(report)), "cp": lambda _: run(copy)}, [0]
        )
        note = f", keeps {(size_of(Journal(str(root))) - size) / 1e6:.2f} MB"
    row(f"Saving {count:,} new files of 10 kB", times["ours"][0], "`cp -r`", times["cp"][0], note=note)
    shutil.rmtree(folder)


if __name__ == "__main__":
    for count in (10, 100, 1000):
        saving(repository(10_000), count)
