"""What the parts of the benchmark share."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: bytes


def commands() -> Iterator[str]:
    with open(sys.argv[1], encoding="utf-8") as rows:
        yield from (json.loads(row)["command"] for row in rows if row.strip())


def interleaved(contestants: Mapping[str, Callable[[T], object]], items: Iterable[T]) -> dict[str, list[float]]:
    """Each item goes to every contestant in turn, and who goes first rotates, so that noise hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    order = list(contestants)
    for item in items:
        for name in order:
            start = time.perf_counter()
            contestants[name](item)
            times[name].append(time.perf_counter() - start)
        order.append(order.pop(0))
    return times


def run(command: Sequence[str], stdin: bytes = b"") -> Run:
    """A whole process, from its start to its end, with its peak memory."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdin and process.stdout
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, process.returncode, output)


def row(measure: str, ours: float, other: str, theirs: float, target: float, *, note: str = "") -> None:
    cells = (measure, _shown(ours) + note, f"{other}: {_shown(theirs)}", f"{ours / theirs:.2f}", f"{target:g}")
    print("|", " | ".join(cells), "|", flush=True)


def _shown(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"
