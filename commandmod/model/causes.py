"""What an effect is put down to: the run that has it, and where the word that names its file came from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from types import MappingProxyType
from typing import Literal, TypeAlias

from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value

# By work tree, the git branches that the line may have left it on: "" is none, and None the one that it found.
Branches: TypeAlias = Mapping[str, tuple[Value | None, ...]]

Follow: TypeAlias = Literal["never", "starts", "always"]  # which links a run goes through, as find's -P, -H and -L


class Circumstances(NamedTuple):
    """How things stand when a run starts."""

    directories: tuple[Value, ...]  # it is in one of these, which are physical
    # Given a name and the value that its starter has: each value that the run may get for it, None for unset.
    values_of: Callable[[str, Value | None], Sequence[Value | None]] = lambda name, outer: (outer,)
    branches: Branches = MappingProxyType({})


class Look(NamedTuple):
    """A path of which a run shows names, sizes or modes, and no content. That does not count as a read."""

    path: Value  # absolute, if its directory is known
    follow: Follow


class Run:
    """A place in the tree of runs. A command is walked after its substitutions but listed before them, so it takes
    its place first, and has its index only when the walk has ended.
    """

    __slots__ = (
        "alike",
        "builds",
        "described",
        "edits",
        "feeder",
        "finds",
        "idles",
        "inner",
        "inputs",
        "listed_as",
        "looks",
        "matches",
        "number",
        "outer",
        "start",
    )

    def __init__(self, outer: Run | None = None) -> None:
        self.outer = outer
        self.inner: list[Run] = []
        self.feeder: Run | None = None  # the stage of a pipeline whose output it reads
        self.listed_as: Run | None = None  # itself, or an equal run. None if it starts no program, as a function call
        self.number: int | None = None
        self.alike: tuple[Run, ...] = ()  # the others that are listed as this one
        self.start: Circumstances | None = None
        self.inputs: list[Content] = []  # the files that it reads whole
        self.described = False  # a policy claims to say all that its program does
        self.builds = False  # see `Invocation.builds`
        self.edits = False  # it is told to, even if it would find nothing to do now
        self.idles = False  # it fails or passes over a part of its work, as it may not in another tree
        self.looks: tuple[Look, ...] = ()
        self.matches: Callable[[str], Outcome] | None = None  # for a search: whether it finds anything in a text
        self.finds: Literal["recipe", "guess"] | None = None  # how we came by the runs inside it, if not from code

    def finder(self, how: Literal["recipe", "guess"]) -> Run | None:
        """The nearest run around it whose inner runs come from a recipe, or are only guessed from its words."""
        run = self.outer
        while run and run.finds != how:
            run = run.outer
        return run

    @property
    def in_recipe(self) -> bool:
        return self.finds == "recipe" or self.finder("recipe") is not None

    @property
    def starter(self) -> Run | None:
        """The run of the program that starts it. Equal effects are told apart by it, since a rule may exempt one."""
        run = self.outer
        while run and not run.listed_as:
            run = run.outer
        return run and run.listed_as

    def circumstances(self) -> Circumstances | None:
        """Its own, or else those of the nearest run around it. None for what comes from no line."""
        return self.start or (self.outer.circumstances() if self.outer else None)

    def add(self) -> Run:
        self.inner.append(run := Run(self))
        return run

    @property
    def index(self) -> int | None:
        """In `invocations`: its own, or else that of the nearest run around it."""
        if self.listed_as:
            return self.listed_as.number
        return self.outer.index if self.outer else None

    def tree(self) -> Iterator[Run]:
        """This run and all inside it, in the order of the text."""
        pending = [self]
        while pending:
            yield (run := pending.pop())
            pending += reversed(run.inner)


def producing(runs: Iterable[Run]) -> Iterator[Run]:
    """The runs of the programs whose output these give or take: their own, and all that is piped into those."""
    first = set(runs)
    pending, seen = list(first), set(first)
    while pending:
        run = pending.pop()
        if run.listed_as:
            yield run.listed_as
        # What a wrapper starts makes its output, but what `find` starts only takes its names.
        inner = () if run.listed_as and run in first else run.inner
        pending += (new := [each for each in (*inner, run.feeder) if each and each not in seen])
        seen.update(new)


class Origin(Enum):
    LITERAL = "literal"  # rm a.txt
    VARIABLE = "variable"  # f=a.txt; rm $f
    GLOB = "glob"  # for f in *.txt; do rm $f; done
    LISTING = "listing"  # ls | xargs rm; also any word that we can't trace


class Trace(NamedTuple):
    """Where a word came from."""

    origin: Origin
    runs: tuple[Run, ...] = ()  # whose output it is

    @property
    def named(self) -> bool:
        """Whether the line means this very file, and not whatever is there."""
        return self.origin in (Origin.LITERAL, Origin.VARIABLE)


LITERAL, VARIABLE, GLOB, UNTRACED = map(Trace, Origin)


def combined(first: Trace, second: Trace) -> Trace:
    """For a word that is made of both."""
    if first.origin is second.origin is Origin.LISTING:
        return first if first == second else Trace(Origin.LISTING, (*dict.fromkeys(first.runs + second.runs),))
    return max(first, second, key=lambda each: _LOOSENESS.index(each.origin))


_LOOSENESS = (Origin.LITERAL, Origin.VARIABLE, Origin.LISTING, Origin.GLOB)


class Cause(NamedTuple):
    run: Run = Run()
    word: Trace = LITERAL


NO_CAUSE = Cause()  # as for a file tool's call, which starts no program


class Caused:
    __slots__ = ()
    cause: Cause

    @property
    def by(self) -> int | None:
        """The index in `invocations` of the run that does it. None for the shell itself, as in `> file`."""
        return self.cause.run.index
