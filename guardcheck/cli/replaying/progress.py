"""A progress bar, drawn only on a terminal."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from typing import TextIO

_CELLS = 30
_REDRAW_SECONDS = 0.1


class Progress:
    """Follows the bytes read. `total` is 0 if it is not known, as for a pipe."""

    def __init__(self, stream: TextIO, total: int) -> None:
        self._stream = stream if stream.isatty() else None
        self._total, self._done, self._next = total, 0, 0.0

    def reading(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        for line in lines:
            self._done += len(line)
            if self._stream and time.monotonic() >= self._next:
                self._next = time.monotonic() + _REDRAW_SECONDS
                self._draw(self._bar())
            yield line

    def clear(self) -> None:
        self._draw("")

    def _bar(self) -> str:
        if not self._total:
            return f"{self._done:,} bytes read"
        share = min(1.0, self._done / self._total)
        return f"[{'#' * int(share * _CELLS):-<{_CELLS}}] {share:4.0%}"

    def _draw(self, text: str) -> None:
        if self._stream:
            print(f"\r{text:<{_CELLS + 8}}\r", end="", file=self._stream, flush=True)
