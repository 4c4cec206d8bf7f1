"""Reads an `sr-file` command line. The program, the forecast and the guard all use this one reader."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from attrs import frozen

USER = "user"
TOOL_RESULT = "tool_result"
POOLS = (USER, TOOL_RESULT)

# The flags of each verb, besides `--cite:POOL`.
VERBS = {"write": ("--content",), "edit": ("--old-string", "--new-string", "--replace-all"), "delete": ()}
_CITE = "--cite:"


class GrammarError(ValueError):
    """The words are no valid `sr-file` command."""


@frozen
class Citation:
    """Words that were said, and the pools to look for them in."""

    quote: str
    sources: tuple[str, ...] = (USER,)


@frozen
class FileCommand:
    """One call of `sr-file`. In a forecast, a text that is not known is None and such a quote is left out."""

    verb: str  # "write", "edit" or "delete"
    path: str
    content: str | None = None  # for a write; without it, standard input is written
    old_string: str | None = None
    new_string: str | None = None
    replace_all: bool = False
    citations: tuple[Citation, ...] = ()


class Unresolved(NamedTuple):
    """A word that is not fully known until the line runs."""

    prefix: str = ""  # what it surely starts with
    shown: str = "…"


Word: TypeAlias = str | Unresolved


class Reading(NamedTuple):
    """A command read from words of which some may be unresolved."""

    command: FileCommand
    path_index: int  # which of the words is the path
    exact: bool  # no unresolved word bears on what the file will hold
    sure: bool  # no unresolved word can make the command invalid


def parse(argv: Sequence[str]) -> FileCommand:
    """Read `sr-file VERB …`, `sr file VERB …` or just `VERB …`. Raises `GrammarError`."""
    if isinstance(argv, str):
        raise TypeError("give the command's words, not one string; commandmod.parse reads a whole line")
    program = argv[0].rpartition("/")[2] if argv else ""
    if program == "sr" and list(argv[1:2]) == ["file"]:
        return read(argv[2:]).command
    return read(argv[1:] if program == "sr-file" else argv).command


def asks_for_help(words: Sequence[Word]) -> bool:
    rest = words[1:] if words and words[0] in VERBS else words
    return list(rest) in (["--help"], ["-h"])


def read(words: Sequence[Word]) -> Reading:
    """Read the words after the program's name. Raises `GrammarError` if they are invalid however they resolve."""
    verb = _verb(words)
    flags: dict[str, Word] = {}
    quotes: list[tuple[Word, tuple[str, ...]]] = []
    operands: list[int] = []
    for index, flag, value in _scan(verb, words):
        if flag is None:
            operands.append(index)
        elif flag.startswith(_CITE):
            quotes.append((_quote(flag, value), _pools(flag)))
        elif flag in flags and flag != "--replace-all":
            raise GrammarError(f"{flag} is given twice")
        else:
            flags[flag] = value
    path_index = _path_index(words, operands)
    if verb == "edit":
        _check_edit(flags)
    path = words[path_index]
    command = FileCommand(
        verb,
        path if isinstance(path, str) else path.shown,
        _known(flags.get("--content")),
        _known(flags.get("--old-string")),
        _known(flags.get("--new-string")),
        flags.get("--replace-all") == "true",
        tuple(Citation(quote, pools) for quote, pools in quotes if isinstance(quote, str)),
    )
    exact = len(operands) == 1 and all(isinstance(value, str) for value in flags.values())
    sure = len(operands) == 1 and len(command.citations) == len(quotes)
    return Reading(command, path_index, exact, sure)


def _verb(words: Sequence[Word]) -> str:
    verb = words[0] if words else None
    if not isinstance(verb, str):
        raise GrammarError("a verb is needed: write, edit or delete")
    if verb not in VERBS:
        raise GrammarError(f"unknown verb {verb!r}: use write, edit or delete")
    return verb


def _scan(verb: str, words: Sequence[Word]) -> Iterator[tuple[int, str | None, Word]]:
    """Each flag with its value, and each operand with None for a flag."""
    remaining = enumerate(words[1:], start=1)
    for index, word in remaining:
        if word == "--":
            yield from ((position, None, operand) for position, operand in remaining)
            return
        spelled, attached, rest = (word if isinstance(word, str) else word.prefix).partition("=")
        if not spelled.startswith("-") or word == "-" or not (attached or isinstance(word, str)):
            yield index, None, word
            continue
        flag = _flag(verb, spelled)
        value: Word = rest if isinstance(word, str) else Unresolved(rest)
        if flag == "--replace-all":
            value = _switch(value) if attached else "true"
        elif not attached:
            if (following := next(remaining, None)) is None:
                raise GrammarError(f"{spelled} needs a value")
            value = following[1]
        yield index, flag, value


def _flag(verb: str, spelled: str) -> str:
    flag = spelled[:2] + spelled[2:].replace("_", "-")
    if flag in VERBS[verb] or flag.startswith(_CITE):
        return flag
    if flag == "--cite":
        raise GrammarError("--cite needs a pool: use --cite:user or --cite:tool_result")
    raise GrammarError(f"unknown flag {spelled!r}: {verb} takes {', '.join([*VERBS[verb], '--cite:POOL'])}")


def _switch(value: Word) -> Word:
    if isinstance(value, str) and value not in ("true", "false"):
        raise GrammarError(f"--replace-all takes no value but true or false, not {value!r}")
    return value


def _pools(flag: str) -> tuple[str, ...]:
    pools = flag.removeprefix(_CITE).replace("-", "_").split(",")
    for pool in pools:
        if pool not in POOLS:
            raise GrammarError(f"unknown pool {pool!r} in --cite: use user, tool_result or user,tool_result")
    return tuple(dict.fromkeys(pools))


def _quote(flag: str, value: Word) -> Word:
    if isinstance(value, str) and not value.strip():
        raise GrammarError(f"the quote after {_CITE}{','.join(_pools(flag))} is empty")
    return value


def _path_index(words: Sequence[Word], operands: list[int]) -> int:
    # An unresolved operand beside a known one may turn out to be no word at all.
    known = [index for index in operands if isinstance(words[index], str)]
    if not operands or len(known) > 1:
        given = ", ".join(repr(words[index]) for index in known[:4])
        raise GrammarError(f"exactly one path is needed, not {len(known)}: {given}" if known else "a path is needed")
    index = (known or operands)[0]
    if not words[index]:
        raise GrammarError("the path is empty")
    return index


def _check_edit(flags: dict[str, Word]) -> None:
    for flag in ("--old-string", "--new-string"):
        if flag not in flags:
            raise GrammarError(f"edit needs {flag}")
    old = flags["--old-string"]
    if old == "":
        raise GrammarError("--old-string is empty: to replace the whole file, use write")
    if isinstance(old, str) and old == flags["--new-string"]:
        raise GrammarError("--old-string and --new-string are equal, so there is nothing to change")


def _known(word: Word | None) -> str | None:
    return word if isinstance(word, str) else None
