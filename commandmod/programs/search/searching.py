"""What grep, rg and ag share: their options, what they read, and their output and status when those matter."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, Protocol

from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import content, limits, values
from commandmod.model.content import Content, Lazy
from commandmod.model.once import once
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.scanner import Arguments
from commandmod.programs.search.unordered import each_line, in_any_order, records_of
from commandmod.programs.search.walking import Walk, as_prefix
from commandmod.programs.text.filters import may_be_own_output
from commandmod.world.protocols import Kind

Syntax = Literal["basic", "extended", "perl", "rust"]
Mode = Literal["lines", "matches", "count", "with", "without", "quiet"]
if TYPE_CHECKING:
    from commandmod.programs.search.lines import Selector

_MOST_BYTES = 32 * 1024 * 1024  # that one recursive search reads; past them, each file may or may not match


class Wanted(NamedTuple):
    patterns: tuple[str, ...]
    syntax: Syntax
    fixed: bool = False
    ignore_case: bool = False
    words: bool = False
    whole_lines: bool = False
    invert: bool = False

    @property
    def posix(self) -> bool:
        return self.syntax in ("basic", "extended")


class Style(NamedTuple):
    """What is printed: the lines, only their matches, their count, or the names of files with or without any."""

    mode: Mode = "lines"
    named: bool | None = None  # None: if there may be several files
    numbered: bool = False
    name_end: str = ""  # in place of what usually follows a name
    most: int = sys.maxsize  # lines of one file
    context: tuple[int, int] | None = None  # lines before and after
    counts_none: bool = True  # a count of 0 is printed

    @property
    def limited(self) -> bool:
        return self.most < sys.maxsize


def patterns_and_paths(call: Call) -> tuple[list[Value] | None, list[Value]]:
    """The patterns of `-e` and `-f`, or else the first operand. They are None if there is none."""
    if not call.options.has("regexp", "file"):
        return call.operands[:1] or None, call.operands[1:]
    listed = [line for path in call.options.values("file") for line in records_of(call.input(path)[1], "\n")]
    return [*call.options.values("regexp"), *listed], call.operands


def wanted_by(call: Call, patterns: list[Value], syntax: Syntax, *, ignore_case: bool) -> Wanted | None:
    """None unless the patterns are known."""
    known = [values.known(pattern) for pattern in patterns]
    if None in known:
        return None
    lines = tuple(line for pattern in known for line in (pattern or "").split("\n"))
    if len(lines) > len(known) and syntax in ("perl", "rust"):
        return None
    has = call.options.has
    flags = has("fixed-strings"), ignore_case, has("word-regexp"), has("line-regexp"), has("invert-match")
    return Wanted(lines, syntax, *flags)


def _mode(options: Arguments) -> Mode:
    if options.has("quiet"):
        return "quiet"
    if listing := options.last("files-with-matches", "files-without-match"):
        return "with" if listing == "files-with-matches" else "without"
    if options.has("count"):
        return "count"
    return "matches" if options.has("only-matching") else "lines"


def style_of(call: Call) -> Style | None:
    """From the options that grep and rg share. None if a number is not known."""
    options = call.options
    mode = _mode(options)
    around = options.value("context", "NUM")
    numbers = [
        options.value("max-count"),
        options.value("before-context") or around,
        options.value("after-context") or around,
    ]
    if any(each is not None and natural(each) is None for each in numbers) or natural(numbers[0]) == 0:
        return None
    most, before, after = map(natural, numbers)
    return Style(
        mode,
        {"with-filename": True, "no-filename": False, None: None}[options.last("with-filename", "no-filename")],
        options.last("line-number", "no-line-number") == "line-number",
        "\0" if options.has("null") else "",
        most or sys.maxsize,
        None if before is None and after is None else (before or 0, after or 0),
    )


class Filter(Protocol):
    """Which entries below a directory a search takes. If it is not `exact`, it takes more than the program does."""

    exact: bool

    def names(self) -> Sequence[Value]:
        """Globs, one of which the name of each file that it takes matches; none if we can't tell."""

    def __call__(self, path: str, is_directory: bool, /) -> bool: ...


class File(NamedTuple):
    name: Value
    data: Content
    opened: Outcome


class Tree(NamedTuple):
    prefix: Value  # printed before the paths below it
    located: str | None
    takes: Filter


def source(call: Call, path: Value, takes: Callable[[Value], Filter] | None, *, follow: bool = False) -> File | Tree:
    """Report the read of one operand. The empty path is the working directory, searched for want of any."""
    if path == "-":
        return File("(standard input)", call.stdin(partly=call.options.has("quiet", "max-count")), True)
    info = call.stat(path or ".")
    if takes is None or info.kind in (Kind.FILE, Kind.SPECIAL) or info.exists is False:
        return File(path, *call.input(path)[::-1])
    chosen = takes(path)
    call.read_tree(path or ".", search=True, takes=chosen, follows=follow)
    return Tree(as_prefix(path), call.locate(path or ".") if info.kind is Kind.DIRECTORY else None, chosen)


def finish(
    call: Call,
    sources: list[File | Tree],
    request: Callable[[], tuple[Wanted | None, Style | None]],
    *,
    follow: bool = False,
    ordered: bool = True,
) -> Outcome:
    """Give the output and the status. `ordered` is whether the program takes its operands one after another."""
    has_tree = any(isinstance(each, Tree) for each in sources)
    if has_tree:
        call.own_run.matches = partial(_matches, request, call.world.tick)
    decides = call.tested and (not has_tree or call.options.has("quiet"))
    if not (decides or call.output_used):
        return None
    wanted, style = request()
    inputs = [each.data for each in sources if isinstance(each, File)]
    if style is None or any(may_be_own_output(call, each) for each in inputs):
        return None
    if style.named is None:
        style = style._replace(named=has_tree or len(sources) > 1)
    search = _Search(call, wanted, style, follow)
    results = once(lambda: [result for each in sources for result in search.results(each)])
    ordered &= not has_tree
    call.out("" if style.mode == "quiet" else Lazy(lambda: _output(results(), style, ordered), *inputs))
    if has_tree:
        call.complain()
    return _status(results(), sources, style) if decides and wanted else None


