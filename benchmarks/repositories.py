"""Large repositories, with 20 edited and 20 untracked files and a content rule on `**/*.py`."""

from __future__ import annotations

import subprocess
import time
from pathlib import Path

POLICY = (
    'version = 1\n[[file]]\nid = "no-debugger"\npaths = ["**/*.py"]\nmust_not_match = "breakpoint"\nverdict = "deny"\n'
)
EDITED, COMMITTED = "src/0/0/1.py", "src/0/2/1.py"


def repository(files: int) -> Path:
    """Twenty files to a folder. One in a thousand holds the word `needle`."""
    root = Path.home().parent / f"repository{files}"
    if root.exists():
        return root
    for number in range(files):
        folder = root / f"src/{number // 1000}/{number // 20 % 50}"
        if number % 20 == 0:
            folder.mkdir(parents=True)
        (folder / f"{number % 20}.py").write_text("needle = 1\n" if number % 1000 == 999 else f"hay = {number % 100}\n")
    (root / ".guard-check.toml").write_text(POLICY)
    time.sleep(1)  # git distrusts files that are as new as its index
    identity = ("-c", "user.name=Sam", "-c", "user.email=sam@example.com", "-c", "gc.auto=0")
    for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
        subprocess.run(["git", *identity, *words], cwd=root, check=True)
    for number in range(20):
        (root / f"src/0/0/{number}.py").write_text(f"edited = {number}\n")
        (root / f"src/0/1/new{number}.py").write_text(f"new = {number}\n")
    return root
