"""What undo and the check after the fact cost, in a process that has the code loaded.

    python benchmarks/undo.py [FILES…]

It makes a repository of each size, with 20 edited and 20 untracked files, and a content rule on `**/*.py`.
"""

from __future__ import annotations

import itertools
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from guardcheck import Guard
from guardcheck.harnesses import adapter
from guardcheck.hooks.handlers import answer
from guardcheck.hooks.options import Options
from guardcheck.undo.journal import Journal
from guardcheck.undo.retention import size_of

ROUNDS = 15
POLICY = (
    'version = 1\n[[file]]\nid = "no-debugger"\npaths = ["**/*.py"]\nmust_not_match = "breakpoint"\nverdict = "deny"\n'
)
_IDS = itertools.count()


def git(root: Path, *arguments: str) -> None:
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "gc.auto=0")
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, stdout=subprocess.DEVNULL)


def lay_out(root: Path, files: int) -> None:
    for number in range(files):
        path = root / f"src/{number // 1000}/{number // 20 % 50}/{number % 20}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"value = {number % 100}\n")
    (root / ".guard-check.toml").write_text(POLICY)
    time.sleep(1)  # git distrusts files that are as new as its index
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
        git(root, *arguments)
    for number in range(20):
        (root / f"src/0/0/{number}.py").write_text(f"edited = {number}\n")
        (root / f"src/0/1/new{number}.py").write_text(f"new = {number}\n")


def hook(root: Path, event: str, line: str, call: int) -> object:
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(root), "tool_use_id": str(call)}
    return answer(
        adapter({**payload, "tool_name": "Bash", "tool_input": {"command": line}}, "claude"), Options(root=str(root))
    )


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, float]:
    """Wall time, and the processor time of this process and its children."""

    def now() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    work(*arguments)
    end = now()
    return end[0] - start[0], end[1] - start[1]


def opaque_call(root: Path, files: int) -> None:
    rounds = []
    for call in itertools.islice(_IDS, ROUNDS):
        before, after = (timed(hook, root, event, "./job", call) for event in ("PreToolUse", "PostToolUse"))
        rounds.append((before, (before[0] + after[0], before[1] + after[1]), timed(git, root, "status")))
    saving, whole, status = ([median(clock) for clock in zip(*part, strict=True)] for part in zip(*rounds, strict=True))
    for name, ours, target in (("Saving before an opaque call", saving, 2), ("Both of its hooks", whole, 3)):
        cells = (f"{ours[clock] * 1000:.0f} ms, {ours[clock] / status[clock]:.1f} x" for clock in (0, 1))
        print(f"| {name}, {files:,} files | {' | '.join(cells)} | {target} x `git status` |", flush=True)

    hook(root, "PreToolUse", "./job", call := next(_IDS))  # a check that is quick because it is blind must not count
    (root / "src/0/2/0.py").write_text("breakpoint()\n")
    assert "changed no-debugger" in str(hook(root, "PostToolUse", "./job", call))


def files_at_risk(root: Path, files: int) -> None:
    for count in (10, 100, 1000):
        folder = root / f"drafts{count}"
        folder.mkdir()
        for number in range(count):
            (folder / str(number)).write_bytes(os.urandom(10_000))
        guard, size = Guard.load(root), size_of(Journal(str(root)))
        with ExitStack() as call:
            wall, processor = timed(call.enter_context, guard.saving(guard.check(f"rm -r {folder.name}")))
            kept = size_of(Journal(str(root))) - size
        cells = f"{wall * 1000:.0f} ms | {processor * 1000:.0f} ms | keeps {kept / 1e6:.2f} MB"
        print(f"| Saving {count:,} new files of 10 kB, among {files:,} | {cells} |", flush=True)
        shutil.rmtree(folder)


def main() -> None:
    print("| Measure | Wall time | Processor time | |\n|---|---|---|---|")
    for files in map(int, sys.argv[1:] or ("10000", "100000")):
        with tempfile.TemporaryDirectory(prefix="guard-check-") as folder:
            os.environ.update(HOME=folder, GIT_CONFIG_NOSYSTEM="1")
            root = Path(folder, "project").resolve()
            lay_out(root, files)
            opaque_call(root, files)
            files_at_risk(root, files)


if __name__ == "__main__":
    main()
