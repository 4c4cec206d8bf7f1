"""Fuzz the readers of diffs and of the apply_patch envelope. They must never crash, and a result must be GNU patch's.

    python -m fuzz.patch -max_total_time=600

The real patch is told which file to read and write, in a temporary folder, and that the diff is a unified one.
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["commandmod.languages"]):
    from commandmod.languages.apply_patch import parse_patch
    from commandmod.languages.diffs import apply_like_git, apply_like_patch, parse_diff
    from commandmod.languages.effort import GaveUp

# A byte stands for a line. `@@` is a header whose counts are right for the lines that follow it.
LINES = [
    *(f"{mark}{text}\n" for mark in "   --++" for text in ["a", "b", "c", "d", "a", "b", ""]),
    *(f"@@ {start}\n" for start in [0, 1, 1, 2, 3, 4, 6, 9]),
    *["\n", "\\ No newline at end of file\n", "@@ -1 +1 @@\n", "@@ -1,2 +1,3 @@\n", "junk\n", " a", "-a\r\n", "1c1\n"],
    *["--- a/f\n", "+++ b/f\n", "--- /dev/null\n", "+++ /dev/null\n", '--- "a/\\146"\n', "*** f\n", "Index: f\n"],
    *["diff --git a/f b/f\n", "diff --git a/f b/g h\n", "rename to g h\n", "new file mode 100644\n", "new mode 1\n"],
    *["*** Update File: f\n", "*** Add File: f\n", "*** Delete File: f\n", "*** Move to: g\n", "*** End of File\n"],
    *["@@\n", "@@ a\n"],
]
FILES = [b"a\nb\nc\nd\n", b"a\nb\na\nb\n\nc\na\nb\nd\n", b"a\nb", b""]
faults = set()


def with_counts(lines):
    for index, line in enumerate(lines):
        if line[:3] == "@@ " and line[3].isdecimal():
            marks = "".join(each[0] for each in lines[index + 1 :]).partition("@")[0]
            old, new = (marks.count(" ") + marks.count(mark) for mark in "-+")
            line = f"@@ -{line[3]},{old} +{int(line[3]) + bool(new and not old) - bool(old and not new)},{new} @@\n"
        yield line


def disagreement(folder, text, data):
    try:
        diffs = parse_diff(text.encode())
        results = [(apply_like_patch(data, diff.hunks), apply_like_git(data, diff.hunks)) for diff in diffs]
    except GaveUp:
        return None
    if len(diffs) != 1 or diffs[0].unreadable or diffs[0].git or diffs[0].created or diffs[0].deleted:
        return None
    for path in folder.iterdir():
        path.unlink()
    (folder / "f").write_bytes(data)
    command = ["patch", "--unified", "--reject-file=-", "f"]
    real = subprocess.run(command, input=text.encode(), cwd=folder, capture_output=True, start_new_session=True)
    ours = results[0][0]
    backed_up = not ours.backwards and bool(ours.rejected or ours.inexact)
    theirs = ((folder / "f").read_bytes(), bool(real.returncode), (folder / "f.orig").exists())
    return None if theirs == (ours.data, bool(ours.rejected), backed_up) else f"we give {ours}, and patch {theirs}"


def run(folder, data):
    """The first byte chooses the file."""
    file = FILES[int.from_bytes(data[:1]) % len(FILES)]
    lines = [LINES[byte % len(LINES)] for byte in data[1:]]
    for section in parse_patch(f"*** Begin Patch\n{''.join(lines)}*** End Patch").sections:
        section.result(file)
    text = "--- a/f\n+++ b/f\n" + "".join(with_counts(lines))
    if text not in faults and (fault := disagreement(folder, text, file)):
        faults.add(text)
        print(f"FAULT {text!r} on {file!r}: {fault}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup([*sys.argv, "-max_len=24"], partial(run, Path(scratch)))
        atheris.Fuzz()
