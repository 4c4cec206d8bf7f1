"""The options of `set`, which a shell's command line takes too."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Outcome, Value

_LETTERS = {"a": "allexport", "e": "errexit", "f": "noglob", "n": "noexec", "u": "nounset", "x": "xtrace"}
_LETTERS |= {"v": "xtrace", "B": "braceexpand", "C": "noclobber", "E": "errtrace", "k": "keyword", "P": "physical"}
STEERING = ("errexit", "noglob", "noclobber", "pipefail", "dotglob", "nullglob", "globstar", "extglob", "nocaseglob")


def read_options(words: Sequence[Value]) -> tuple[dict[str, Outcome], str, list[Value] | None]:
    """The options by their long names, all the letters that were turned on, and the words after them, if any."""
    options: dict[str, Outcome] = {}
    letters = ""
    pending = list(reversed(words))
    while pending and isinstance(word := pending[-1], str) and word.startswith(("-", "+")):
        pending.pop()
        if word in ("--", "-"):
            return options, letters, pending[::-1] if pending or word == "--" else None
        on = word[0] == "-"
        letters += word[1:] if on else ""
        for letter in word[1:]:
            name = pending.pop() if letter in "oO" and pending else _LETTERS.get(letter)
            if name == "braceexpand":
                options["nobraceexpand"] = not on
            elif isinstance(name, str):
                options[name] = on
            elif name is not None:
                options.update(dict.fromkeys(STEERING))
    return options, letters, pending[::-1] or None
