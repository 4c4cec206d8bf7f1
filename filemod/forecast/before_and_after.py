"""The tree before the line, and whether a file's bytes outlive the line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from commandmod.model import limits
from commandmod.model.content import Content
from commandmod.model.paths import upwards, within
from commandmod.world.protocols import Kind
from filemod.model import Change, ChangeKind, Recovery
from filemod.tree import lookup
from filemod.tree.ledger import Kept, Ledger, Returned, Way
from filemod.tree.nodes import File, folder_in, kind_of, options
from filemod.tree.original import Original, Stored

Index = defaultdict[str, list[int]]


class TreeBeforeAndAfter:
    def __init__(self, original: Original, ledger: Ledger) -> None:
        self._original, self._ledger = original, ledger

    def original(self, location: str) -> Content | None:
        file = next((option for option in options(self._original.at(location)) if isinstance(option, File)), None)
        return self._original.bytes_of(file) if file else None

    def existing(self, directory: str, wanted: Callable[[str, bool], bool] | None = None) -> Iterator[tuple[str, bool]]:
        return ((location, folder_in(node) is not None) for location, node in self._original.below(directory, wanted))

    def kind(self, path: str, *, follow: bool = False) -> Kind:
        start = self._original.start
        if path.startswith(start) and not self._original.status(start + path[len(start) :].partition("/")[0]):
            return Kind.ABSENT  # as most of a program's words are, which one look can tell
        found = lookup.find(self._original.root, path, self._original.made, follow=follow, hopeful=False)
        ends = options(found.places[0].node) if found.sure else ()
        return kind_of(ends[0]) if len(ends) == 1 else Kind.ABSENT

    def physical(self, path: str) -> str:
        return lookup.find(self._original.root, path, self._original.made, follow=True, hopeful=False).guess

    def names(self, directory: str) -> list[str]:
        folder = folder_in(self._original.at(directory))
        return list(folder.entries()) if folder else []

    def is_mount(self, location: str) -> bool:
        own, above = map(self._original.status, (location, location.rpartition("/")[0] or "/"))
        return bool(own and above and own.device != above.device)

    def is_clobbered(self, location: str) -> bool:
        return location in self._ledger.clobbered

    def recovery(self, home: str, locations: Sequence[str]) -> Recovery:
        from filemod.forecast.recovery import TreeRecovery

        return TreeRecovery(self._original, self._ledger.root, home, locations)

    def tick(self) -> None:
        self._original.budget.tick()

    def extend(self, seconds: float) -> None:
        self._original.budget.extend(seconds)

    def restart(self, seconds: float) -> None:
        self._original.budget.restart(seconds)

    def finish(self) -> None:
        self._original.finish()

    def survives(self, location: str) -> bool:
        """After each step that may destroy a copy, there must surely be another, on that step's way of the line."""
        steps = self._steps_concerning(location)
        return all(self._outlives(location, steps[: count + 1]) for count in range(len(steps)))

    def _steps_concerning(self, location: str) -> list[int]:
        at, copied_from, holding = self._indexes
        steps = self._ledger.steps
        places = [location, *(steps[index].location for index in holding.get(location, ()))]
        found: set[int] = set()
        for place in places:
            for above in upwards(place):
                found.update(at.get(above, ()))
                copies = (steps[index].location + place[len(above) :] for index in copied_from.get(above, ()))
                places += [copy for copy in copies if copy not in places and len(places) < limits.CHOICES]
        return sorted(found)

    def _outlives(self, location: str, steps: list[int]) -> bool:
        """Whether a copy is surely left after the last of these steps."""
        way = self._ledger.provenance[steps[-1]].way
        back, kept = self._keeps(location, way, steps[-1])
        holders, earlier = {location}, -1
        for index in steps:
            self.tick()
            if back and earlier < back.before_step <= index:
                holders.add(location)
            for keep in (each for each in kept if earlier < each.before_step <= index):
                if any(within(each, keep.location) and (not keep.takes or keep.takes(each)) for each in holders):
                    return True
            holders, earlier = self._holders_after(index, holders, location, way), index
        return bool(holders)

    def _keeps(self, location: str, way: Way, last_step: int) -> tuple[Returned | None, list[Kept]]:
        """When the file last came back to its place, and what is surely kept elsewhere despite that."""
        returns = [each for each in self._ledger.returned if each.location == location and each.way.own & way.maybe]
        back = next((each for each in reversed(returns) if each.before_step <= last_step), None)
        return back, [
            each
            for number, each in enumerate(self._ledger.kept)
            if each.way.own & way.surely and not (back and number < back.keeps and each.location == location)
        ]

    def _holders_after(self, index: int, holders: set[str], location: str, way: Way) -> set[str]:
        """The places that surely hold the file's bytes after a step, from those before it."""
        step, (own, sure, source) = self._ledger.steps[index], self._ledger.provenance[index]
        if not own.own & way.maybe:
            return holders
        copies = {step.location + each[len(source) :] for each in holders if source and within(each, source)}
        if location in _originals(step):
            copies.add(step.location)
        elif step.kind is not ChangeKind.CREATE and (sure or not step.moved_to):
            holders = {each for each in holders if not within(each, step.location)}
        return holders | copies if sure and own.own & way.surely else holders

    @cached_property
    def _indexes(self) -> tuple[Index, Index, Index]:
        """The steps by their place, by the folder that they copy, and by the files whose bytes they hold."""
        at, copied_from, holding = Index(list), Index(list), Index(list)
        for index, (step, provenance) in enumerate(zip(self._ledger.steps, self._ledger.provenance, strict=True)):
            if step.kind is not ChangeKind.METADATA:
                at[step.location].append(index)
            if provenance.source:
                copied_from[provenance.source].append(index)
            for original in _originals(step):
                holding[original].append(index)
        return at, copied_from, holding


def _originals(step: Change) -> set[str]:
    """The files on disk whose bytes the step surely leaves, whole, in its file."""
    if step.data is None:
        return set()
    return set.intersection(
        *({piece.location for piece in each.pieces() if isinstance(piece, Stored)} for each in step.data.alternatives())
    )
