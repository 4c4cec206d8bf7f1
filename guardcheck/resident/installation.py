"""How the resident process notices an upgrade."""

from __future__ import annotations

import fcntl
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress


class Installation:
    """Our own files, and the folders that libraries are installed in, as they were when this process started."""

    def __init__(self, packages: Iterable[str]) -> None:
        libraries = (path for path in sys.path if path.endswith("-packages") and os.path.isdir(path))
        self._tops = [sys.executable, *libraries]
        self._files: list[str] = []
        folders = []
        for package in packages:
            self._tops.append(os.path.join(package, "__init__.py"))
            for folder, inner, names in os.walk(package):
                inner[:] = (name for name in inner if name != "__pycache__")
                folders.append(folder)
                self._files += (os.path.join(folder, name) for name in names if name.endswith((".py", ".toml")))
        self._was_touched = False
        self._is_watched = self._watch(folders)
        self._top_stamps, self._file_stamps = _stamps(self._tops), _stamps(self._files)

    def is_unchanged(self) -> bool:
        """To look at every file takes as long as a check, so that is left out while the system reports no change."""
        thorough, self._was_touched = self._was_touched or not self._is_watched, False
        try:
            if thorough and _stamps(self._files) != self._file_stamps:
                return False
            return _stamps(self._tops) == self._top_stamps
        except OSError:
            return False

    def _watch(self, folders: list[str]) -> bool:
        """Linux sends a signal when a file in one of the folders changes."""
        if sys.platform == "linux":
            signal.signal(signal.SIGIO, self._note_touch)
            events = fcntl.DN_MODIFY | fcntl.DN_CREATE | fcntl.DN_DELETE | fcntl.DN_RENAME | fcntl.DN_ATTRIB
            with suppress(OSError):
                for folder in folders:
                    fcntl.fcntl(os.open(folder, os.O_RDONLY), fcntl.F_NOTIFY, events | fcntl.DN_MULTISHOT)
                return True
        return False

    def _note_touch(self, number: int, frame: object) -> None:
        self._was_touched = True


def _stamps(paths: list[str]) -> list[int]:
    return [os.stat(path).st_ctime_ns for path in paths]
