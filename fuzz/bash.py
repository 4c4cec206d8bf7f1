"""Fuzz the bash parser: it must never raise, its spans must lie in the text, and it must accept what `bash -n` does.

    python -m fuzz.bash -max_total_time=600

Nothing is executed. Each disagreement is cut down and printed once, and the run goes on.
"""

import sys

import atheris

with atheris.instrument_imports(include=["commandmod.syntax"]):
    from commandmod.syntax import parse_script

from tests.commandmod.syntax.cases import bash_accepts, load
from tests.commandmod.syntax.outline import spans

# A byte stands for a piece of bash, so that a random change is more often nearly valid.
PIECES = [
    *" \t\n;&|()<>\\'\"$`{}[]=+-*?!@#%/:,~^.0129abEx_é",
    *[" "] * 12,
    *["\n", "; ", " a ", " a; "] * 5,
    *(f" {word} " for word in ["if", "then", "elif", "else", "fi", "for", "select", "while", "until", "do", "done"]),
    *(f" {word} " for word in ["case", "in", "esac", "function", "coproc", "time", "{", "}", "!", "[[", "]]"]),
    *(f" {word} " for word in ["declare", "eval", "-p", "--", "-f", "==", "=~", "-eq"]),
    *["&&", "||", "|&", ";;", ";&", ";;&", "((", "))", "()", "$(", "$((", "${", "$[", "<(", ">(", "$'", '$"', "\\\n"],
    *[">>", ">|", "<>", "<&", ">&", "&>", "&>>", "<<<", "<<E", "<<-E", "<<'E'", "\nE\n", "\nE", "{a}>", "2>"],
    *["a=", "a+=", "a=(", "a[", "]=", "${a", "${a:-", "${a/", "${a[", "@(", "$a", '"a"', "'a'", "`a`", "$(a)"],
    *["if a; then ", "; fi", "for a in b; do ", "; done", "case a in ", "a) ", ";; esac", "for ((;;)) ", "a() "],
    *["{ a; }", "(a)", "[[ a ]]", "((a))", "[[ a =~ ", "[[ a == "],
]
LONGEST = 120  # pieces
faults = set()


def disagrees(text):
    script = parse_script(text)
    assert all(0 <= start <= end <= len(text) for start, end in spans(script)), text
    return not (script.error and script.error.limit) and (script.error is None) != bash_accepts(text)


def shortened(text):
    """Drop stretches for as long as the disagreement stays."""
    size = len(text) // 2
    while size:
        for start in range(len(text) - size + 1):
            if disagrees(shorter := text[:start] + text[start + size :]):
                text = shorter
                break
        else:
            size //= 2
    return text


def check(text):
    if disagrees(text) and (text := shortened(text)) not in faults:
        faults.add(text)
        print(f"FAULT {text!r}: {parse_script(text).error or 'we accept it'}", flush=True)


def main():
    seeds = ["", *(case.text for case in load() if "shopt" not in case.text)]

    def run(data):
        """The first four bytes choose a fixture and a place in it, and the rest are put there."""
        seed = seeds[int.from_bytes(data[:2]) % len(seeds)] if data[:1] > b"\x40" else ""
        start = int.from_bytes(data[2:3]) % (len(seed) + 1)
        end = start + int.from_bytes(data[3:4]) % 4
        check(seed[:start] + "".join(PIECES[byte % len(PIECES)] for byte in data[4:]) + seed[end:])

    atheris.Setup([*sys.argv, f"-max_len={LONGEST}"], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
