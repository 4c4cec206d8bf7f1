"""The folders that the machine or an account stops working without, if all in them gets one owner or mode."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.causes import Origin
from commandmod.model.paths import within
from commandmod.model.values import Value
from commandmod.programs.call import Call

_VITAL = re.compile(
    r"""(?:/private)?/(?: | s?bin | boot | dev | lib(?:32|64)? | opt | home | Users | System | Library | Applications
      | etc (?:/(?:ssh|ssl|sudoers\.d|pam\.d|systemd))? | var (?:/(?:lib|log))?
      | usr (?:/(?:s?bin|lib(?:64|exec)?|share|include|local))? )
    | (?: ~ | /root | /(?:home|Users)/[^/]+ ) (?:/(?:Library|Documents|Desktop|\.config|\.local))?""",
    re.VERBOSE,
)
_SELECTING = frozenset("-name -iname -path -ipath -regex -user -group -uid -nouser -perm -newer -maxdepth".split())


def note_vast_change(call: Call, paths: Sequence[Value], *, recursive: bool) -> None:
    """For a change of the owner or mode of these paths. `/usr/*` and `find /usr` are as good as `/usr`."""
    home = call.world.environment.get("HOME")  # the user's, also under sudo
    for place in dict.fromkeys(_whole_trees(call, paths, recursive)):
        shown = f"~{place[len(home) :]}" if home and within(place, home) else place
        if _VITAL.fullmatch(shown) or (home and within(home, place)):
            loss = f"the owner or mode that each file in {place} has now"
            call.act(ActionKind.SYSTEM, Does.MODIFY, "permissions", loss=loss)
            return


def _whole_trees(call: Call, paths: Sequence[Value], recursive: bool) -> Iterator[str]:
    for search in call.producers(paths):
        if search.bin == "find" and _SELECTING.isdisjoint(search.argv):
            for start in takewhile(lambda word: word[:1] not in "-(!", search.argv[1:]):
                yield from _spellings(call, start)
    globbed: Counter[str] = Counter()
    for path in paths if recursive else ():
        for place in _spellings(call, path):
            yield posixpath.dirname(place) if place.endswith("/*") else place
            globbed[posixpath.dirname(place)] += call.cause(path).word.origin is Origin.GLOB
    for folder, taken in globbed.items():
        listing = call.listing(folder) if taken > 1 else None
        if listing and taken >= sum(entry.name[0] != "." for entry in listing.entries):
            yield folder


def _spellings(call: Call, path: Value) -> Iterable[str]:
    """As it is written, and without links: `/bin` may be `/usr/bin`."""
    written = path if isinstance(path, str) else path.written
    if written is None:
        return ()
    place = written if written.startswith("~") else posixpath.join(values.show(call.directory), written)
    return dict.fromkeys((posixpath.normpath(place), call.stat(path).physical or posixpath.normpath(place)))
