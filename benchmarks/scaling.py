"""How the time grows with the line, the heredoc, the rules and the files."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from statistics import median

from measuring import interleaved, row, run
from repositories import repository

from guardcheck import Guard

ROUNDS = 7
MANY_FILES = 100_000
REMOVAL = "rm -rf data"


def project(name: str, *, rules: int = 1, files: int = 0) -> Path:
    """A project with `files` guarded files, a hundred to a folder."""
    root = Path(os.environ["HOME"]).parent / name
    root.mkdir()
    policy = ['version = 1\n[[file]]\nid = "keep"\npaths = ["data/**"]\nverdict = "deny"']
    for number in range(rules - 1):
        policy.append(f'[[file]]\nid = "f{number}"\npaths = ["area{number}/**", "*.x{number}"]\nverdict = "deny"')
        policy.append(f'[[command]]\nid = "c{number}"\nrun = ["git verb{number} --force"]\nverdict = "ask"')
    (root / ".guard-check.toml").write_text("\n".join(policy))
    for number in range(files):
        (root / f"data/{number // 100}").mkdir(parents=True, exist_ok=True)
        (root / f"data/{number // 100}/{number}.txt").touch()
    return root


def check(root: Path, line: str, verdict: str) -> Callable[[int], object]:
    guard = Guard.load(root)

    def once(_: int) -> None:
        report = guard.check(line)
        assert report.verdict == verdict and not report.unknowns, report.reason

    return once


def tenfold(measure: str, small: Callable[[int], object], large: Callable[[int], object]) -> None:
    times = interleaved({"small": small, "large": large}, range(ROUNDS))
    row(measure, median(times["large"]), "a tenth of that", median(times["small"]), 12)


def main() -> None:
    large, plain = project("large", files=MANY_FILES), project("plain")
    removal = run(["guard-check", "--cwd", str(large), REMOVAL])
    assert removal.status == 1, removal.output
    contestants: dict[str, Callable[[int], object]] = {
        "ours": lambda _: run(["guard-check", "--cwd", str(large), REMOVAL]),
        "find": lambda _: run(["find", str(large / "data")]),
    }
    times = interleaved(contestants, range(ROUNDS))
    measure, note = f"`rm -rf` of {MANY_FILES:,} guarded files", f", {removal.megabytes:.0f} MB"
    row(measure, median(times["ours"]), "`find`", median(times["find"]), 20, note=note)

    root, search = repository(MANY_FILES), "git grep -l needle | xargs sed -i s/needle/pin/"
    contestants = {
        "ours": check(root, search, "allow"),
        "git": lambda _: run(["git", "-C", str(root), "grep", "-l", "needle"]),
    }
    times = interleaved(contestants, range(ROUNDS))
    row(f"`{search}`, {MANY_FILES:,} files", median(times["ours"]), "that `git grep`", median(times["git"]), 5)

    def line(commands: int) -> str:
        return " && ".join(f"echo {number} > out{number}.txt" for number in range(commands))

    def heredoc(lines: int) -> str:
        return "N=1; cat > out.txt <<END\n" + "some text, and $N variable\n" * lines + "END"

    tenfold("A line of 5,000 commands", *(check(plain, line(count), "allow") for count in (500, 5_000)))
    tenfold("A heredoc of 50,000 lines", *(check(plain, heredoc(count), "allow") for count in (5_000, 50_000)))
    ruled = (project(f"rules{count}", rules=count) for count in (100, 1_000))
    tenfold("2,000 rules", *(check(root, "git log > out.txt; mv out.txt log.txt", "allow") for root in ruled))
    small = project("small", files=MANY_FILES // 10)
    tenfold(f"{MANY_FILES:,} guarded files", *(check(root, REMOVAL, "deny") for root in (small, large)))


if __name__ == "__main__":
    main()
