"""Fuzz the sed parser and evaluator: they must never crash, and what they claim must be what GNU sed does.

    python -m fuzz.sed -max_total_time=600

The real sed runs with `--sandbox`, so it opens no file and starts no program.
"""

import subprocess
import sys

import atheris

with atheris.instrument_imports(include=["commandmod.languages"]):
    from commandmod.languages.effort import Effort, GaveUp, Invalid
    from commandmod.languages.sed.evaluator import Settings, evaluate
    from commandmod.languages.sed.parser import parse_script

# A byte stands for a piece of a script, so that a random change is more often nearly valid.
PIECES = [
    *" \t\n;,!{}#:$^.*+?|()[]\\/&~-=0123abcdDgGhHiInNpPqQstTxyzMlewré",
    *["s/", "/", "/", "/g", "/;", "a", "b", ";"] * 6,
    *["\\(", "\\)", "\\|", "\\+", "\\?", "\\{1,2\\}", "{2}", "\\1", "\\2", "\\n", "\\t", "\\\n", "\\w", "\\s", "\\b"],
    *["\\<", "\\>", "\\U", "\\L", "\\u", "\\E", "\\x41", "[ab]", "[^a]", "[a-c]", "[[:space:]]", ".*", "(a|ab)"],
    *["s/a/b/", "s/(a*)(b)/\\2\\1/", "s/\\(a\\)/", "y/ab/ba/", "/a/", "/b/,", "2,3", "$!", "0,/a/", "1~2", ",+1"],
    *[":x;", "tx;", "bx;", "a\\\n", "i\\", "c ", "N;", "{p}", "s|", "s,", "\\,a,"],
]
TEXTS = ["a\nab b\n\nabc aab\nb\n", "ba\n a.b\tc\nAB/a", "é a\naéb\n", "ab\n"]
faults = set()


def disagreement(script, text, settings):
    parsed = parse_script(script)
    try:
        result = evaluate(parsed, [text], settings, dict.fromkeys(parsed.reads, ""), Effort())
    except GaveUp:
        return None
    except Invalid:
        result = None
    if parsed.reads or parsed.writes or parsed.executes:
        return None
    command = ["sed", "--sandbox", *["-n"] * settings.quiet, *["-E"] * settings.extended, "-e", script]
    environment = {"LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/bin"}
    try:
        real = subprocess.run(command, input=text.encode(), capture_output=True, env=environment, timeout=2)
    except subprocess.TimeoutExpired:
        return "sed does not end"
    if result is None:
        return None if real.stderr and real.returncode else "sed accepts it"
    agrees = (real.stdout, real.stderr, real.returncode) == (result.output.encode(), b"", result.status or 0)
    return None if agrees else f"we print {result.output!r}, and sed {real.stdout!r} {real.stderr!r}"


def run(data):
    """The first byte chooses the input and the options."""
    choice = int.from_bytes(data[:1])
    script = "".join(PIECES[byte % len(PIECES)] for byte in data[1:])
    settings = Settings(quiet=bool(choice & 4), extended=bool(choice & 8))
    if script not in faults and (fault := disagreement(script, TEXTS[choice % 4], settings)):
        faults.add(script)
        print(f"FAULT {script!r} {settings} on {TEXTS[choice % 4]!r}: {fault}", flush=True)


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=24"], run)
    atheris.Fuzz()
