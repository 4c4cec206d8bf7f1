"""zsh's options. `Scope.options` holds each by the name under which it is off in a fresh zsh, as `nomultios` is."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Outcome, Value

UNMODELLED = "unmodelled"  # stands for any option that changes how code is read in a way that we don't follow

_SYNONYMS = {"globdots": "dotglob", "chaselinks": "physical", "verbose": "xtrace", "cdablevars": "cdable_vars"}
_OFF_AT_FIRST = frozenset(
    {"allexport", "bsdecho", "dotglob", "errexit", "extendedglob", "localoptions", "nullglob", "physical", "pipefail"}
    | {"shwordsplit", "xtrace", *_SYNONYMS}
)
_ON_AT_FIRST = frozenset(
    {"bareglobqual", "caseglob", "clobber", "equals", "exec", "glob", "multios", "nomatch", "unset"}
)
_IDLE = (
    "hist", "banghist", "inc", "share", "prompt", "beep", "monitor", "notify", "hup", "checkjobs", "bgnice", "rcs",
    "globalrcs", "interactive", "login", "pushdsilent", "rmstar", "warn", "typesetsilent", "aliases", "correct",
)  # fmt: skip
_LETTERS = {"a": "allexport", "e": "errexit", "n": "noexec", "u": "nounset", "v": "verbose", "x": "xtrace"}
_LETTERS |= {"C": "noclobber", "F": "noglob", "G": "nullglob", "y": "shwordsplit", "3": "nonomatch", "4": "globdots"}
_IDLE_LETTERS = "cdfilms"


def setting(spelling: Value, on: bool) -> dict[str, Outcome]:
    """For `setopt NAME` or `unsetopt NAME`. Case and underscores don't count, and `no` turns a name round."""
    written = spelling.lower().replace("_", "") if isinstance(spelling, str) else UNMODELLED
    for name, wanted in ((written, on), (written.removeprefix("no"), not on)):
        if name in _OFF_AT_FIRST:
            return {_SYNONYMS.get(name, name): wanted}
        if name in _ON_AT_FIRST:
            return {f"no{name}": not wanted}
        if name.startswith(_IDLE):
            return {}
    return {UNMODELLED: True}


def read_options(words: Sequence[Value]) -> tuple[dict[str, Outcome], str, list[Value] | None]:
    """As `options.read_options`, for zsh's `set` and its command line."""
    options: dict[str, Outcome] = {}
    letters = ""
    pending = list(reversed(words))
    while pending and isinstance(word := pending[-1], str) and word.startswith(("-", "+")):
        pending.pop()
        if word in ("--", "-"):
            return options, letters, pending[::-1]
        on = word[0] == "-"
        letters += word[1:] if on else ""
        for letter in word[1:]:
            if letter == "o":
                options |= setting(pending.pop(), on) if pending else {}
            elif letter not in _IDLE_LETTERS:
                options |= setting(_LETTERS.get(letter, UNMODELLED), on)
    return options, letters, pending[::-1] or None
