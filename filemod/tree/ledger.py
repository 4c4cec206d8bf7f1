"""What all the ways of one line have done, in the order it was walked."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from commandmod.model.event import Unknown
from commandmod.model.operations import Step
from commandmod.model.tuples import NamedTuple
from filemod.model import Attempt, Change, Read
from filemod.tree.nodes import File


class Way(NamedTuple):
    """Which earlier steps lie on a way of the line, as sets of bits: one for each stretch between forks."""

    own: int = 0  # 0 until the stretch has a step
    surely: int = 0
    maybe: int = 0


class Provenance(NamedTuple):
    way: Way
    sure: bool  # it happens whenever its way is taken
    source: str | None  # the folder that it is a copy of


class Kept(NamedTuple):
    before_step: int
    location: str
    takes: Callable[[str], bool] | None
    way: Way


class Returned(NamedTuple):
    """A file that was kept is back in its place, and its copy is gone."""

    before_step: int
    location: str
    keeps: int  # how many came before it
    way: Way


class Write(NamedTuple):
    step: int | None  # None for opening a file, which need not change it
    file: File
    opened: int  # the number of writes before its file was opened


class Ledger:
    def __init__(self, root: str) -> None:
        self.root = root
        self._inside = root.rstrip("/") + "/"
        self.steps: list[Change] = []
        self.provenance: list[Provenance] = []  # one for each step
        self.last_step: dict[str, int] = {}  # by location
        self.idle: list[Attempt] = []
        self.writes: list[Write] = []
        self.reads: dict[Hashable, Read] = {}
        self.read_count = 0
        self.files_read: dict[File, list[int]] = {}  # each with the numbers of its reads
        self.unknowns: list[Unknown] = []
        self.kept: list[Kept] = []
        self.returned: list[Returned] = []
        self.names: dict[File, list[str]] = {}  # where each has been linked or moved
        self.carried: list[tuple[str, str, Step]] = []  # each folder that is copied or moved, and where to
        self.listed: set[str] = set()  # folders that a glob or a search has gone through
        self.clobbered: set[str] = set()  # files that are read only after being truncated for writing
        self.cut_short = False  # a search has met more files than we follow one by one
        self.temporary: list[str] = []  # names that stand in for random ones
        self.stretches = 0

    def shown(self, location: str) -> str:
        if location.startswith(self._inside):
            return location[len(self._inside) :] or "."
        return "." if location == self.root else location

    def add(self, change: Change, provenance: Provenance) -> int:
        index = self.last_step[change.location] = len(self.steps)
        self.steps.append(change)
        self.provenance.append(provenance)
        return index
