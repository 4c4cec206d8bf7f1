"""`os.listdir`, `os.walk` and the globs, against the tree."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.globs import patterns
from commandmod.languages.python.effects import STEPS_PER_ITEM, Effects
from commandmod.languages.python.objects import Items
from commandmod.languages.python.pure_paths import join
from commandmod.model import values
from commandmod.model.values import Value
from commandmod.world.protocols import Entry, Kind

_MOST_ENTRIES = 3_000  # past it, the rest is known only by its shape


class Lister:
    """One listing by the code. `exact` says afterwards whether it found all that there is."""

    def __init__(self, effects: Effects) -> None:
        self._effects, self._host = effects, effects.host
        self._left = _MOST_ENTRIES
        self.exact = True

    def entries(self, directory: str) -> list[Entry]:
        listing = self._host.listing(directory or ".") if self._left > 0 else None
        if listing is None:
            self.exact = self.exact and self._host.stat(directory or ".").is_a(Kind.DIRECTORY) is False
            return []
        self._left -= len(listing.entries)
        self._effects.earned_steps += STEPS_PER_ITEM * len(listing.entries)
        self.exact = self.exact and listing.complete and all(entry.sure for entry in listing.entries)
        return list(listing.entries)

    def result(self, members: list[object], others: object) -> Items:
        """`others` stands for the entries that were not listed."""
        cut_short = self._left <= 0 or self._host.world.blind
        return Items([*members, others] if cut_short else members, exact=self.exact and not cut_short, ordered=False)

    def walk(self, top: str) -> Iterator[tuple[str, list[str], list[str]]]:
        pending = [top]
        while pending:
            directory = pending.pop()
            folders: list[str] = []
            files: list[str] = []
            for entry in self.entries(directory):
                path = str(join(directory, entry.name))
                leads_to = self._host.stat(path).kind if entry.kind is Kind.SYMLINK else entry.kind
                (folders if leads_to is Kind.DIRECTORY else files).append(entry.name)
                if entry.kind is Kind.DIRECTORY:
                    pending.append(path)
            yield directory, folders, files

    def glob(self, start: str, pattern: str, *, hidden: bool, recursive: bool) -> list[str]:
        found = ["/" if pattern.startswith("/") else start]
        parts = [part for part in pattern.split("/") if part]
        for index, part in enumerate(parts):
            if part == "**" and recursive:
                with_files = index == len(parts) - 1 and not hidden
                found = [below for path in found for below in self._all_below(path, hidden, with_files)]
            else:
                found = [match for path in found for match in self._matches(path, part, hidden)]
        if pattern.endswith("/"):
            found = [path + "/" for path in found if self._host.stat(path).kind is Kind.DIRECTORY]
        return [path for path in found if path]

    def _matches(self, directory: str, part: str, hidden: bool) -> list[str]:
        if any(character in part for character in "*?["):
            matches, dots = patterns.matcher(part.replace("\\", "\\\\")), hidden or part.startswith(".")
            names = (entry.name for entry in self.entries(directory))
            return [str(join(directory, name)) for name in names if matches(name) and (dots or name[0] != ".")]
        exists = self._host.stat(path := str(join(directory, part)), follow=False).exists
        self.exact = self.exact and exists is not None
        return [] if exists is False else [path]

    def _all_below(self, top: str, hidden: bool, with_files: bool) -> list[str]:
        found, pending = [top], [top]
        while pending:
            directory = pending.pop()
            for entry in self.entries(directory):
                if (hidden or entry.name[0] != ".") and (with_files or entry.kind is Kind.DIRECTORY):
                    found.append(str(join(directory, entry.name)))
                    pending += found[-1:] if entry.kind is Kind.DIRECTORY else []
        return found


def shape_of(start: str, pattern: str) -> Value:
    shape = patterns.path_shape(pattern)
    return shape if pattern.startswith("/") else values.concat(start or ".", "/", shape)
