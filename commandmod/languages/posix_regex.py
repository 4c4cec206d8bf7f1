"""POSIX basic and extended regular expressions, with GNU's additions, translated to Python's syntax."""

from __future__ import annotations

import re
from functools import lru_cache

from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.matching import Alphabet, Pattern, Translation

MOST_CHARACTERS = 10_000  # in a pattern, with its counted repeats written out
_MOST_DEPTH = 30
_WORD = r"\p{L}0-9_"
_SPACE = r" \t-\r"
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}  # the least and the most
_CLASSES = {
    "alnum": (r"\p{L}0-9", Alphabet.LETTERS),
    "alpha": (r"\p{L}", Alphabet.LETTERS),
    "blank": (r" \t", Alphabet.LETTERS),
    "cntrl": (r"\x00-\x1f\x7f", Alphabet.LETTERS),
    "digit": ("0-9", Alphabet.UNICODE),
    "graph": ("!-~", Alphabet.ASCII),
    "lower": ("a-z", Alphabet.SIGNS),
    "print": (" -~", Alphabet.ASCII),
    "punct": (r"!-/:-@\[-`{-~", Alphabet.ASCII),
    "space": (_SPACE, Alphabet.LETTERS),
    "upper": ("A-Z", Alphabet.SIGNS),
    "xdigit": ("0-9A-Fa-f", Alphabet.UNICODE),
}
_SETS = {r"\w": f"[{_WORD}]", r"\W": f"[^{_WORD}]", r"\s": f"[{_SPACE}]", r"\S": f"[^{_SPACE}]"}
_BOUNDARIES = {r"\b": r"\b", r"\<": r"\m", r"\>": r"\M"}
_OPERATORS = "(){|+?"  # in the basic syntax these take a backslash


def compile_posix(
    pattern: str, *, extended: bool, ignore_case: bool = False, captures: bool = True, effort: Effort | None = None
) -> Pattern | None:
    """The pattern, or None if it is invalid or might not match as GNU's does. `captures` is whether groups matter."""
    try:
        translation = translate(pattern, extended, ignore_case)
    except (Invalid, GaveUp):
        return None
    if captures and not translation.exact_groups:
        return None
    return Pattern(translation, ignore_case=ignore_case, effort=effort)


@lru_cache(maxsize=256)
def translate(pattern: str, extended: bool, ignore_case: bool = False) -> Translation:
    """Raises `Invalid` for what every GNU program refuses, and `GaveUp` for what they may read differently."""
    if len(pattern) > MOST_CHARACTERS or "\0" in pattern:
        raise GaveUp("the pattern is too long, or holds a NUL")
    if ignore_case and not pattern.isascii():
        raise GaveUp("case depends on the locale")
    return _Translator(pattern, extended, ignore_case).translate()


def bracket_end(text: str, start: int) -> int:
    """The index just past the bracket expression that opens at `start`, or -1 if it is not closed."""
    index = start + 1 + text.startswith("^", start + 1)
    index += text.startswith("]", index)
    while index < len(text) and text[index] != "]":
        if text.startswith(("[:", "[.", "[="), index):
            index = text.find(text[index + 1] + "]", index + 2)
            if index < 0:
                return -1
            index += 1
        index += 1
    return index + 1 if index < len(text) else -1


class _Piece:
    """A translated part of a pattern."""

    __slots__ = ("anchored", "may_be_empty", "size", "source", "varies")

    def __init__(self, source: str, *, may_be_empty: bool = False, anchored: bool = False) -> None:
        self.source, self.may_be_empty, self.anchored = source, may_be_empty or anchored, anchored
        self.varies = False  # it holds a repeat or an alternative
        self.size = 1

    def absorb(self, parts: list[_Piece]) -> _Piece:
        self.anchored = any(part.anchored for part in parts)
        self.varies = any(part.varies for part in parts)
        self.size = sum(part.size for part in parts)
        if self.size > MOST_CHARACTERS:
            raise GaveUp("the pattern is too large")
        return self


