"""What archives and compressed files hold, on disk or made earlier in the line, and undoing compression in memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from io import BufferedIOBase, BytesIO

from commandmod.model import content, limits
from commandmod.model.content import Content, Lazy
from commandmod.model.tuples import NamedTuple
from commandmod.world.protocols import Kind

_MAGIC = {
    "gzip": b"\x1f\x8b",
    "bzip2": b"BZh",
    "xz": b"\xfd7zXZ\0",
    "lzma": b"\x5d\0\0",
    "zstd": b"\x28\xb5\x2f\xfd",
    "compress": b"\x1f\x9d",
    "lzip": b"LZIP",
    "lz4": b"\x04\x22\x4d\x18",
}
_CHUNK = 1024 * 1024


class Member(NamedTuple):
    name: str
    kind: Kind
    data: Content = content.UNKNOWN_CONTENT
    link: str | None = None  # where a symlink points, or the member that a file is a hard link to
    mode: int | None = None
    sure: bool = True


class Contents(NamedTuple):
    members: Sequence[Member]
    complete: bool = True


NOTHING_KNOWN = Contents((), complete=False)


class Unreadable(Exception):
    """It is surely not what the program expects, so the program fails."""


class Archive(Content):
    """An archive that the line makes. Its bytes are unknown, and its members are gathered only if it is unpacked."""

    __slots__ = ("contents", "form")
    binary = True

    def __init__(self, form: str, contents: Callable[[], Contents]) -> None:
        self.form, self.contents = form, contents


class Compressed(Content):
    __slots__ = ("form", "inner")
    binary = True

    def __init__(self, form: str, inner: Content) -> None:
        self.form, self.inner = form, inner

    def origins(self) -> frozenset[str]:
        return self.inner.origins()


def settled(data: Content) -> Content:
    """The content itself, in place of a promise of it."""
    while isinstance(data, Lazy):
        data = data.result()
    return data


def form_of(source: Content) -> str | None:
    """How it is compressed: "" if it is not, and None if we can't tell."""
    source = settled(source)
    if isinstance(source, Compressed):
        return source.form
    data = source.read()
    return None if data is None else next((form for form, magic in _MAGIC.items() if data.startswith(magic)), "")


def expand(source: Content, most: int, tick: Callable[[], None]) -> Content | bytes | None:
    """What compressed content holds; None if we can't tell. Raises `LimitExceeded` past `most` bytes."""
    source = settled(source)
    if isinstance(source, Compressed):
        return source.inner
    data = source.read()
    stream = None if data is None else _open(form_of(source), data)
    if stream is None:
        return None
    chunks: list[bytes] = []
    while chunk := _next_chunk(stream):
        tick()
        chunks.append(chunk)
        if len(chunks) * _CHUNK > most + _CHUNK:
            raise limits.LimitExceeded("bytes unpacked from an archive", most)
    return b"".join(chunks)


def expand_lazily(source: Content, tick: Callable[[], None]) -> Content:
    """For output, where too much or a fault only makes the bytes unknown."""

    def compute() -> Content | bytes | None:
        try:
            return expand(source, limits.CONTENT_BYTES, tick)
        except (Unreadable, limits.LimitExceeded):
            return None

    return Lazy(compute, source)


def _open(form: str | None, data: bytes) -> BufferedIOBase | None:
    try:
        if form == "gzip":
            import gzip

            return gzip.GzipFile(fileobj=BytesIO(data))
        if form == "bzip2":
            import bz2

            return bz2.BZ2File(BytesIO(data))
        if form in ("xz", "lzma"):
            import lzma

            return lzma.LZMAFile(BytesIO(data))
    except ImportError:  # Python can be built without them
        pass
    return None


def _next_chunk(stream: BufferedIOBase) -> bytes:
    try:
        return stream.read(_CHUNK)
    except Exception as error:  # each library has errors of its own for damaged data
        raise Unreadable from error
