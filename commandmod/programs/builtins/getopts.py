"""getopts."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.expansion.store import Store, is_exact
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.variables import UNSET


def _getopts(call: Call) -> Outcome:
    if len(call.words) < 2 or not isinstance(name := call.words[1], str):
        return None
    store, letters = Store(call.context, call.state), call.words[0]
    position = store.number(store.setting("OPTIND") or "1")
    words = call.words[2:] or call.state.scope.arguments
    if position is not None and position > 0 and isinstance(letters, str) and is_exact(words[: position + 1]):
        rest = words[position - 1 :]
        if not rest or rest[0] in ("-", "--", "") or values.prefix(rest[0])[:1] not in ("", "-"):
            store.put("OPTIND", str(min(position, len(words) + 1) + (bool(rest) and rest[0] == "--")))
            store.put(name, "?")
            call.state.scope.variables["OPTARG"] = UNSET
            return call.finish(1)
        if option := _whole_option(letters, rest):
            letter, argument, used = option
            store.put(name, letter)
            store.put("OPTIND", str(position + used))
            call.state.scope.set("OPTARG", argument)
            return call.finish(0)
    for each, value in ((name, values.UNKNOWN_NAME), ("OPTARG", values.UNKNOWN), ("OPTIND", values.UNKNOWN_NUMBER)):
        store.put(each, value)
    return None


def _whole_option(letters: str, words: Sequence[Value]) -> tuple[str, Value | None, int] | None:
    """The letter, its argument, and how many words they take. None for an error, or for a cluster."""
    word = values.known(words[0]) or ""
    letter, attached = word[1:2], word[2:]
    if not letter.isalnum() or letter not in letters:
        return None
    if f"{letter}:" not in letters:
        return None if attached else (letter, None, 1)
    if attached:
        return letter, attached, 1
    return (letter, words[1], 2) if words[1:] else None


PROGRAMS = (Program("getopts", order="none", run=_getopts, summary="Followed, but for clusters and errors."),)
