"""The names in one commit, and where its links lead."""

from __future__ import annotations

import os

from commandmod.model import values
from commandmod.model.paths import child
from filemod.git.diffs import Differ
from filemod.git.process import records

_LINK = "120000 "
_MOST_LINKS = 40  # as the kernel follows


class Listing:
    """Paths are absolute."""

    def __init__(self, differ: Differ, tree: str) -> None:
        self._differ, top = differ, differ.root.rstrip("/")
        entries = records(differ.git.ask("--no-replace-objects", "ls-tree", "-r", "-z", tree))
        self._entries = {f"{top}/{path}": fields for fields, _, path in (each.partition("\t") for each in entries)}

    def named(self, name: str) -> list[str]:
        return [path for path in self._entries if path.endswith("/" + name)]

    def physical(self, path: str) -> str:
        done, names, followed = "/", path.split("/")[::-1], 0
        while names:
            here = os.path.normpath(child(done, names.pop()))
            fields = self._entries.get(here, "")
            if fields.startswith(_LINK) and (followed := followed + 1) <= _MOST_LINKS:
                target = values.decode(self._differ.blobs.read(fields.split()[2]) or b"")
                here = "/" if target.startswith("/") else done
                names += target.split("/")[::-1]
            done = here
        return done
