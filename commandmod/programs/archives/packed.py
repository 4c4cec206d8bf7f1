"""What archives and compressed files hold, whether they are on disk or were made earlier in the line."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from commandmod.model import content
from commandmod.model.content import Content, Lazy
from commandmod.model.tuples import NamedTuple
from commandmod.world.protocols import Kind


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

    def __init__(self, form: str, contents: Callable[[], Contents]) -> None:
        self.form, self.contents = form, contents


class Compressed(Content):
    __slots__ = ("form", "inner")

    def __init__(self, form: str, inner: Content) -> None:
        self.form, self.inner = form, inner

    def origins(self) -> frozenset[str]:
        return self.inner.origins()


def settled(data: Content) -> Content:
    """The content itself, in place of a promise of it."""
    while isinstance(data, Lazy):
        data = data.result()
    return data
