"""Fuzz find's expressions: the forecast must never crash, and must name what GNU find prints in a small tree.

    python -m fuzz.find -max_total_time=600

No piece of an expression removes or writes anything, and the only commands are `true`, `false` and `echo`.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["commandmod.languages", "commandmod.programs.search"]):
    import commandmod
    import commandmod.programs.search.find.actions
    import filemod

# A byte stands for a few words.
PIECES = [
    *["(", ")", "!", "-o", "-o", "-o", "-a", ",", "-not", "-print", "-print", "-prune", "-prune", "-quit", "-depth"],
    *["-true", "-false", "-empty", "-follow", "-executable", "-name", "-type", "-size", "f", "a", "*", ";", "+", "{}"],
    *(f"-name {name}" for name in ["a", "*", ".*", "*.t", "[ab]*", "[!a]", "?", "d", "\\a", "[", "d/", "."]),
    *(f"-path {path}" for path in ["./d", "d", "*/d/*", "d/*", "./*", "*a"]),
    *(f"-regex {regex}" for regex in [".*a", ".*/[ab]+", r".*\(a\|t\)", ".*(a|t)", ".*/.?", "d.*", ".*a{1}"]),
    *(f"-{test} {kind}" for test in ["type", "xtype"] for kind in ["f", "d", "l", "f,d", "p"]),
    *(f"-{limit}depth {depth}" for limit in ["min", "max"] for depth in "012"),
    *(f"-size {size}" for size in ["0", "-1", "1", "+1c", "-2k", "2c", "1x"]),
    *(f"-perm {mode}" for mode in ["644", "-111", "/u+x", "-u=rw", "/0", "u=rw"]),
    *(f"-printf {form}\\n" for form in ["%f", "%h", "%P", "%d%y", "%H", "%s", "%%\\101", "%5p"]),
    *["-iname A*", "-ipath ./D*", "-iregex .*A", "-lname d", "-mtime -1", "-newer a", "-regextype posix-extended"],
    *["-exec true ;", "-exec false ;", "-exec echo {} ;", "-exec true {} +", "-execdir echo {} ;", "-exec echo"],
]
STARTS = ["", ".", "d", "d/", "./d/.", "a d", "link", "link/", "-L .", "-H link", "none d", "-L dangling"]
FILES = {"a": "", "b.t": "12", ".h": "x", "d/a": "x" * 600, "d/A.t": "1", "d/d/b": "", "e/": None}
LINKS = {"link": "d", "dangling": "none", "d/up": "..", "d/file": "../a"}
faults = set()


def lay_out(tree):
    for name, text in FILES.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).mkdir() if text is None else (tree / name).write_text(text)
    for name, target in LINKS.items():
        (tree / name).symlink_to(target)


def disagreement(tree, words):
    line = f"{shlex.join(words)} > ../out && touch ../succeeded"
    forecast = filemod.resolve(commandmod.parse(line), tree, env={})
    assert not [each.reason for each in forecast.unknowns if each.kind == "internal"], line
    changes = {Path(each.path).name: each for each in forecast.changes}
    real = subprocess.run(words, cwd=tree, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if real.returncode == 0 if "succeeded" not in changes else changes["succeeded"].certain and real.returncode:
        return f"find ends with {real.returncode}"
    data, lines = changes["out"].data, real.stdout.splitlines()
    if data.read() is not None:
        agrees = data.read().decode() == real.stdout
    elif data.unordered() is not None:
        agrees = Counter(data.unordered()) == Counter(lines)
    else:
        shapes = [re.compile(commandmod.model.values.to_regex(record), re.DOTALL) for record in data.records()]
        agrees = all(any(shape.fullmatch(each) for shape in shapes) for each in lines)
    return None if agrees else f"we print {data.records()}, and find {lines} {real.stderr!r}"


def run(tree, data):
    """The first byte chooses the starting points."""
    pieces = [STARTS[int.from_bytes(data[:1]) % len(STARTS)], *(PIECES[byte % len(PIECES)] for byte in data[1:])]
    words = ("find", *" ".join(pieces).split())
    if words not in faults and (fault := disagreement(tree, words)):
        faults.add(words)
        print(f"FAULT {shlex.join(words)}: {fault}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lay_out(Path(scratch, "tree"))
        atheris.Setup([*sys.argv, "-max_len=10"], partial(run, Path(scratch, "tree")))
        atheris.Fuzz()
