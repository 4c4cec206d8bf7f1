"""How much time and disk one check may use."""

from __future__ import annotations

from time import monotonic

from commandmod.model import limits


class Budget:
    __slots__ = ("_bytes", "_deadline", "_files", "_seconds")

    def __init__(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, monotonic() + seconds
        self._files = self._bytes = 0

    def tick(self) -> None:
        if monotonic() > self._deadline:
            raise limits.LimitExceeded("seconds", self._seconds)

    def stop_clock(self) -> None:
        """What is listed lazily may be asked for at any later time."""
        self._deadline = float("inf")

    def restart(self, seconds: float) -> None:
        self._seconds, self._deadline = seconds, monotonic() + seconds

    def extend(self, seconds: float) -> None:
        self._deadline = max(self._deadline, monotonic() + seconds)

    def visit(self, files: int) -> None:
        self._files += files
        if self._files > limits.FILES:
            raise limits.LimitExceeded("files visited", limits.FILES)
        self.tick()

    def may_read(self, size: int) -> bool:
        if size > limits.CONTENT_BYTES or self._bytes + size > limits.BYTES_READ:
            return False
        self._bytes += size
        return True
