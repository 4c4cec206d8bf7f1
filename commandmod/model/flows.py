"""Where text that we don't know goes: between files, variables, pipes and runs.

The walk only notes each hand-over. `programs/secrets` follows them, for the few lines that touch a secret.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import Enum
from typing import TYPE_CHECKING, Literal, TypeAlias

from commandmod.model.causes import Run
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value

if TYPE_CHECKING:
    from commandmod.model.event import Invocation

_MAY_PRINT_VARIABLES = (
    "env",
    "printenv",
    "set",
    "export",
    "declare",
    "typeset",
    "python",
    "node",
    "ruby",
    "perl",
    "bun",
)


class Spot(NamedTuple):
    """A place where text can be. Streams and the runs of substitutions are such places too."""

    kind: Literal["variable", "file", "read", "written", "input", "words", "output"]
    key: Hashable  # a name; a location; a run and its span, for what it reads or writes; or a run


class Exit(Enum):
    """How text gets out of the user's hands."""

    SHOWN = "shown"
    SENT = "sent"
    COMMITTED = "committed"
    COPIED = "copied"


class Exposure(NamedTuple):
    exit: Exit
    place: str = ""  # the host or service, or the location of the copy


Node: TypeAlias = object  # a spot, a stream, an open file, a run or an exposure
Carriers: TypeAlias = list[tuple[Value, Sequence[Node]]]  # words, each with the variables and substitutions in it


class Sending(NamedTuple):
    place: Value
    words: Sequence[Value]
    files: frozenset[str]  # locations, of folders too
    unnamed: bool  # it also hands over its input, or a file that is not known


class Staging(NamedTuple):
    """A `git add`."""

    run: Run
    span: tuple[int, int]
    top: str
    locations: Sequence[str]  # at or below which it takes files
    forced: bool  # it takes ignored files too
    adds: Callable[[str], bool]  # whether a file is new to the index


class Flows:
    __slots__ = ("credentials", "edges", "inherited", "redirected", "sendings", "stagings", "streams", "words")

    def __init__(self) -> None:
        self.edges = defaultdict[Node, list[Node]](list)
        self.words: dict[Run, Carriers] = {}
        self.streams: dict[Run, Mapping[int, Node]] = {}  # of the runs that have any redirected
        self.redirected: dict[Run, bool] = {}  # the runs for which the shell opens a file, and if they are reached
        self.inherited: set[str] = set()  # variables that the line uses and has not set
        self.credentials: dict[Run, str] = {}  # the runs that print one, with its store
        self.sendings: list[tuple[Run, Sending]] = []
        self.stagings: list[Staging] = []

    def add(self, sources: Iterable[Node], target: Node) -> None:
        for source in sources:
            self.edges[source].append(target)


def may_have_secrets(flows: Flows, invocations: Sequence[Invocation]) -> bool:
    """Whether anything but a file could be one. For most lines this spares the import of all that follows them."""
    if flows.credentials or any(map(str.isupper, flows.inherited)):
        return True
    return any(
        (each.bin or "").startswith(_MAY_PRINT_VARIABLES) or any(word.endswith("/environ") for word in each.argv)
        for each in invocations
    )
