"""Lists the members of tar and zip archives."""

from __future__ import annotations

import stat
from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

from commandmod.model import content, limits, values
from commandmod.model.content import Content, Lazy
from commandmod.programs.archives.packed import (
    NOTHING_KNOWN,
    Archive,
    Contents,
    Member,
    Unreadable,
    expand,
    form_of,
    settled,
)
from commandmod.world.protocols import Kind

if TYPE_CHECKING:
    import tarfile
    import zipfile

UNPACKED_BYTES = 1024**3  # that the members of one archive claim to have
_UNIX = 3
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def read_tar(source: Content, tick: Callable[[], None]) -> Contents:
    """Compressed or not. Raises `Unreadable` if it is no tar archive."""
    data: Content | bytes | None = source
    if form_of(source):
        try:
            data = expand(source, limits.BYTES_READ, tick)
        except Unreadable:  # what lies before the damage is still unpacked
            return NOTHING_KNOWN
    if isinstance(data, Content):
        data = settled(data)
        if isinstance(data, Archive):
            return data.contents() if data.form == "tar" else NOTHING_KNOWN
        data = data.read()
    if data is None or data.startswith(b"PK"):  # BSD tar reads zip files too
        return NOTHING_KNOWN
    if len(data) < 512:
        raise Unreadable
    return _tar_members(data, tick)


def _tar_members(data: bytes, tick: Callable[[], None]) -> Contents:
    import tarfile

    members: list[Member] = []
    try:
        with tarfile.TarFile(fileobj=BytesIO(data), encoding="utf-8") as archive:
            for entry in archive:
                tick()
                members.append(_tar_member(entry, data))
            _check_size(sum(entry.size for entry in archive))
            # Python stops quietly at a damaged header, where tar looks for the next good one.
            return Contents(members, complete=not data[archive.offset :].strip(b"\0"))
    except (tarfile.TarError, ValueError, IndexError, OverflowError, RecursionError):
        if not members and b"ustar" not in data:
            raise Unreadable from None
        return Contents([member._replace(sure=False) for member in members], complete=False)


def _tar_member(entry: tarfile.TarInfo, archive: bytes) -> Member:
    if entry.isdir():
        return Member(entry.name, Kind.DIRECTORY)
    if entry.issym() or entry.islnk():
        return Member(entry.name, Kind.SYMLINK if entry.issym() else Kind.FILE, link=entry.linkname)
    start, end = entry.offset_data, entry.offset_data + entry.size
    whole = entry.isreg() and not entry.issparse() and end <= len(archive)
    data = Lazy(lambda: archive[start:end]) if whole else content.UNKNOWN_CONTENT
    return Member(entry.name, Kind.FILE, data, mode=entry.mode & 0o777, sure=entry.isreg())


def read_zip(source: Content) -> Contents:
    """Raises `Unreadable` if it is no zip archive."""
    source = settled(source)
    if isinstance(source, Archive):
        return source.contents() if source.form == "zip" else NOTHING_KNOWN
    if (data := source.read()) is None:
        return NOTHING_KNOWN
    if b"PK\x05\x06" not in data:
        raise Unreadable
    import zipfile

    try:
        archive = zipfile.ZipFile(BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return NOTHING_KNOWN
    entries = archive.infolist()
    _check_size(sum(entry.file_size for entry in entries))
    members = [_zip_member(archive, entry) for entry in entries if _has_plain_name(entry)]
    return Contents(members, complete=len(members) == len(entries))


def _has_plain_name(entry: zipfile.ZipInfo) -> bool:
    """Whether unzip surely takes the name as it stands."""
    if entry.create_system != _UNIX:
        return entry.filename.isascii() and entry.filename.isprintable() and "\\" not in entry.filename
    return entry.filename.isprintable() or not entry.flag_bits & _UTF8_NAME


def _zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Member:
    name = entry.filename if entry.flag_bits & _UTF8_NAME else values.decode(entry.filename.encode("cp437", "replace"))
    mode = entry.external_attr >> 16 if entry.create_system == _UNIX else 0
    if name.endswith("/"):
        return Member(name, Kind.DIRECTORY)
    data = Lazy(partial(_zip_bytes, archive, entry))
    if stat.S_ISLNK(mode):
        return Member(name, Kind.SYMLINK, link=values.known(data.text()))
    return Member(name, Kind.FILE, data, mode=mode & 0o777 or None, sure=not entry.flag_bits & _ENCRYPTED)


def _zip_bytes(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | None:
    if entry.file_size > limits.CONTENT_BYTES or entry.compress_type not in (0, 8):  # stored and deflated
        return None
    try:
        with archive.open(entry) as member:
            return member.read(entry.file_size + 1)
    except Exception:  # damaged or encrypted, for which there are many errors
        return None


def _check_size(total: int) -> None:
    if total > UNPACKED_BYTES:
        raise limits.LimitExceeded("bytes in the members of an archive", UNPACKED_BYTES)
