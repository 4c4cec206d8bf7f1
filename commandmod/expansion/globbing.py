"""Pathname expansion, through the world."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from commandmod.expansion.pieces import QUOTED, ExpansionError, Piece, as_pattern
from commandmod.globs import patterns
from commandmod.model import limits, values
from commandmod.model.values import Hole, Partial, Value
from commandmod.shell.state import State
from commandmod.shell.variables import UNSET
from commandmod.world.protocols import Entry, Kind

_OPTIONS = ("dotglob", "extglob", "globstar", "nocaseglob", "nullglob", "failglob", "noglob")


def expand(field: Sequence[Piece], text: Value, state: State) -> list[Value]:
    """The words that a field with wildcards becomes; `text` is the field as it stands."""
    scope = state.scope
    options = {name: scope.option(name) for name in _OPTIONS}
    pattern = as_pattern(field)
    shape = _shape(field, options)
    if options["noglob"] or isinstance(shape, str):
        return [text]
    if state.world.blind:
        return [Partial(shape.parts, True, text if isinstance(text, str) else text.written)]
    base = "/" if values.prefix(text).startswith("/") else scope.directory.current(state.world).physical
    ignored = scope.variables.get("GLOBIGNORE", UNSET).held or ""
    if "[^" in (pattern or "") and scope.option("dash") is not False:  # some builds take the caret for itself
        return [values.repeated(shape)]
    if pattern is None or not isinstance(base, str) or None in options.values() or not isinstance(ignored, str):
        return [values.repeated(shape)]
    search = _Search(state, base, {**options, "dotglob": True} if ignored else options)
    if found := search.words(pattern, ignored):
        return found
    if not search.complete:
        return [values.repeated(shape)]
    if options["failglob"]:
        raise ExpansionError
    return [] if options["nullglob"] else [text]


def _shape(field: Sequence[Piece], options: dict[str, values.Outcome]) -> Value:
    """A value that covers every match."""
    parts: list[Value] = []
    pending = ""
    for value, kind in [*field, (values.UNKNOWN, QUOTED)]:
        if isinstance(value, Partial) and not isinstance(values.single(value), str):
            hole = Hole.ANY if options["globstar"] is not False and "**" in pending else Hole.NAME
            pending = pending.replace("**/", "*") if hole is Hole.ANY else pending
            shape = patterns.shape(patterns.read(pending, options["extglob"] is not False), hole)
            if options["nocaseglob"] is not False and isinstance(shape, Partial):
                shape = values.UNKNOWN
            parts += (shape, value)
            pending = ""
        else:
            pending += as_pattern([(values.single(value), kind)]) or ""
    return values.concat(*parts[:-1])


class _Search:
    def __init__(self, state: State, base: str, options: dict[str, values.Outcome]) -> None:
        self.world, self.base, self.options = state.world, base, options
        self.complete = True
        self.count = 0

    def words(self, pattern: str, ignored: str) -> list[Value]:
        found = dict(self._matches("", pattern.split("/"), True))
        kept = [path for path in found if not self._is_ignored(path, ignored.split(":"))] if ignored else found
        return [path if found[path] else values.repeated(path) for path in sorted(kept, key=values.encode)]

    def _matches(self, path: str, components: list[str], sure: bool) -> Iterator[tuple[str, bool]]:
        """`path` is empty or ends in a slash."""
        component, *rest = components
        name = patterns.literal(patterns.read(component, bool(self.options["extglob"])))
        if name is not None and rest:
            yield from self._matches(f"{path}{name}/", rest, sure)
        elif name is not None:
            info = self.world.stat(self._located(path + name), follow=False)
            self.complete &= info.sure
            if info.kind is not Kind.ABSENT and path + name:
                yield path + name, sure
        elif component == "**" and self.options["globstar"]:
            yield from self._descend(path, rest, sure, top=True)
        else:
            for entry in self._entries(path, self._matcher(component)):
                if not rest:
                    yield path + entry.name, sure and entry.sure
                elif entry.kind is not Kind.FILE:
                    yield from self._matches(f"{path}{entry.name}/", rest, sure and entry.sure)

    def _is_ignored(self, path: str, ignored: list[str]) -> bool:
        names = path.split("/")
        return any(
            len(parts) == len(names) and all(self._matcher(part)(name) for part, name in zip(parts, names, strict=True))
            for parts in (pattern.split("/") for pattern in ignored)
        )

    def _descend(self, path: str, rest: list[str], sure: bool, *, top: bool) -> Iterator[tuple[str, bool]]:
        if rest or top:
            yield from self._matches(path, rest or [""], sure)
        for entry in self._entries(path, self._matcher("*")):
            if not rest:
                yield path + entry.name, sure and entry.sure
            if entry.kind is Kind.DIRECTORY:
                yield from self._descend(f"{path}{entry.name}/", rest, sure and entry.sure, top=False)
            elif entry.kind is Kind.SYMLINK and rest and (path or rest == [""]):  # matched, but not descended
                yield from self._matches(f"{path}{entry.name}/", rest, sure and entry.sure)

    def _matcher(self, component: str) -> Callable[[str], bool]:
        options = self.options
        matches = patterns.matcher(component, extglob=bool(options["extglob"]), ignore_case=bool(options["nocaseglob"]))
        if options["dotglob"] or _names_a_dot(patterns.read(component, bool(options["extglob"]))):
            return matches
        return lambda name: name[0] != "." and matches(name)

    def _entries(self, path: str, matches: Callable[[str], bool]) -> list[Entry]:
        listing = self.world.listing(self._located(path))
        self.complete &= listing.complete if listing else self.world.stat(self._located(path)).sure
        entries = [entry for entry in listing.entries if matches(entry.name)] if listing else []
        self.count += len(entries)
        if self.count > limits.WORDS:
            raise limits.LimitExceeded("words in one command", limits.WORDS)
        return entries

    def _located(self, path: str) -> str:
        return path if path.startswith("/") else f"{self.base.rstrip('/')}/{path}"


def _names_a_dot(tokens: patterns.Tokens) -> bool:
    first = tokens[0] if tokens else None
    if isinstance(first, patterns.Group):
        return first.operator != "!" and any(map(_names_a_dot, first.options))
    return isinstance(first, str) and first[0] == "."