def _matches(request: Callable[[], tuple[Wanted | None, Style | None]], tick: Callable[[], None], text: str) -> Outcome:
    from commandmod.programs.search.lines import Selector

    wanted, style = request()
    try:
        return Selector(wanted, Effort(tick)).search(text, Style("quiet"), None)[0] if wanted and style else None
    except GaveUp:
        return None


class _Result(NamedTuple):
    found: Outcome
    output: Content
    sure: bool = True  # that the output is there at all


def _output(results: list[_Result], style: Style, ordered: bool) -> Content:
    results = [each for each in results if each.output.size() != 0]
    if len(results) == 1 and results[0].sure:
        return results[0].output
    if style.context and style.mode == "lines" and results:
        return content.UNKNOWN_CONTENT
    if ordered and all(each.sure and each.output.read() is not None for each in results):
        return content.concatenate(*(each.output for each in results))
    return in_any_order((each.output, each.sure) for each in results)


def _status(results: list[_Result], sources: list[File | Tree], style: Style) -> Outcome:
    found = values.any_succeeds(each.found for each in results)
    opened = values.all_succeed(each.opened for each in sources if isinstance(each, File))
    if style.mode == "without":  # versions differ
        return None
    return found if style.mode == "quiet" else values.all_succeed((found, opened))


class _Search:
    def __init__(self, call: Call, wanted: Wanted | None, style: Style, follow: bool) -> None:
        self.wanted, self.style, self.follow = wanted, style, follow
        self.view, self.tick, self.effort = call.snapshot(), call.world.tick, Effort(call.world.tick)
        self.selector = once(self._selector)
        self.bytes_read = 0

    def _selector(self) -> Selector | None:
        from commandmod.programs.search.lines import Selector

        try:
            return None if self.wanted is None else Selector(self.wanted, self.effort)
        except GaveUp:
            return None

    def results(self, each: File | Tree) -> Iterator[_Result]:
        if isinstance(each, Tree):
            yield from self._tree(each)
        elif each.opened is not False:
            yield (
                self._file(each.name, each.data, shown=True) if each.opened else self._unsearched(each.name, each.data)
            )
        elif self.style.mode in ("count", "without"):  # a directory is counted, and a missing file is not
            yield self._unsearched(each.name, each.data)._replace(found=False)

    def _tree(self, tree: Tree) -> Iterator[_Result]:
        walk = Walk(self.view, tree.located, tree.takes, self.tick, follow=self.follow)
        yield from map(self._unsearched, walk.shapes(tree.prefix, tree.takes.names()))
        if tree.located is None and tree.prefix:  # it may be a file
            yield self._unsearched(_without_slash(tree.prefix))
        for path, kind, sure in walk.found:
            name = values.concat(tree.prefix, path)
            if kind is Kind.FILE:
                result = self._file(name, self._content(f"{tree.located}/{path}"), shown=False)
                possible = _Result(None if result.found else result.found, result.output, sure=False)
                yield result if sure and tree.takes.exact else possible

    def _content(self, located: str) -> Content:
        try:
            data = self.view.content(located)
            self.bytes_read += min(data.size() or 0, limits.CONTENT_BYTES)
            return content.of(data.read() if self.bytes_read <= _MOST_BYTES else None)
        except limits.LimitExceeded:  # this may be asked for after the walk of the line has ended
            return content.UNKNOWN_CONTENT

    def _file(self, name: Value, data: Content, *, shown: bool) -> _Result:
        """The lines of a file that is not `shown` stay out of the output: they might be those of a guarded file."""
        style, selector, text = self.style, self.selector(), data.text()
        labelled = style.named or style.mode in ("with", "without")
        if selector is None or not isinstance(text, str) or (labelled and not isinstance(name, str)):
            return self._unsearched(name, data if shown else content.UNKNOWN_CONTENT)
        try:
            found, output = selector.search(text, style, values.known(name) if labelled else None)
        except GaveUp:
            return self._unsearched(name, data if shown else content.UNKNOWN_CONTENT)
        if output and not shown and style.mode in ("lines", "matches"):
            return self._unsearched(name)._replace(found=found)
        return _Result(found, content.of(output))

    def _unsearched(self, name: Value, data: Content = content.UNKNOWN_CONTENT) -> _Result:
        """What is known of the output for a file that we can't search."""
        style, name = self.style, values.single(name)
        if style.mode in ("with", "without"):
            return _Result(None, content.of(values.concat(name, style.name_end or "\n")), sure=False)
        if style.named and not style.context:
            return _Result(None, content.of(values.concat(name, style.name_end or ":", Hole.ANY, "\n")), sure=False)
        if style.mode != "lines" or style.numbered or style.context:
            return _Result(None, content.UNKNOWN_CONTENT)
        output = each_line(data, self._line, "\n", picks=True)
        return _Result(None if (size := output.size()) is None else size > 0, output)

    def _line(self, line: str) -> str | None:
        try:
            selector = self.selector()
            return selector.search(line + "\n", self.style, None)[1] if selector and not self.style.limited else None
        except GaveUp:
            return None


def _without_slash(path: Value) -> Value:
    return path[:-1] if isinstance(path, str) else values.concat(*path.parts[:-1], path.suffix[:-1])
