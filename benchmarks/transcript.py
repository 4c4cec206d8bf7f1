"""Shows that a transcript is searched in linear time and flat memory.

    python benchmarks/transcript.py [MEGABYTES...]

The quote stands in the last line, and both pools are searched, so every row is parsed and every message folded.
Each size is searched in a process of its own, three times; the least CPU time and the peak resident size are shown.
"""

from __future__ import annotations

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grounding import Citation, transcripts
from grounding.transcripts.search import Match, Search

QUOTE = "drop the old table"
WORDS = ("drop", "the", "table", "tests", "passed", "def", "return", "error:", "line", "src/app.py", "naïve", "=", "\n")
ROUNDS = 3


def row(kind: str, content: object) -> bytes:
    """A row of Claude Code's, with about as much bookkeeping as a real one has."""
    bookkeeping = {f"field{number}": "0" * 36 for number in range(8)}
    return json.dumps({**bookkeeping, "type": kind, "message": {"role": kind, "content": content}}).encode() + b"\n"


def turn(chance: random.Random, call: str) -> bytes:
    def text(words: int) -> str:
        return " ".join(chance.choices(WORDS, k=words))

    output = text(min(int(chance.expovariate(1 / 600)), 6000))
    return (
        row("user", text(30))
        + row("assistant", [{"type": "text", "text": text(80)}])
        + row("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": text(10)}}])
        + row("user", [{"type": "tool_result", "tool_use_id": call, "content": output}])
    )


def generate(path: Path, megabytes: int) -> None:
    chance = random.Random(0)
    with path.open("wb") as file:
        while file.tell() < megabytes * 1_000_000:
            file.write(turn(chance, f"call{file.tell()}"))
        file.write(row("user", f"Now {QUOTE}."))


def measure(path: str) -> None:
    start = time.process_time()
    search = Search([Citation(QUOTE, ("user", "tool_result"))])
    search.look_in(transcripts.read(transcripts.lines_of(path)))
    if not isinstance(search.result(QUOTE, "user"), Match):
        sys.exit("the quote was not found")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.process_time() - start, peak)


def main(sizes: list[int]) -> None:
    print("| Transcript | CPU time | Per MB | Peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "transcript.jsonl")
        for size in sizes:
            generate(path, size)
            outputs = [subprocess.check_output([sys.executable, __file__, "--measure", path]) for _ in range(ROUNDS)]
            seconds, peak = min(tuple(map(float, output.split())) for output in outputs)
            print(f"| {size} MB | {seconds:.2f} s | {seconds / size * 1000:.1f} ms | {peak / 1e6:.1f} MB |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        measure(sys.argv[2])
    else:
        main([int(size) for size in sys.argv[1:]] or [10, 25, 50, 100])
