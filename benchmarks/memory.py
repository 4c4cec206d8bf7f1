"""The memory of the resident process and its workers, over many calls."""

from __future__ import annotations

import os
import random
from itertools import cycle, islice
from pathlib import Path

from entries import APPROVE, payload, start_resident_process
from measuring import cells, commands, resident_processes

from guardcheck.harnesses.claude import Claude
from guardcheck.resident.client import ask

CALLS, STRIDE = 10_000, 100
TARGET_MEGABYTES = 80


def megabytes() -> float:
    """Pages that they share are counted once."""
    rows = (row for each in resident_processes() for row in (each / "smaps_rollup").read_text().splitlines())
    return sum(int(row.split()[1]) for row in rows if row.startswith("Pss:")) / 1024


def main() -> None:
    start_resident_process(project := Path.cwd())
    [path] = (bytes(each) for each in Path(os.environ["XDG_RUNTIME_DIR"]).glob("guard-check-*/*") if each.is_socket())
    sizes, lines = [], commands()
    random.Random(0).shuffle(lines)  # or the modules that a late part of the file needs would look like a leak
    for call, line in enumerate(islice(cycle(lines), CALLS)):
        for event in ("PreToolUse", "PostToolUse"):
            status, output, _ = ask(path, [*APPROVE], payload(Claude, event, line, project, call))
            assert status == 0 and b"guard-check: error" not in output, output
            if b'"deny"' in output:
                break
        if call % STRIDE == STRIDE - 1:
            sizes.append(megabytes())
    first, second = max(sizes[: len(sizes) // 2]), max(sizes[len(sizes) // 2 :])
    target = f"{TARGET_MEGABYTES} MB, flat" + ", missed" * (max(sizes) > TARGET_MEGABYTES)
    peaks = (f"At most {second:.0f} MB in the second half", f"The first half: {first:.0f} MB", f"{second / first:.2f}")
    cells(f"The resident process, over {CALLS:,} calls", *peaks, target)


if __name__ == "__main__":
    main()
