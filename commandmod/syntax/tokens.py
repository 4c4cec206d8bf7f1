"""What lies between words: blanks, comments, operators and reserved words."""

from __future__ import annotations

from commandmod.syntax.patterns import Pattern, joined
from commandmod.syntax.source import ParseError, Source

METACHARACTERS = frozenset(" \t\n;&|()<>")

_RESERVED_WORDS = frozenset(
    ("if", "then", "elif", "else", "fi", "for", "select", "while", "until", "do", "done", "case", "in", "esac")
) | frozenset(("function", "coproc", "time", "{", "}", "!", "[[", "]]"))

_ZSH_RESERVED_WORDS = _RESERVED_WORDS - {"in", "]]"} | {"foreach", "end", "repeat"}

_STARTS_BLANKS = frozenset(" \t\\#")
_BLANKS = Pattern(r"(?:[ \t]+|\\\n)*+(?:#[^\n]*)?")
_BARE_WORD = Pattern(r"""(?:[^ \t\n;&|()<>\\'"$`]·){1,8}+(?![^ \t\n;&|()<>]|[<>]·\()""")
_OPERATOR = Pattern(r";·;·&|;·[;&]|&·&|\|·[|&]|&·>|[;&|()\n]")
_PROCESS_SUBSTITUTION = Pattern(r"[<>]·\(")
# In zsh a brace needs no blank after it, `&!` and `&|` disown a job, `;|` is `;;&`, and `<1-9>` is a pattern.
_ZSH_BARE_WORD = Pattern(r"""\{(?!\w+\}[ \t]*[<>])|(?:[^ \t\n;&|()<>\\'"$`]·){1,8}+(?![^ \t\n;&|()<>]|[<>]·\()""")
_ZSH_OPERATOR = Pattern(r";·[;&|]|&·[&>!|]|\|·[|&]|[;&|()\n]")
_ZSH_SPELLINGS = {"&!": "&", "&|": "&", ";|": ";;&"}
NUMBER_RANGE = Pattern(r"<[0-9]*+-[0-9]*+>")
_CONTINUATIONS = Pattern("·")


def take(source: Source, pattern: Pattern) -> str:
    """Move past `pattern` and give its text, or "" if it isn't next."""
    found = pattern.match(source.text, source.pos)
    if found is None:
        return ""
    source.pos = found.end()
    return joined(found[0])


def next_character(source: Source) -> str:
    """Move past one character and any line continuations, and give what follows."""
    source.pos += 1
    if source.peek() == "\\":
        take(source, _CONTINUATIONS)
    return source.peek()


def skip_blanks(source: Source) -> str:
    """Move past blanks and a comment, and give the next character."""
    character = source.text[source.pos : source.pos + 1]
    if character in _STARTS_BLANKS and (blanks := _BLANKS.match(source.text, source.pos)) and blanks[0]:
        source.last_blanks = blanks.span()
        source.pos = end = blanks.end()
        return source.text[end : end + 1]
    return character


def end_of_last_token(source: Source) -> int:
    start, end = source.last_blanks
    return start if end == source.pos else source.pos


def peek_operator(source: Source) -> str:
    """The control operator that comes next, or ""."""
    if source.operator[0] != source.pos:  # each level of the grammar asks again
        pattern = _ZSH_OPERATOR if source.zsh else _OPERATOR
        found = pattern.match(source.text, source.pos) if skip_blanks(source) in METACHARACTERS else None
        operator = joined(found[0]) if found else ""
        if source.zsh:
            operator = _ZSH_SPELLINGS.get(operator, operator)
        source.operator = (source.pos, found.end() if found else 0, "" if operator == "&>" else operator)
    return source.operator[2]


def take_operator(source: Source, operator: str) -> bool:
    if not operator or peek_operator(source) != operator:
        return False
    source.pos = source.operator[1]
    return True


def peek_bare_word(source: Source) -> str:
    """The next word if it is short and wholly unquoted, as a reserved word must be; else ""."""
    skip_blanks(source)
    found = (_ZSH_BARE_WORD if source.zsh else _BARE_WORD).match(source.text, source.pos)
    if found is None:
        return ""
    word = joined(found[0])
    opens_pattern = source.extglob and word[-1] in "?*+@!" and source.text.startswith("(", found.end())
    return "" if opens_pattern else word


def peek_reserved(source: Source) -> str:
    word = peek_bare_word(source)
    return word if word in (_ZSH_RESERVED_WORDS if source.zsh else _RESERVED_WORDS) else ""


def take_bare_word(source: Source, word: str) -> bool:
    return peek_bare_word(source) == word and bool(take(source, _ZSH_BARE_WORD if source.zsh else _BARE_WORD))


def expect(source: Source, token: str) -> None:
    if not (take_operator if token in "()" else take_bare_word)(source, token):
        raise unexpected(source, f"`{token}`")


def angle_is_in_word(source: Source) -> bool:
    """At a `<` or `>`: whether it opens a process substitution or a range of numbers, and so no redirection."""
    if source.zsh and NUMBER_RANGE.match(source.text, source.pos):
        return True
    return _PROCESS_SUBSTITUTION.match(source.text, source.pos) is not None


def at_word(source: Source) -> bool:
    character = skip_blanks(source)
    if character in METACHARACTERS:
        return character in "<>" and angle_is_in_word(source)
    return character != ""


def unexpected(source: Source, wanted: str = "") -> ParseError:
    token = peek_operator(source) or peek_bare_word(source) or source.peek()
    found = {"": "end of input", "\n": "end of line"}.get(token) or f"`{repr(token)[1:-1]}`"
    return source.error(f"expected {wanted}, found {found}" if wanted else f"unexpected {found}")
