"""What the parts of the benchmark share."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    output: bytes


def commands(most: int = sys.maxsize) -> list[str]:
    """Evenly spread over the file."""
    with open(sys.argv[1], encoding="utf-8") as rows:
        lines: list[str] = [json.loads(row)["command"] for row in rows if row.strip()]
    return lines[:: len(lines) // most or 1][:most]


def resident_processes() -> list[Path]:
    """The server and its workers, in /proc."""
    locks = Path(os.environ["XDG_RUNTIME_DIR"]).glob("guard-check-*/*.pid")
    servers = [pid for lock in locks for pid in lock.read_text().split()]
    workers = [pid for each in servers for pid in Path(f"/proc/{each}/task/{each}/children").read_text().split()]
    return [Path("/proc", pid) for pid in (*servers, *workers)]


def _processor_time(others: Iterable[Path]) -> float:
    """Of this process, the others, and all that they have waited for. The others' children are counted in ticks."""
    seconds = 0.0
    for process in others:
        with suppress(OSError):
            seconds += int((process / "schedstat").read_text().split()[0]) / 1e9
            seconds += sum(map(int, (process / "stat").read_text().split()[15:17])) / os.sysconf("SC_CLK_TCK")
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds + children.ru_utime + children.ru_stime + time.process_time()


def interleaved(contestants: Mapping[str, Callable[[T], object]], items: Iterable[T]) -> dict[str, list[float]]:
    """Each item goes to every contestant in turn, and who goes first rotates, so that noise hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in contestants}
    order = list(contestants)
    for item in items:
        clock = partial(_processor_time, resident_processes()) if "--cpu" in sys.argv else time.perf_counter
        for name in order:
            start = clock()
            contestants[name](item)
            times[name].append(clock() - start)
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


def row(measure: str, ours: float, other: str, theirs: float, target: float | None = None, *, note: str = "") -> None:
    goal = "" if target is None else f"{target:g}" + ", missed" * (ours / theirs > target)
    cells(measure, shown(ours) + note, f"{other}: {shown(theirs)}", f"{ours / theirs:.2f}", goal)


def cells(*texts: str) -> None:
    print("|", " | ".join(text.replace("|", "\\|") for text in texts), "|", flush=True)


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.2f} s"
