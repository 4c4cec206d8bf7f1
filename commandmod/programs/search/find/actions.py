"""Carries out find's actions, and collects what they print."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from commandmod.languages import markers
from commandmod.languages.effort import GaveUp
from commandmod.languages.find.formats import printed
from commandmod.languages.find.model import FILE_PRINTERS, PRINTERS, RUNNERS, Operation, Primary, Query, bounds
from commandmod.model import content, limits, values
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.search.find.predicates import Visit
from commandmod.programs.search.find.traversal import Gap, Traversal
from commandmod.programs.search.launching import MOST_PATHS, batch_in_any_order, captured, whatever_the_order
from commandmod.programs.search.unordered import in_any_order
from commandmod.programs.search.walking import EntryBudget
from commandmod.world.protocols import Kind, View

Starts = Sequence[tuple[Value, str | None]]


class Output:
    """It claims an order only where the order of no directory matters."""

    def __init__(self) -> None:
        self.pieces: list[tuple[Content, Visit | None, bool]] = []  # each with its file, and whether it is sure

    def add(self, data: Content, visit: Visit | None, sure: bool) -> None:
        if data is not content.EMPTY:
            self.pieces.append((data, visit, sure))

    def print(self, action: Primary, visit: Visit, view: View, sure: bool) -> None:
        self.add(content.of(printed(action, visit.path, visit.start, partial(visit.describe, view))), visit, sure)

    def print_some(self, action: Primary, shape: Value, start: Value) -> None:
        self.add(content.of(printed(action, values.single(shape), start)), None, False)

    def result(self, quits: list[Visit]) -> Content:
        """`quits` are the files at which find may have stopped."""
        pieces = [piece for piece in self.pieces if piece[0].size() != 0]
        if len(quits) > 1 or any(visit is not stop for _, visit, _ in pieces for stop in quits):
            pieces = [(data, visit, False) for data, visit, _ in pieces]
        visits = [visit for _, visit, _ in pieces]
        if all(sure for _, _, sure in pieces) and all(_in_known_order(*pair) for pair in pairwise(visits)):
            return content.concatenate(*(data for data, _, _ in pieces))
        return in_any_order((data, sure) for data, _, sure in pieces)

    def sources(self) -> list[Content]:
        return [data for data, _, _ in self.pieces]


def _in_known_order(first: Visit | None, second: Visit | None) -> bool:
    if first is None or second is None:
        return False
    shorter, longer = sorted((first.path, second.path), key=len)
    return first is second or first.start != second.start or longer.startswith(shorter.removesuffix("/") + "/")


def unexplored(query: Query, gaps: list[Gap], *, blind: bool) -> Iterator[tuple[Primary, list[Value], Value, bool]]:
    """For each action and gap: the paths that may reach it, their starting point, and whether all are directories."""
    reachable = bounds(query) if gaps else {}
    for action in query.actions:
        if (bound := reachable.get(action)) is None:
            continue
        for gap in gaps:
            shapes = [] if query.max_depth == gap.depth else bound.shapes(query, gap.path, gap.depth)
            name = values.basename(gap.path)
            named = bound.names is None or any(values.may_equal(name, each) is not False for each in bound.names)
            if gap.itself and named and query.min_depth <= gap.depth:
                shapes.append(gap.path)
            if shapes:
                yield action, [values.generalize(shapes)] if blind else shapes, gap.start, bound.directories


class Printer:
    """Follows a query that only prints."""

    def __init__(self, view: View) -> None:
        self._view, self.output = view, Output()

    def view(self) -> View:
        return self._view

    def act(self, action: Primary, visit: Visit, sure: bool) -> Outcome:
        self.output.print(action, visit, self._view, sure)
        return True

    def run(self, query: Query, starts: Starts, tick: Callable[[], None]) -> tuple[Outcome, Content]:
        traversal = Traversal(query, self._view, self, EntryBudget(tick))
        try:
            traversal.run(
                [(values.repeated(start), located) for start, located in starts] if query.doubtful else starts
            )
        except limits.LimitExceeded:  # this may be asked for after the walk of the line has ended
            self._view.note_limit()
            return None, content.UNKNOWN_CONTENT
        for action, shapes, start, _ in unexplored(query, traversal.gaps, blind=False):
            for shape in shapes:
                self.output.print_some(action, shape, start)
        return None if query.doubtful or traversal.quits else traversal.outcome, self.output.result(traversal.quits)


class Performer:
    """Follows a query that removes, writes or runs something."""

    def __init__(self, call: Call, query: Query) -> None:
        self.call, self.query = call, query
        self.sure = not query.doubtful and not query.uses("-quit")
        self.outputs: dict[Value | None, Output] = defaultdict(Output)  # None is standard output
        self.batches: dict[tuple[Primary, Value], list[Value]] = defaultdict(list)
        self.outcomes: list[Outcome] = []
        self.paths = self.runs = 0
        self.budget = EntryBudget(call.world.tick)
        self.unused = {action: None for action in query.actions if action.name in RUNNERS}
        self.last = _last_primary(query)

    def view(self) -> View:
        return self.call.world

    def run(self, starts: Starts) -> Outcome:
        call, query = self.call, self.query
        names = dict.fromkeys(each.arguments[0] for each in query.actions if each.name in FILE_PRINTERS)
        files = {name: call.open_output(name, optional=query.doubtful) for name in names}
        if any(opened is False for opened, _ in files.values()):
            return False
        traversal = Traversal(query, call.snapshot(), self, self.budget)
        with whatever_the_order(call):
            traversal.run(starts)
            for action, shapes, start, directories in unexplored(query, traversal.gaps, blind=call.world.blind):
                for shape in shapes:
                    self._act_on_some(action, shape, start, directories)
            for (action, directory), paths in self.batches.items():
                self._run_batch(action, directory, paths)
        call.own_run.edits = query.uses("-delete") and not self.paths
        for action in self.unused:
            words = [markers.substitute(word, "{}", values.UNKNOWN) for word in action.arguments]
            call.context.mention([*words, *[values.UNKNOWN_WORDS] * action.batched], call.state, call.span)
        for name, (_, stream) in files.items():
            call.state.write(stream, self._result(name))
        call.out(self._result(None))
        return values.all_succeed([traversal.outcome, *self.outcomes]) if self.sure else None

    def _result(self, name: Value | None) -> Content:
        output = self.outputs[name]
        return Lazy(lambda: output.result([]), *output.sources())

    def _output(self, action: Primary) -> Output:
        return self.outputs[action.arguments[0] if action.name in FILE_PRINTERS else None]

    def act(self, action: Primary, visit: Visit, sure: bool) -> Outcome:
        sure &= self.sure
        if action.name in FILE_PRINTERS or (action.name in PRINTERS and self.call.output_used):
            self._output(action).print(action, visit, self.view(), sure)
        if action.name in PRINTERS + FILE_PRINTERS:
            return True
        self.paths += 1
        if self.paths > MOST_PATHS or self.runs > limits.LOOP_ROUNDS:
            self.budget.left = 0
            raise GaveUp("there are too many files")
        if action.name == "-delete":
            return self._delete(visit, sure)
        directory, path = self._place(action, visit.path, visit.depth)
        if action.batched and self.query.bsd and action.name == "-execdir":  # it takes them one at a time
            single = action._replace(arguments=(*action.arguments, "{}"))
            self.unused.pop(action, None)
            self.outcomes.append(self._run(single, directory, path, visit, sure=sure) and (sure or None))
            return True
        if action.batched:
            self.batches[action, directory].append(path if sure else values.repeated(path))
            return True
        asks = action.name.startswith("-ok")
        outcome = self._run(action, directory, path, visit, sure=sure and not asks)
        return None if asks or visit.shifted else outcome

    def _place(self, action: Primary, path: Value, depth: int | None = None) -> tuple[Value, Value]:
        """BSD's `-execdir` gives the bare name, and changes no directory for a starting point or under `-L`."""
        directory, name = _place(action, path)
        if not (self.query.bsd and action.name.endswith("dir")):
            return directory, name
        bare = "" if values.suffix(path).endswith("/") else values.basename(path)
        return "." if depth == 0 or self.query.follow == "always" else directory, bare

    def _delete(self, visit: Visit, sure: bool) -> Outcome:
        if visit.path == ".":
            return True
        if self.query.bsd:  # it takes no failure for an error
            self.call.remove(visit.path, optional=not sure, empty_directory="too")
            return True
        if visit.followed and visit.kind is Kind.DIRECTORY and self.view().stat(visit.located, False).link:
            self.outcomes.append(False if sure else None)  # it takes the link for a directory
            return False
        outcome = self.call.remove(visit.path, optional=not sure, empty_directory="too")
        self.outcomes.append(outcome if sure else outcome or None)
        return outcome

    def _act_on_some(self, action: Primary, shape: Value, start: Value, directories: bool) -> None:
        if action.name in PRINTERS + FILE_PRINTERS:
            self._output(action).print_some(action, shape, start)
        elif action.name == "-delete":
            if shape != ".":
                self.call.remove(shape, optional=True, empty_directory="only" if directories else "too")
        else:
            directory, path = self._place(action, shape)
            if action.batched:
                self.batches[action, directory].append(values.repeated(path))
            else:
                self._run(action, directory, path, None, sure=False)

    def _run(self, action: Primary, directory: Value, path: Value, visit: Visit | None, *, sure: bool) -> Outcome:
        self.runs += 1
        self.unused.pop(action, None)
        words = [markers.substitute(word, "{}", path) for word in action.arguments]
        with self.call.context.entering(tested=action != self.last), self._inside(directory):
            outcome, output = captured(self.call, words, sure=sure, often=visit is None)
        self.outputs[None].add(output, visit, sure)
        return outcome

    def _run_batch(self, action: Primary, directory: Value, paths: list[Value]) -> None:
        self.unused.pop(action, None)
        sure = any(isinstance(path, str) for path in paths)
        with self._inside(directory):
            outcome, output = batch_in_any_order(self.call, action.arguments, paths, sure=sure)
        self.outputs[None].add(output, None, sure)
        self.outcomes.append(outcome if sure else None)

    @contextmanager
    def _inside(self, directory: Value) -> Iterator[None]:
        outer = self.call.cwd
        if directory != ".":
            self.call.enter(directory)
        yield
        self.call.cwd = outer


def _place(action: Primary, path: Value) -> tuple[Value, Value]:
    """The directory in which a command runs, and what stands for `{}` there."""
    if not action.name.endswith("dir") or path == "/":
        return ".", path
    if isinstance(path, str):
        directory, slash, name = path.rstrip("/").rpartition("/")
        return directory or slash or ".", f"./{name}{'/' * path.endswith('/')}"
    above = path.prefix.rpartition("/")
    return values.concat(above[0], above[1], Hole.ANY), values.concat("./", values.basename(path))


def _last_primary(query: Query) -> Primary:
    """The one on whose result nothing depends."""
    expression = query.expression
    while isinstance(expression, Operation):
        expression = expression.operands[-1]
    return expression
