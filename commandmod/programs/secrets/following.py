"""Follows the hand-overs that a walk has noted, from a secret to wherever it gets out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from commandmod.model import values
from commandmod.model.causes import Run
from commandmod.model.event import Invocation, Span
from commandmod.model.flows import Exit, Exposure, Flows, Node, Sending, Spot
from commandmod.model.paths import within
from commandmod.model.values import Value
from commandmod.programs.network.hosts import is_loopback
from commandmod.programs.secrets import handling
from commandmod.shell.streams import AnyOf, Edge, Output

SHOWN = Exposure(Exit.SHOWN)


class Follower:
    """`files` says where text goes from a spot that is written, or from a file, if there is a tree to tell."""

    def __init__(
        self, flows: Flows, invocations: Sequence[Invocation], files: Callable[[Spot], Iterator[Node]] | None = None
    ) -> None:
        self._flows, self._invocations, self._files = flows, invocations, files
        self._edges = defaultdict[Node, list[Node]](list)
        self._sendings = defaultdict[Run, list[Sending]](list)
        for run, streams in flows.streams.items():
            for number, stream in streams.items():
                if number not in (1, 2):
                    self._edges[stream].append(Spot("input", run))
        for run, carriers in flows.words.items():
            for node in (node for _, nodes in carriers for node in nodes):
                self._edges[node].append(Spot("words", run))
        for run, sending in flows.sendings:
            self._sendings[run].append(sending)
            for node in (node for word in sending.words for node in self._carried(run, word)):
                self._edges[node] += _sent(sending)

    def from_reading(self, run: Run, span: Span, location: str) -> Iterator[Node]:
        """Where a file goes next that this step reads."""
        redirected = self._flows.edges.get(Spot("read", (run, span)), ())
        yield from redirected
        if (invocation := self._invocation(run)) is None:
            yield from () if redirected else [SHOWN]  # a file tool
        elif sendings := self._sendings.get(run):
            for each in sendings:
                if any(within(location, file) for file in each.files) or (each.unnamed and "…" in location):
                    yield from _sent(each)
        elif not (redirected or handling.only_uses(invocation, location.rpartition("/")[2])):
            yield Spot("input", run)

    def exposures(self, starts: Collection[Node], stops: Callable[[Invocation], bool] | None = None) -> list[Exposure]:
        pending, seen = list(starts), set(starts)
        for node in pending:
            following = (*self._flows.edges.get(node, ()), *self._edges.get(node, ()), *self._next(node, stops))
            pending += (new := [each for each in dict.fromkeys(following) if each not in seen])
            seen.update(new)
        return [each for each in pending if isinstance(each, Exposure)]

    def _next(self, node: Node, stops: Callable[[Invocation], bool] | None) -> Iterator[Node]:
        match node:
            case Spot("input", Run() as run):
                invocation = self._invocation(run)
                if invocation and not (stops and stops(invocation)):
                    yield from self._from_input(run, invocation)
            case Spot("words", Run() as run):
                yield from self._from_words(run)
            case Spot("output", Run() as run):
                yield from self._from_output(run)
            case Spot("written" | "file") if self._files:
                yield from self._files(node)
            case Output():
                yield node.file
            case AnyOf():
                yield from node.streams
            case Edge.OUTSIDE:
                yield SHOWN

    def _from_input(self, run: Run, invocation: Invocation) -> Iterator[Node]:
        inner = [each for each in run.inner if each.listed_as]
        if sendings := self._sendings.get(run):
            yield from (node for each in sendings if each.unnamed for node in _sent(each))
        elif invocation.bin in handling.SEND_INPUT:
            yield Exposure(Exit.SENT, "another machine")
        elif invocation.bin in handling.ASSIGN_INPUT:
            yield from (Spot("variable", name) for name in (*invocation.argv[1:], "REPLY", "MAPFILE"))
        elif invocation.bin in handling.PASS_AS_WORDS and inner:
            yield from (Spot("words", each) for each in inner)
        elif not inner:  # what a wrapper starts has the same streams, and answers for itself
            yield Spot("written", (run, invocation.span))
            yield from [Spot("output", run)] if handling.shows_input(invocation) else []

    def _from_words(self, run: Run) -> Iterator[Node]:
        invocation = self._invocation(run)
        if invocation and invocation.bin in handling.PRINT_WORDS:
            yield Spot("variable", invocation.argv[2]) if invocation.argv[1:3][:-1] == ("-v",) else Spot("output", run)
            return
        yield Spot("variable", "@")  # it may be a function or a script
        for each in run.inner:  # as in `sudo echo "$TOKEN"`
            if each not in self._flows.words and (started := self._invocation(each)) and started.gaps:
                yield Spot("words", each)

    def _from_output(self, run: Run) -> Iterator[Node]:
        stream = self._flows.streams.get(run, {}).get(1, Edge.OUTSIDE)
        stage: Run | None = run
        while stream is Edge.PIPE and stage:
            stream, stage = next(iter(self._flows.edges.get(stage, ())), stream), stage.outer
        yield stream

    def _carried(self, run: Run | None, word: Value) -> list[Node]:
        """A word may be a part of the one that the line spells, as a value is of `--data=value`."""
        while run and run not in self._flows.words:
            run = run.outer
        carriers = self._flows.words[run] if run and not isinstance(word, str) else []
        same = [node for value, nodes in carriers if values.single(value) == values.single(word) for node in nodes]
        shown = values.show(word)
        return same or [node for value, nodes in carriers if values.show(value).endswith(shown) for node in nodes]

    def _invocation(self, run: Run) -> Invocation | None:
        return self._invocations[run.index] if run.listed_as and run.index is not None else None


def _sent(sending: Sending) -> list[Node]:
    """To hand a secret to one's own cluster is to use it."""
    place = values.show(sending.place)
    return [] if is_loopback(sending.place) or place.startswith(("kubectl ", "helm ")) else [Exposure(Exit.SENT, place)]
