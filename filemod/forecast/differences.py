"""The forecast of what has happened already: the differences between two trees, as the changes that would make them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from filemod.forecast.before_and_after import TreeBeforeAndAfter
from filemod.model import Change, ChangeKind, FileType, Forecast
from filemod.sources.budget import Budget
from filemod.sources.disk import DISK
from filemod.tree.ledger import Ledger
from filemod.tree.original import Original

INSIDE = "/…"  # stands for the files of a submodule, which are not listed


class Version(NamedTuple):
    """A file as one of the trees has it. A link's content is its target, and a submodule is a directory."""

    location: str
    content: Content
    type: FileType = FileType.FILE
    executable: bool = False


class Difference(NamedTuple):
    """Between two locations, it is a move. If both versions share one `Content`, the bytes are the same."""

    before: Version | None
    after: Version | None

    @property
    def is_move(self) -> bool:
        return bool(self.before and self.after and self.before.location != self.after.location)

    @property
    def is_only_of_mode(self) -> bool:
        before, after = self
        return bool(before and after and before._replace(executable=after.executable) == after)

    def locations(self) -> Iterator[str]:
        for version in filter(None, (self.before, self.after) if self.is_move else [self.after or self.before]):
            yield version.location
            if version.type is FileType.DIRECTORY:
                yield version.location + INSIDE


def forecast_of(root: str, differences: Sequence[Difference]) -> Forecast:
    """It has only steps, and no limit on time."""
    steps = tuple(step for each in differences for step in _steps(root, each))
    return Forecast((), steps, (), (), root, root, _Before(root, differences))


def _steps(root: str, difference: Difference) -> Iterator[Change]:
    before, after = difference
    if before and after and not difference.is_move and _is_folder(before) == _is_folder(after):
        if before.content is not after.content or before.type is not after.type:
            yield from _changes(root, after, ChangeKind.MODIFY)
        if before.executable != after.executable:
            yield from _changes(root, after, ChangeKind.METADATA)
        return
    if before:
        yield from _changes(root, before, ChangeKind.DELETE, after.location if after and difference.is_move else None)
    if after:
        yield from _changes(root, after, ChangeKind.CREATE)


def _is_folder(version: Version) -> bool:
    return version.type is FileType.DIRECTORY


def _changes(root: str, version: Version, kind: ChangeKind, moved_to: str | None = None) -> Iterator[Change]:
    existed, data = kind is not ChangeKind.CREATE, None if kind is ChangeKind.DELETE else version.content
    for location in Difference(None, version).locations():
        path = location.removeprefix(root.rstrip("/") + "/")
        yield Change(path, kind, version.type, existed, True, (0, 0), location=location, data=data, moved_to=moved_to)


class _Before(TreeBeforeAndAfter):
    """The disk, with the files that differ as they were."""

    def __init__(self, root: str, differences: Sequence[Difference]) -> None:
        super().__init__(Original(DISK, Budget(float("inf")), None, ""), Ledger(root))
        self._versions = {before.location: (before, after) for before, after in differences if before}

    def original(self, location: str) -> Content | None:
        return self._versions[location][0].content if location in self._versions else None

    def survives(self, location: str) -> bool:
        if location not in self._versions:
            return True
        before, after = self._versions[location]
        return bool(after and after.content.extends(before.content))