class _Translator:
    def __init__(self, pattern: str, extended: bool, ignore_case: bool) -> None:
        self.pattern, self.extended, self.ignore_case = pattern, extended, ignore_case
        self.index = self.groups = 0
        self.closed: set[int] = set()
        self.alphabet = Alphabet.BYTES
        self.literal = self.exact_groups = True
        self.longest = self.refers_back = False

    def translate(self) -> Translation:
        whole = self._alternatives(0)
        if self.index < len(self.pattern):
            raise GaveUp("an unmatched `)`") if self.extended else Invalid("an unmatched `\\)`")
        if self.refers_back and self.longest:
            raise GaveUp("a back-reference among alternatives")
        return Translation(whole.source, self.groups, self.alphabet, self.literal, self.longest, self.exact_groups)

    def _peek(self) -> tuple[str, int]:
        """The next token, spelled as in the extended syntax, and its length."""
        token = self.pattern[self.index : self.index + 1]
        if token == "\\":
            token = self.pattern[self.index : self.index + 2]
        if self.extended or not token or token[-1] not in _OPERATORS:
            return token, len(token)
        return (token[1], 2) if len(token) == 2 else ("\\" + token, 1)

    def _take(self) -> str:
        token, length = self._peek()
        self.index += length
        return token

    def _narrow(self, alphabet: Alphabet) -> None:
        self.literal = False
        self.alphabet = min(self.alphabet, alphabet)

    def _alternatives(self, depth: int) -> _Piece:
        branches = [self._branch(depth)]
        while self._peek()[0] == "|":
            self._take()
            branches.append(self._branch(depth))
        if len(branches) == 1:
            return branches[0]
        source = "|".join(branch.source for branch in branches)
        whole = _Piece(source, may_be_empty=any(branch.may_be_empty for branch in branches)).absorb(branches)
        self.literal, self.longest, whole.varies = False, True, True
        self.exact_groups &= all(branch.source for branch in branches)
        return whole

    def _branch(self, depth: int) -> _Piece:
        pieces: list[_Piece] = []
        while self._peek()[0] not in ("", "|", ")"):
            groups = self.groups
            piece = self._atom(pieces, depth)
            plain_star = piece.source == r"\A" and not self.extended and self._peek()[0] == "*"
            if not plain_star and self._peek()[0] in ("*", "+", "?", "{"):
                self._repeat(piece, self.groups - groups)
            pieces.append(piece)
        source = "".join(piece.source for piece in pieces)
        return _Piece(source, may_be_empty=all(piece.may_be_empty for piece in pieces)).absorb(pieces)

    def _atom(self, before: list[_Piece], depth: int) -> _Piece:
        token = self._take()
        if token == "(":
            return self._group(depth)
        if token == "[":
            return self._bracket()
        if token == ".":
            self._narrow(Alphabet.UNICODE)
            return _Piece(".")
        if token == "^" and (self.extended or not before):
            return self._anchor(r"\A", inner=bool(before))
        if token == "$" and ((last := self._peek()[0] in ("", "|", ")")) or self.extended):
            return self._anchor(r"\Z", inner=not last)
        opens = not before or (len(before) == 1 and before[0].source == r"\A")
        if token in ("+", "?", "{") or (token == "*" and (self.extended or not opens)):
            raise GaveUp(f"`{token}` has nothing plain to repeat")
        return self._escape(token) if token[0] == "\\" else self._character(token)

    def _anchor(self, source: str, *, inner: bool) -> _Piece:
        if inner:
            raise GaveUp("an anchor inside a pattern")
        return _Piece(source, anchored=True)

    def _character(self, character: str) -> _Piece:
        if "\ud800" <= character <= "\udfff":
            raise GaveUp("the pattern is not UTF-8")
        return _Piece(re.escape(character))

    def _escape(self, token: str) -> _Piece:
        if token == "\\":
            raise Invalid("a trailing backslash")
        if token in _SETS or token in _BOUNDARIES:
            self._narrow(Alphabet.LETTERS)
            return _Piece(_SETS[token]) if token in _SETS else _Piece(_BOUNDARIES[token], anchored=True)
        if token[1] in "123456789":
            if int(token[1]) not in self.closed:
                raise Invalid("a back-reference to no group")
            self._narrow(Alphabet.UNICODE)
            self.refers_back = True
            return _Piece(f"(?:{token})", may_be_empty=True)
        if token[1].isalnum() or token[1] in "`'":
            raise GaveUp(f"programs differ on `{token}`")
        return self._character(token[1])

    def _group(self, depth: int) -> _Piece:
        if depth == _MOST_DEPTH:
            raise GaveUp("the pattern is nested too deeply")
        number = self.groups = self.groups + 1
        piece = self._alternatives(depth + 1)
        if self._take() != ")":
            raise Invalid("an unmatched `(`")
        self.closed.add(number)
        self.literal = False
        piece.source = f"({piece.source})"
        return piece

    def _repeat(self, piece: _Piece, groups: int) -> None:
        token = self._take()
        least, most = self._interval() if token == "{" else _COUNTS[token]
        if self.extended and token in "*+" and self._peek()[0] == "?":  # not lazy, but optional
            self._take()
            least = 0
        if piece.anchored or piece.source.startswith("(?:"):
            raise GaveUp("a repeated anchor or back-reference")
        if groups:
            self.longest = True
            nested = most != 1 and (groups > 1 or (token == "{" and (piece.varies or least != most)))
            self.exact_groups &= not (piece.may_be_empty or nested)
        piece.source += f"{{{least},{'' if most is None else most}}}"
        piece.size *= max(least, most or 1)
        piece.may_be_empty |= least == 0
        piece.varies, self.literal = True, False

    def _interval(self) -> tuple[int, int | None]:
        closer = "}" if self.extended else r"\}"
        end = self.pattern.find(closer, self.index)
        found = re.fullmatch(r"([0-9]{0,4})(,?)([0-9]{0,4})", self.pattern[self.index : max(end, 0)])
        if not found or not found[0] or (found[3] and not found[2]):
            raise GaveUp("programs differ on a stray `{`")
        self.index = end + len(closer)
        least = int(found[1] or 0)
        most: int | None = least
        if found[2]:
            most = int(found[3]) if found[3] else None
        if most is not None and most < max(least, 1):
            raise GaveUp("an empty count")
        return least, most

    def _bracket(self) -> _Piece:
        end = bracket_end(self.pattern, self.index - 1)
        if end < 0:
            raise Invalid("an unmatched `[`")
        body, self.index = self.pattern[self.index : end - 1], end
        negation = "^" if body.startswith("^") else ""
        body = body[len(negation) :]
        if body[0] == body[-1] == ":" or "[." in body or "[=" in body:
            raise GaveUp("a collating element, or a class outside its brackets")
        self._narrow(Alphabet.UNICODE)
        members = re.findall(r"\[:.*?:\]|.-.|.", body, re.DOTALL)
        if "-" in members[1:-1] or any(member[0] == "-" and len(member) > 1 for member in members[1:]):
            raise GaveUp("a stray `-` in brackets")
        return _Piece(f"[{negation}{''.join(map(self._member, members))}]")

    def _member(self, member: str) -> str:
        if len(member) == 1:
            return self._character(member).source
        if member.startswith("[:"):
            if member[2:-2] not in _CLASSES or (self.ignore_case and member[2:-2] in ("upper", "lower")):
                raise GaveUp(f"the class {member}")
            source, alphabet = _CLASSES[member[2:-2]]
            self._narrow(alphabet)
            return source
        first, last = member[0], member[2]
        if not any(low <= first <= last <= high for low, high in ("09", "az", "AZ")):
            raise GaveUp("a range that depends on the locale")
        self._narrow(Alphabet.LETTERS if first.isdigit() else Alphabet.SIGNS)
        return member


