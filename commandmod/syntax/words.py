"""Whole words, with the brackets that may hold blanks: extglob groups, subscripts and groups of a regex."""

from __future__ import annotations

from commandmod.syntax import contexts, quoting
from commandmod.syntax.nodes import DoubleQuoted, Literal, Part, Quoted, Word
from commandmod.syntax.patterns import Pattern, joined
from commandmod.syntax.source import Source
from commandmod.syntax.tokens import at_word, skip_blanks, unexpected

# Most words need no more than this. A `<` or `>` after one is left to the full reader, as it may start `<(`.
_PLAIN_WORD = Pattern(r"""[^ \t\n;&|()<>\\'"$`*?\[{~]++(?![^ \t\n;&|)])""")

# The same after blanks, or one whole string in quotes.
_NEXT_PLAIN_WORD = Pattern(
    r"""[ \t]++(?:(?!#)([^ \t\n;&|()<>\\'"$`*?\[{~]++)|('[^']*+')|("[^"\\$`]++"))(?![^ \t\n;&|)])"""
)
# zsh gives a meaning to a few more characters.
_ZSH_PLAIN = r"""(?!=)[^ \t\n;&|()<>\\'"$`*?\[{}~^#]++"""
_ZSH_PLAIN_WORD = Pattern(rf"{_ZSH_PLAIN}(?![^ \t\n;&|)])")
_ZSH_NEXT_PLAIN_WORD = Pattern(rf"""[ \t]++(?:({_ZSH_PLAIN})|('[^']*+')|("[^"\\$`]++"))(?![^ \t\n;&|)])""")
_GROUP_OPENER = Pattern(r"\((?![ \t]*+\))")  # `()` defines a function
_PLAIN_NAME = Pattern(r"[a-z./][a-zA-Z0-9_./-]*+(?![^ \t\n;&|)])")  # no assignment or redirection starts so
_make = tuple.__new__  # a NamedTuple's own constructor takes three times as long


def read_plain_name(source: Source) -> Word | None:
    """A command's first word, if it is as plain as most programs' names are."""
    if source.parent is not None or not (name := _PLAIN_NAME.match(source.text, start := source.pos)):
        return None
    source.count()
    source.pos = name.end()
    return _make(Word, ((_make(Literal, (name[0],)),), start, source.pos, name[0]))


def read_plain_words(source: Source) -> list[Word]:
    """The words that come next, for as long as they are as plain as most arguments are."""
    match, text = (_ZSH_NEXT_PLAIN_WORD if source.zsh else _NEXT_PLAIN_WORD).match, source.text
    found: list[Word] = []
    while source.parent is None and len(found) < source.job.pieces_left and (word := match(text, source.pos)):
        kind = word.lastindex or 0
        start, source.pos = word.span(kind)
        constant = word[kind] if kind == 1 else word[kind][1:-1]
        part: Part = _make(Literal, (constant,)) if kind == 1 else _make(Quoted, (constant,))
        found.append(_make(Word, ((DoubleQuoted((part,)) if kind == 3 else part,), start, source.pos, constant)))
    source.job.pieces_left -= len(found)
    return found


def read_word(source: Source) -> Word:
    start = source.pos
    if plain := (_ZSH_PLAIN_WORD if source.zsh else _PLAIN_WORD).match(source.text, start):
        source.count()
        source.pos = plain.end()
        text = plain[0]
        return Word((Literal(text),), *source.span(start, source.pos), text)
    return _read_zsh_word(source) if source.zsh else finish_word(source, [], start)


def at_group(source: Source) -> bool:
    """In zsh, parentheses in or before a word are part of it: alternatives, or glob qualifiers."""
    return source.zsh and _GROUP_OPENER.match(source.text, source.pos) is not None


def _read_zsh_word(source: Source) -> Word:
    start = source.pos
    parts: list[Part] = []
    if source.text.startswith("=(", start):
        parts.append(source.job.grammar.read_expansion(source, contexts.WORD))
    word = finish_word(source, parts, start)
    bare = "".join(part.text for part in parts if isinstance(part, Literal))
    closes_group = bare.count("}") > bare.count("{") and source.text.endswith("}", start + 1, source.pos)
    if closes_group and isinstance(last := parts[-1], Literal):  # as in `{ls -l}`
        source.pos -= 1
        return quoting.make_word(source, [*parts[:-1], Literal(last.text[:-1])], start)
    return word


def expect_word(source: Source, wanted: str = "a word") -> Word:
    if not (at_word(source) or at_group(source)):
        raise unexpected(source, wanted)
    return read_word(source)


def read_name(source: Source) -> str:
    """A function's or loop variable's name, as written: bash expands nothing in it, and checks it only when it runs."""
    skip_blanks(source)
    start = source.pos
    expect_word(source, "a name")
    return joined(source.text[start : source.pos])


def finish_word(source: Source, parts: list[Part], start: int) -> Word:
    """The word that began at `start` with `parts`."""
    while quoting.read_parts(source, contexts.WORD, parts) == "(" and (
        at_group(source) or (source.extglob and _ends_in_pattern_operator(parts))
    ):
        _read_group(source, parts)
    return quoting.make_word(source, parts, start)


def read_regex(source: Source) -> Word:
    """The right side of `=~`, where `|` is text and parentheses group."""
    start = source.pos
    parts: list[Part] = []
    while (stop := quoting.read_parts(source, contexts.WORD, parts)) in ("(", "|"):
        if stop == "(":
            _read_group(source, parts)
        else:
            parts.append(Literal("|"))
            source.pos += 1
    return quoting.make_word(source, parts, start)


def read_to_closer(source: Source, context: contexts.Context, brackets: str, parts: list[Part]) -> bool:
    """From inside a pair of brackets up to the one that closes it. False if the context stops first."""
    depth = 1
    while (stop := quoting.read_parts(source, context, parts)) and stop in brackets:
        depth += 1 if stop == brackets[0] else -1
        if depth == 0:
            return True
        parts.append(Literal(stop))
        source.pos += 1
    return False


def _read_group(source: Source, parts: list[Part]) -> None:
    start = source.pos
    source.pos += 1
    parts.append(Literal("("))
    if not read_to_closer(source, contexts.GROUP, "()", parts):
        raise source.unclosed("`(`", start)
    parts.append(Literal(")"))
    source.pos += 1


def _ends_in_pattern_operator(parts: list[Part]) -> bool:
    return bool(parts) and isinstance(last := parts[-1], Literal) and last.text[-1] in "?*+@!"
