"""The part of Perl's regular expressions that PCRE, Rust and Python all read the same way."""

from __future__ import annotations

import re
from functools import lru_cache

from commandmod.languages.effort import GaveUp
from commandmod.languages.matching import Alphabet, Translation
from commandmod.languages.posix_regex import MOST_CHARACTERS

CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "a": "\a"}
_TOKEN = (
    r"(?s)\\Q[^\\]*(?:\\E|\Z)|\\x[0-7][0-9a-fA-F]|\\.?|\[\^?(?:\\.|[^\]\\\[])+\]"
    r"|\(\?(?:[:=!]|<[=!])|(?:[*+?]|\{[0-9]{1,2}(?:,[0-9]{0,3})?\})\??|."
)
_ASSERTIONS = {r"\b": r"\b", r"\A": r"\A", r"\z": r"\Z"}
_CLASSES = (r"\d", r"\D", r"\w", r"\W", r"\s", r"\S")
_MOST_DEPTH = 30


@lru_cache(maxsize=256)
def translate(pattern: str, flags: str = "", *, bytewise: bool = False, rust: bool = False) -> Translation:
    """`flags` are of "i", "m" and "s". If `bytewise`, each character of the pattern and the text stands for a byte."""
    if len(pattern) > MOST_CHARACTERS or ("i" in flags and not pattern.isascii()):
        raise GaveUp("the pattern is too long, or its case depends on the locale")
    tokens = re.findall(_TOKEN, pattern)
    if rust and any(token.startswith(("(?=", "(?!", "(?<", r"\Q")) or _differs_in_rust(token) for token in tokens):
        raise GaveUp("Rust reads the pattern in another way")
    _check_structure(tokens)
    source = "".join(_translated(token, flags) for token in tokens)
    literal = "i" not in flags and all(token[0] not in r".[(|*+?{\$^" or _is_escaped_sign(token) for token in tokens)
    by_class = "i" in flags or any(each in pattern for each in (*_CLASSES, r"\b"))
    if bytewise:
        alphabet = Alphabet.BYTES
    else:
        alphabet = Alphabet.ASCII if by_class else Alphabet.UNICODE
    return Translation(f"(?a{'i' * ('i' in flags)}){source}", tokens.count("("), alphabet, literal)


def _is_escaped_sign(token: str) -> bool:
    return len(token) == 2 and token[0] == "\\" and token[1].isascii() and not token[1].isalnum()


def _differs_in_rust(token: str) -> bool:
    if token[0] == "[":
        operators = ("&&", "--", "~~")
        return any(each in token for each in operators) or any(map(_differs_in_rust, re.findall(r"(?s)\\.", token)))
    return token == r"\n" or (_is_escaped_sign(token) and token[1] not in r"\.+*?()|[]{}^$#&-~")


def _repeats(token: str) -> bool:
    return token[0] in "*+?" or (token[0] == "{" and len(token) > 1)


def _check_structure(tokens: list[str]) -> None:
    """Refuse what is malformed, and repeated groups in which engines may keep different captures or loop."""
    opened: list[int] = []
    group: list[str] = []
    size = len(tokens)
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else "("
        if token[0] == "(":
            opened.append(index)
        elif token == ")":
            if not opened:
                raise GaveUp("an unmatched `)`")
            group = tokens[opened.pop() : index + 1]
            if group[0].startswith("(?<") and any(_repeats(each) or each == "|" for each in group):
                raise GaveUp("a look-behind of varying length")
        elif _repeats(token):
            size += _repeated_size(token, group if before == ")" else [before])
        if len(opened) > _MOST_DEPTH or size > MOST_CHARACTERS:
            raise GaveUp("the pattern is too large")
    if opened:
        raise GaveUp("an unmatched `(`")


def _repeated_size(repeat: str, repeated: list[str]) -> int:
    """How many tokens a counted repeat of one token, or of a group, adds when it is written out."""
    last = repeated[-1]
    if last[0] in "(|^$" or _repeats(last) or last in _ASSERTIONS or last.startswith(r"\Q"):
        raise GaveUp(f"`{repeat}` has nothing plain to repeat")
    if last == ")" and not _is_plain_group(repeated):
        raise GaveUp("a repeated group that is nested or may be empty")
    counts = [int(count) for count in re.findall("[0-9]+", repeat)]
    if counts != sorted(counts):
        raise GaveUp("an empty count")
    return max(counts, default=0) * len(repeated)


def _is_plain_group(group: list[str]) -> bool:
    """Whether it has no group inside, and each of its alternatives takes at least one character."""
    takes = False
    for token, after in zip(group[1:], [*group[2:], ")"], strict=True):
        if token[0] == "(" or (token in "|)" and not takes):
            return False
        consumes = token[0] not in "^$|" and not _repeats(token) and token not in _ASSERTIONS and token[:2] != r"\Q"
        takes = token != "|" and (takes or (consumes and not after.startswith(("*", "?", "{0"))))
    return group[0] in ("(", "(?:")


def _translated(token: str, flags: str) -> str:
    if token == ".":
        return "." if "s" in flags else r"[^\n]"
    if token == "^":
        return r"(?:\A|(?<=\n)(?!\Z))" if "m" in flags else r"\A"
    if token == "$":
        return r"(?=\n|\Z)" if "m" in flags else "$"
    if token in ("[", "{"):
        raise GaveUp(f"engines differ on this `{token}`")
    if token[0] == "[":
        return _bracket(token)
    if token.startswith(r"\Q"):
        return re.escape(token[2:].removesuffix(r"\E"))
    if token[0] in "()|" or _repeats(token):
        return token
    return _ASSERTIONS.get(token) or _member(token)


def _member(token: str) -> str:
    if token in _CLASSES or (len(token) == 4 and token[1] == "x"):
        return token
    if token[0] != "\\" or _is_escaped_sign(token):
        return re.escape(token[-1])
    if token[1:] not in CONTROLS:
        raise GaveUp(f"the escape {token}")
    return re.escape(CONTROLS[token[1]])


def _bracket(token: str) -> str:
    negation = "^" if token[1] == "^" else ""
    members = re.findall(r"(?s)\\x[0-7][0-9a-fA-F]|\\.|[!-~]-[^\\]|.", token[1 + len(negation) : -1])
    backwards = any(len(member) == 3 and member[0] > member[2] for member in members)
    if not members or "-" in members[1:-1] or backwards:
        raise GaveUp("engines differ on these brackets")
    listed = (f"{re.escape(each[0])}-{re.escape(each[2])}" if len(each) == 3 else _member(each) for each in members)
    return f"[{negation}{''.join(listed)}]"
