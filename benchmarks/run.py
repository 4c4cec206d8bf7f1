"""Measures guard-check beside its peers, and prints the table of docs/performance.md.

    python benchmarks/run.py COMMANDS.jsonl [--only PART] [--dippy CHECKOUT] [--cpu]

Each line of the file is a JSON object with a `command`. No command is ever run.
The peers and this checkout are installed in .scratch/benchmarks, and run in a small project with an empty HOME.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOOLS = HERE.parent / ".scratch/benchmarks"
PARTS = ("calls", "inside", "in_process", "large", "memory")
FURTHER_PARTS = ("scaling", "saving", "approval")  # the last has a table of its own
PYTHON_PEERS = ("nah==0.11.0", "PyYAML")
NODE_PEER = "cc-safety-net@2.4.5"
FILES = ("README.md", "package.json", "src/app.py", "src/util.py", "docs/guide.md", "tests/test_app.py")


def install(dippy: Path | None) -> None:
    """One environment for all, so that each pays the same for starting Python."""
    pip = [str(TOOLS / "bin/pip"), "install", "--quiet", "--disable-pip-version-check"]
    if not (TOOLS / "node_modules/.bin/cc-safety-net").exists():
        subprocess.run([sys.executable, "-m", "venv", TOOLS], check=True)
        subprocess.run([*pip, *PYTHON_PEERS, HERE.parent], check=True)
        npm = ["npm", "install", "--silent", "--ignore-scripts", "--no-package-lock", "--prefix"]
        subprocess.run([*npm, TOOLS, NODE_PEER], check=True)
    subprocess.run([*pip, "--force-reinstall", "--no-deps", HERE.parent, *filter(None, [dippy])], check=True)


def lay_out(base: Path) -> dict[str, str]:
    """Make the project, and give the environment to run in."""
    for name in FILES:
        (base / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (base / "project" / name).write_text(f"{name}\n" * 20)
    for name in ("home", "run"):
        (base / name).mkdir()
    folders = [TOOLS / "bin", TOOLS / "node_modules/.bin", Path(shutil.which("node") or "node").parent, os.defpath]
    environment = {"PATH": ":".join(map(str, folders)), "HOME": f"{base}/home", "XDG_RUNTIME_DIR": f"{base}/run"}
    script = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm start"
    subprocess.run(["bash", "-c", script], cwd=base / "project", env=environment, check=True)
    for name in ("src/app.py", "notes.md"):  # uncommitted work, for undo to keep
        (base / "project" / name).write_text("under way\n")
    return {**environment, "LC_ALL": "C.UTF-8", "SHELL": "/bin/bash"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commands", type=Path)
    parser.add_argument("--only", choices=PARTS + FURTHER_PARTS, action="append")
    parser.add_argument("--dippy", type=Path, metavar="CHECKOUT", help="of Dippy, which is in no registry; needed once")
    parser.add_argument("--cpu", action="store_true", help="give processor time, for a machine that is not idle")
    arguments = parser.parse_args()
    if not arguments.commands.is_file():
        parser.error(f"{arguments.commands} is not a file")
    install(arguments.dippy and arguments.dippy.resolve())
    if arguments.only != ["approval"]:
        print("| Measure | guard-check | Compared with | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    # Removing the folder also ends the resident process, whose socket is in it.
    with tempfile.TemporaryDirectory(prefix="guard-check-") as folder:
        environment = lay_out(Path(folder))
        for part in arguments.only or PARTS:
            command = [
                TOOLS / "bin/python",
                HERE / f"{part}.py",
                arguments.commands.resolve(),
                *["--cpu"] * arguments.cpu,
            ]
            subprocess.run(command, cwd=Path(folder, "project"), env=environment, check=True)


if __name__ == "__main__":
    main()
