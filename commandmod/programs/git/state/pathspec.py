"""Pathspecs: the words with which git's commands choose files. Paths are relative to the top of the work tree."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from commandmod.globs.wildmatch import has_wildcard, matcher
from commandmod.model import values
from commandmod.model.paths import lineage
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Partial, Value
from commandmod.programs.git.state.ledger import Refused
from commandmod.world.repository import GitError

_NO_PATH = "\0"
_SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}
_MAGIC = frozenset({"top", "exclude", "literal", "glob", "icase"})


class Item(NamedTuple):
    text: str  # it takes this path and all below; with a slash at its end, only what is below
    pattern: Callable[[str], object] | None = None  # it takes the paths that pass this too
    stem: str = ""  # what they all start with
    excludes: bool = False

    def takes(self, path: str) -> bool:
        return path == self.text or self.is_above(path) or bool(self.pattern and self.pattern(path))

    def is_above(self, path: str) -> bool:
        return path.startswith(self.text and self.text.removesuffix("/") + "/")


class Pathspec:
    """A word that is partly unknown takes every path that it might, and makes the pathspec not `exact`."""

    __slots__ = ("_excluded", "_literals", "_patterns", "exact", "items")

    def __init__(self, items: Sequence[Item], *, exact: bool = True) -> None:
        self.items, self.exact = [item for item in items if not item.excludes], exact
        self._excluded = [item for item in items if item.excludes]
        self._literals = {item.text for item in self.items}
        self._patterns = [item.pattern for item in self.items if item.pattern]

    def takes(self, path: str) -> bool:
        taken = self._names(path) or any(pattern(path) for pattern in self._patterns)
        return taken and not any(item.takes(path) for item in self._excluded)

    def takes_directory(self, path: str) -> bool:
        return self.takes(path) or self.takes(path + "/")

    def takes_all_in(self, directory: str) -> bool:
        return self._names(directory + "/") and not self.excludes_in(directory)

    def looks_into(self, directory: str) -> bool:
        """Whether an item may take something in the directory without taking the directory itself."""
        reaching = (item for item in self.items if _may_reach(item, directory))
        return any(not (item.takes(directory) or item.takes(directory + "/")) for item in reaching)

    def excludes_in(self, directory: str) -> bool:
        return any(_may_reach(item, directory) for item in self._excluded)

    def starts_like(self, path: str) -> bool:
        """Git's first, rough test of a path: whether it and some item are alike as far as both are literal."""
        stems = (item.stem if item.pattern else item.text for item in (*self.items, *self._excluded))
        return any(path.startswith(stem) or stem.startswith(path) for stem in stems)

    def reaches(self, directory: str) -> bool:
        """Whether it may take the directory, or anything in it."""
        return any(_may_reach(item, directory) for item in self.items)

    def literal_paths(self) -> list[str]:
        """The paths at or below which it takes all, unless it has a pattern or takes the top."""
        return [] if self._patterns or "" in self._literals else [text.removesuffix("/") for text in self._literals]

    def select(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if self.takes(path)]

    def unmatched(self, paths: Sequence[str]) -> list[Item]:
        """The items that take none of these paths."""
        if not self.exact:
            return []
        names = {name for path in paths for name in _spellings(path)}
        names |= {""} if paths else set()
        unnamed = (item for item in self.items if item.text not in names)
        return [item for item in unnamed if not (item.pattern and any(map(item.pattern, paths)))]

    def _names(self, path: str) -> bool:
        return "" in self._literals or not self._literals.isdisjoint(_spellings(path))


EVERYTHING = Pathspec([Item("")])


def above(path: str) -> Iterator[str]:
    """Each directory above the path, short of the top."""
    return lineage(path.rpartition("/")[0])


def _spellings(path: str) -> Iterator[str]:
    yield path
    for directory in above(path):
        yield from (directory, directory + "/")


def _may_reach(item: Item, directory: str) -> bool:
    inside = directory + "/"
    if item.pattern:
        return inside.startswith(item.stem) or item.stem.startswith(inside)
    return item.is_above(inside) or item.text.startswith(inside)


def parse(
    words: Sequence[Value], prefix: str, magic: frozenset[str], inside: Callable[[str], str], default: str
) -> Pathspec:
    """`inside` makes an absolute path relative to the top. Without a word that includes, it takes `default`."""
    items = [_item(word, prefix, magic, inside) for word in words if isinstance(word, str)]
    vague = [word for word in words if isinstance(word, Partial)]
    items += (_vague_item(word, prefix) for word in vague if not word.prefix.startswith((":!", ":^", ":(exclude")))
    if all(item.excludes for item in items):
        items.append(Item(default))
    return Pathspec(items, exact=not vague)


def _item(word: str, prefix: str, magic: frozenset[str], inside: Callable[[str], str]) -> Item:
    if not word:
        raise Refused("an empty pathspec")
    if word.startswith(":") and "verbatim" not in magic:
        given, word = _split_magic(word)
        magic = (magic - {"literal", "glob"} if given & {"literal", "glob"} else magic) | given
    if "top" in magic:
        text, prefix = word, ""
    else:
        text = _clean(inside(word) if word.startswith("/") else prefix + word)
        prefix = posixpath.commonprefix([prefix, text])
    literal = magic & {"literal", "verbatim"} or not has_wildcard(text[len(prefix) :])
    if literal and "icase" not in magic:
        return Item(text, excludes="exclude" in magic)
    fixed = text if literal else prefix
    pattern = re.sub(r"[*?[\\]", r"\\\g<0>", fixed) + text[len(fixed) :]
    test = matcher(pattern, slashes="glob" not in magic, fold="icase" in magic)
    if "icase" in magic:
        return Item(text, lambda path: any(map(test, _spellings(path) if literal else [path])), "", "exclude" in magic)
    return Item(text, test, prefix + re.split(r"[*?[\\]", text[len(prefix) :])[0], "exclude" in magic)


def _split_magic(word: str) -> tuple[frozenset[str], str]:
    if word.startswith(":("):
        names, closed, rest = word[2:].partition(")")
        magic = frozenset(filter(None, names.split(",")))
        if not closed or magic - _MAGIC:
            raise GitError(f"the pathspec {word} is not modelled")
        return magic, rest
    rest = word[1:].lstrip("/!^")
    return frozenset(_SHORT_MAGIC[sign] for sign in word[1 : len(word) - len(rest)]), rest.removeprefix(":")


def _clean(path: str) -> str:
    cleaned = posixpath.normpath(path)
    if cleaned.partition("/")[0] == "..":
        raise Refused("a path lies outside the repository")
    if cleaned == ".":
        return ""
    return cleaned + "/" if path.rpartition("/")[2] in ("", ".", "..") else cleaned


def _vague_item(word: Partial, prefix: str) -> Item:
    if word.prefix.startswith("./"):
        word = Partial((word.prefix[2:], *word.parts[1:]))
    spelled = values.show(word._replace(written=None))
    if spelled.startswith(("/", ":")) or has_wildcard(spelled) or {".", ".."} & set(spelled.split("/")):
        return Item("")
    whole = word if word.parts[0] is values.Hole.ANY else values.concat(prefix, word)
    pieces = values.parts_of(whole)
    pattern = "".join(piece if isinstance(piece, str) else "*" for piece in pieces)
    if has_wildcard(prefix) or "//" in pattern:
        return Item("")
    # A hole at the start may be the path of the top itself.
    test = matcher("*" + pattern[2:] if pattern.startswith("*/") else pattern, slashes=True)
    return Item(_NO_PATH, lambda path: any(map(test, _spellings(path))), values.prefix(whole))
