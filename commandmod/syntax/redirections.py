"""Redirections."""

from __future__ import annotations

import re

from commandmod.syntax import heredocs, quoting, words
from commandmod.syntax.nodes import Literal, Redirect
from commandmod.syntax.patterns import NAME, Pattern, joined
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import skip_blanks, unexpected

_START = Pattern(
    rf"(?:(?:(?P<number>(?:[0-9]·)++)|\{{·(?P<name>{NAME}(?:\[[^\]\[\s;&|()<>'\"`\\]+\])?)\}}·)(?!&))?"
    r"(?P<operator><·<·[<-]|<·[<>&]|>·[>|&]|[<>](?!·\()|&·>(?:·>)?)"
)
# zsh takes one digit for a descriptor, and has more spellings, in which `!` or `|` overrides noclobber.
_ZSH_START = Pattern(
    rf"(?:(?:(?P<number>[0-9])|\{{(?P<name>{NAME})\}}[ \t]*+)(?!&))?"
    r"(?P<operator><<[<-]|<[<>&]|(?:&>>?|>>?&|>>)[|!]?|>[|!]|>(?!\()|<(?!\(|[0-9]*+-[0-9]*+>))"
)
_ZSH_SPELLINGS = {">>&": "&>>", ">>&|": "&>>|", ">&|": "&>|"}
FIRST_CHARACTERS = frozenset("<>&{0123456789")
_LARGEST_DESCRIPTOR = 2**31 - 1


def match_start(source: Source) -> re.Match[str] | None:
    """The descriptor and operator, if a redirection comes next."""
    if skip_blanks(source) not in FIRST_CHARACTERS:
        return None
    found = (_ZSH_START if source.zsh else _START).match(source.text, source.pos)
    if found and found["number"]:
        digits = joined(found["number"]).lstrip("0")
        if len(digits) > len(str(_LARGEST_DESCRIPTOR)) or int(digits or "0") > _LARGEST_DESCRIPTOR:
            return None
    return found


def read_redirect(source: Source) -> Redirect | None:
    found = match_start(source)
    if found is None:
        return None
    source.pos = found.end()
    operator = joined(found["operator"])
    if source.zsh:
        operator = _ZSH_SPELLINGS.get(operator := operator.replace("!", "|"), operator)
    duplicates = operator in ("<&", ">&")
    following = match_start(source)
    if following and not (duplicates and following["number"]):
        raise unexpected(source, f"a word after `{operator}`")
    start = source.pos
    if duplicates and source.peek() == "-":  # a token by itself: `>&-x` closes, and passes x
        source.pos += 1
        target = quoting.make_word(source, [Literal("-")], start)
    else:
        target = words.expect_word(source, f"a word after `{operator}`")
    heredoc = None
    if operator in ("<<", "<<-"):
        written = source.text[start : source.pos]
        target, heredoc = heredocs.ask_for(source, target, written, strips_tabs=operator == "<<-")
    return Redirect(operator, _descriptor(found), target, heredoc, *source.span(found.start(), source.pos))


def _descriptor(found: re.Match[str]) -> int | str | None:
    if found["number"]:
        return int(joined(found["number"]).lstrip("0") or "0")
    return joined(found["name"]) if found["name"] else None
