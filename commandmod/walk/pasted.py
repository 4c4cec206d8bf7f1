"""Shell code into which `xargs -I` or `find -exec` pastes names that are not known."""

from __future__ import annotations

from commandmod.model.values import Partial

PASTING = frozenset({"xargs", "gxargs", "find", "gfind", "fd", "parallel"})
VARIABLE = "__pasted"


def with_variable(code: Partial) -> str:
    """The code with an expansion of `VARIABLE` for each name, quoted as the name would be."""
    pieces, quote = [], ""
    for part in code.parts:
        if isinstance(part, str):
            pieces.append(part)
            quote = _open_quote(part, quote)
        else:
            pieces.append(f"'\"${{{VARIABLE}}}\"'" if quote == "'" else f"${{{VARIABLE}}}")
    return "".join(pieces)


def _open_quote(text: str, quote: str) -> str:
    escaped = False
    for character in text:
        if not escaped and character in "'\"" and quote in ("", character):
            quote = "" if quote else character
        escaped = character == "\\" and not escaped and quote != "'"
    return quote
