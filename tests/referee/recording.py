"""Records what BSD's programs do, for machines that lack them: `python -m tests.referee.recording FOLDER`.

It runs the lines of `fixtures/lines/bsd.jsonl` in the sample tree with the programs in that folder, and writes the file
anew. To add a line, append `{"line": "…"}`, with `"hedged": true` if the forecast need not be exact.
"""

import json
import os
import sys
import tempfile

from tests.referee.judge import Entry, snapshot
from tests.referee.scratch import Scratch
from tests.support.checkout import FIXTURES

RECORD = FIXTURES / "lines/bsd.jsonl"


def rows():
    return [json.loads(line) for line in RECORD.read_text(encoding="utf-8").splitlines()]


def tree_of(scratch):
    return snapshot(scratch.top, [scratch.env["TMPDIR"]])


def observe(scratch, line):
    """Each path that the line changes, with its type and text afterwards, or None if it is gone."""
    scratch.lay_out(repository=False)
    before = tree_of(scratch)
    scratch.hand_over()
    assert scratch.run(line, scratch.project) is not None
    after = tree_of(scratch)
    changed = (path for path in sorted({*before, *after}) if _differs(before.get(path), after.get(path)))
    return {os.path.relpath(path, scratch.project): _described(after.get(path)) for path in changed}


def _differs(old, new):
    return old != new and not (old and new and old.type == new.type == "directory")


def _described(entry):
    return entry and [entry.type, "an archive" if b"\0" in entry.data else entry.data.decode()]


def replay(scratch, before, changes):
    """The tree as it was seen after the line."""
    after = dict(before)
    for name, end in changes.items():
        path = os.path.normpath(scratch.project / name)
        old = after.pop(path, None)
        if end:
            after[path] = Entry(end[0], end[1].encode(), old.mode if old else 0, (0, 0))
    return after


def main():
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        scratch = Scratch(folder, sys.argv[1])
        seen = [{**row, "changes": observe(scratch, row["line"])} for row in rows()]
    RECORD.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in seen), encoding="utf-8")


if __name__ == "__main__":
    main()