def is_portable(source: str, *, extended: bool, escapes: str = "") -> bool:
    """Whether BSD's library reads the pattern as GNU's does. `escapes` are letters that the program itself replaces."""
    tokens, index = [], 0
    while index < len(source):
        end = bracket_end(source, index) if source[index] == "[" else index + 1 + (source[index] == "\\")
        if end < 0:
            return False
        tokens.append(source[index:end])
        index = end
    if "\n" in source or any(token[0] == "[" and re.search(r"\\[A-Za-z]|\[:[<>]:\]", token) for token in tokens):
        return False
    foreign = "<>`'" + ("" if extended else "+?|")
    own = escapes + ("" if extended else "123456789")
    escaped = (token[1:] for token in tokens if token[0] == "\\")
    if any(each in foreign or (each.isalnum() and each not in own) for each in escaped):
        return False
    shape = "".join(token if len(token) == 1 or (not extended and token[1] in "(){}") else "a" for token in tokens)
    # An empty alternative, a repeat of a repeat or of nothing, or an interval with no lower bound.
    odd = r"(?:^|[(|^])[*+?{]|(?:^|[(|])[|)]|\|$|[*+?}][*+?{]|\{(?!\d)" if extended else r"[*}](?:\*|\\\{)|\\\{(?!\d)"
    return not re.search(odd, shape)
