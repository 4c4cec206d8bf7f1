"""Reads many blobs through one git. Asking for each in turn would take longer than all the rest of a large diff."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from subprocess import Popen
from typing import IO

from commandmod.model import limits
from commandmod.world.repository import GitError
from filemod.git.process import Git

_MOST_AHEAD = 200  # so many ids fit into any pipe, so git's answers can wait until all are written
_KEPT_BYTES = 2 * limits.CONTENT_BYTES
_CHUNK = 1024 * 1024


class Blobs:
    """Close it after use."""

    def __init__(self, git: Git) -> None:
        self._git, self._processes = git, ExitStack()
        self._places: dict[str, tuple[Sequence[str], int]] = {}
        self._fetched: dict[str, bytes | None] = {}
        self._room, self._ahead = _KEPT_BYTES, 8

    def close(self) -> None:
        self._processes.close()

    def expect(self, blobs: Sequence[str]) -> None:
        """If one of these is read, those after it will probably be too."""
        self._places.update((blob, (blobs, index)) for index, blob in enumerate(blobs))

    def size(self, blob: str) -> int | None:
        """None if git doesn't have it."""
        return next(_answers(self._sizes, [blob]))[1]

    def read(self, blob: str) -> bytes | None:
        """None if it is too large."""
        if blob not in self._fetched:
            blobs, index = self._places.get(blob, ([blob], 0))
            self._fetch([blob, *blobs[max(index - 1, 0) : index + self._ahead]])  # its old version comes first
        if blob not in self._fetched:
            raise missing(blob)
        return self._fetched[blob]

    def _fetch(self, blobs: Sequence[str]) -> None:
        """The first is sure to be kept. The larger they turn out, the fewer are asked for next time."""
        if self._room < limits.CONTENT_BYTES:
            self._fetched, self._room = {}, _KEPT_BYTES
        passed = 0
        for blob, size in _answers(self._contents, [*dict.fromkeys(blobs)]):
            if size is not None:
                self._receive(blob, size)
                passed += size
        self._ahead = min(self._ahead * 2, _MOST_AHEAD) if passed < _KEPT_BYTES // 8 else max(self._ahead // 4, 2)

    def _receive(self, blob: str, size: int) -> None:
        output, is_too_large = self._contents.stdout, size > limits.CONTENT_BYTES
        assert output is not None
        data = None if is_too_large or size > self._room else output.read(size)
        is_whole = _skip(output, size + 1 if data is None else 1)
        if is_whole and (is_too_large or data is not None):
            self._fetched[blob] = data
            self._room -= len(data or b"")

    @cached_property
    def _sizes(self) -> Popen[bytes]:
        return self._processes.enter_context(self._git.serving("--no-replace-objects", "cat-file", "--batch-check"))

    @cached_property
    def _contents(self) -> Popen[bytes]:
        return self._processes.enter_context(self._git.serving("--no-replace-objects", "cat-file", "--batch"))


def missing(blob: str) -> GitError:
    return GitError(f"git can't read the object {blob}")


def _answers(process: Popen[bytes], blobs: Sequence[str]) -> Iterator[tuple[str, int | None]]:
    """Each with its size, from the line with which `cat-file` starts an answer."""
    assert process.stdin is not None and process.stdout is not None
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), "\n".join(blobs).encode() + b"\n")
    for blob in blobs:
        fields = process.stdout.readline().split()
        yield blob, int(fields[2]) if len(fields) == 3 else None


def _skip(output: IO[bytes], size: int) -> bool:
    while size and (skipped := output.read(min(size, _CHUNK))):
        size -= len(skipped)
    return not size
