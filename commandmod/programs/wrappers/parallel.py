"""GNU parallel."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model import limits, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles

# Each replacement string, as shell code that gives it from the job's first argument.
_REPLACEMENTS = {"{}": '"$1"', "{.}": '"${1%.*}"', "{/}": '"${1##*/}"', "{//}": '"$(dirname "$1")"'}


def _parallel(call: Call) -> Outcome:
    follow_option_roles(call)
    words = call.operands
    split = words.index(":::") if ":::" in words else len(words)
    code = values.join(" ", words[:split])
    items: Sequence[Value] = words[split + 1 :]
    if split == len(words):
        items = call.stdin().records("\0" if call.options.has("null") else "\n")
    several_sources = any(values.prefix(word).startswith(":::") for word in (*words[:split], *items))
    pieces = re.split(r"(\{[^{}\s]*\})", code) if isinstance(code, str) else []
    if not code or not pieces or call.options.undeclared or several_sources or set(pieces[1::2]) - set(_REPLACEMENTS):
        return call.unknown_program("what parallel runs is not known")
    script = "".join(_REPLACEMENTS.get(piece, piece) for piece in pieces) + (' "$1"' if len(pieces) == 1 else "")
    with call.state.any_order():
        for item in items if len(items) <= limits.LOOP_ROUNDS else [values.generalize(items)]:
            with call.context.entering(doubtful=call.context.frame.doubtful or not isinstance(item, str)):
                call.run_shell(script, ["bash", values.single(item)])
    return None


PROGRAMS = (
    Program(
        "parallel",
        "-0 --null, -j -P --jobs=N, -k --keep-order, --bar, --eta, --progress, --halt=WHEN, --joblog=WRITE,"
        "--line-buffer, -r --no-run-if-empty, --tag, -t --verbose, -u --ungroup, --will-cite",
        order="first",
        run=_parallel,
        omits="*",
        summary="Runs shell code for each item of one list.",
    ),
)
