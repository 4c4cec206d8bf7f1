"""The bytes of git's objects. Those that were promised together are fetched together, since starting git is dear."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice

from commandmod.model import limits, values
from commandmod.model.content import Content, Lazy
from commandmod.world.repository import GitError
from filemod.git.process import Git, records

_BATCH = 1000
_ATTRIBUTES = ("filter", "ident", "working-tree-encoding", "text", "eol", "crlf")
_OFF = ("unspecified", "unset")


class Objects:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._blobs: dict[str, bytes | None] = {}
        self._promised_blobs: dict[str, None] = {}
        self._attributes: dict[str, dict[str, str]] = {}
        self._promised_paths: dict[str, None] = {}
        self._budget = limits.BYTES_READ

    def blob(self, blob: str, path: str | None) -> Content:
        self._promised_blobs[blob] = None
        if path is not None:
            self._promised_paths[path] = None
        return Lazy(lambda: _or_none(lambda: self._checked_out(blob, path)))

    def converts(self, path: str) -> bool:
        attributes = self._attributes_of(path)
        by_setting = self._git.settings.get("core.autocrlf", "false").lower() not in ("false", "no", "off", "0", "")
        return by_setting or any(value not in _OFF for value in attributes.values())

    def _checked_out(self, blob: str, path: str | None) -> bytes | None:
        if path is not None and self._converts_on_checkout(path):
            return None
        if blob not in self._blobs:
            self._fetch(_batch(blob, self._promised_blobs))
        return self._blobs[blob]

    def _converts_on_checkout(self, path: str) -> bool:
        attributes, settings = self._attributes_of(path), self._git.settings
        if any(attributes[name] not in _OFF for name in _ATTRIBUTES[:3]):
            return True
        if attributes["text"] == "unset" or attributes["eol"] == "lf":
            return False
        automatic = settings.get("core.autocrlf", "").lower() not in ("false", "no", "off", "0", "", "input")
        return automatic or "crlf" in (attributes["eol"], settings.get("core.eol", "").lower())

    def _attributes_of(self, path: str) -> dict[str, str]:
        if path not in self._attributes:
            paths = _lines(_batch(path, self._promised_paths), "\0")
            fields = records(self._git.ask("check-attr", "-z", "--stdin", *_ATTRIBUTES, stdin=paths, patient=True))
            for name, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
                self._attributes.setdefault(name, {})[attribute] = value
        return self._attributes[path]

    def _fetch(self, blobs: list[str]) -> None:
        sizes = {}
        for line in self._git.ask("cat-file", "--batch-check", stdin=_lines(blobs, "\n"), patient=True).splitlines():
            name, kind, *size = line.decode().split()
            if kind == "blob" and int(size[0]) <= min(limits.CONTENT_BYTES, self._budget):
                sizes[name] = int(size[0])
                self._budget -= sizes[name]
        output = self._git.ask("cat-file", "--batch", stdin=_lines(sizes, "\n"), patient=True)
        self._blobs.update({blob: None for blob in blobs if blob not in self._blobs})
        end = -1
        for name, length in sizes.items():
            start = output.index(b"\n", end + 1) + 1
            end = start + length
            self._blobs[name] = output[start:end]


def _batch(wanted: str, promised: dict[str, None]) -> list[str]:
    """The wanted item, and others that will probably be wanted next."""
    batch = list(dict.fromkeys([wanted, *islice(promised, _BATCH)]))
    for item in batch:
        promised.pop(item, None)
    return batch


def _lines(items: Iterable[str], end: str) -> bytes:
    return values.encode("".join(item + end for item in items))


def _or_none(read: Callable[[], bytes | None]) -> bytes | None:
    try:
        return read()
    except GitError:
        return None
