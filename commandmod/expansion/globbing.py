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

OPTIONS = ("dotglob", "extglob", "globstar", "nocaseglob", "nullglob", "failglob", "noglob")


def expand(field: Sequence[Piece], text: Value, state: State) -> list[Value]:
    """The words that a field with wildcards becomes; `text` is the field as it stands."""
    options = {name: state.scope.option(name) for name in OPTIONS}
    if options["noglob"] or isinstance(_shape(field, options), str):
        return [text]
    return search(field, text, state, options, Search)


def search(
    field: Sequence[Piece], text: Value, state: State, options: dict[str, values.Outcome], kind: type[Search]
) -> list[Value]:
    scope, pattern, shape = state.scope, as_pattern(field), _shape(field, options)
    if state.world.blind:
        return [Partial(values.parts_of(shape), True, text if isinstance(text, str) else text.written)]
    base = "/" if values.prefix(text).startswith("/") else scope.directory.current(state.world).physical
    ignored = scope.variables.get("GLOBIGNORE", UNSET).held or ""
    if "[^" in (pattern or "") and scope.option("dash") is not False:  # some builds take the caret for itself
        return [values.repeated(shape)]
    if pattern is None or not isinstance(base, str) or None in options.values() or not isinstance(ignored, str):
        return [values.repeated(shape)]
    finder = kind(state, base, {**options, "dotglob": True} if ignored else options)
    if found := finder.words(pattern, ignored):
        return found
    if not finder.complete:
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


class Search:
    def __init__(self, state: State, base: str, options: dict[str, values.Outcome]) -> None:
        self.world, self.base, self.options = state.world, base, options
        self.complete = True
        self.count = 0

    def words(self, pattern: str, ignored: str) -> list[Value]:
        found = dict(self.matches("", pattern.split("/"), True))
        kept = [path for path in found if not self._is_ignored(path, ignored.split(":"))] if ignored else found
        return [path if found[path] else values.repeated(path) for path in sorted(kept, key=values.encode)]

    def matches(self, path: str, components: list[str], sure: bool) -> Iterator[tuple[str, bool]]:
        """`path` is empty or ends in a slash."""
        component, *rest = components
        name = patterns.literal(patterns.read(component, bool(self.options["extglob"])))
        if name is not None and rest:
            yield from self.matches(f"{path}{name}/", rest, sure)
        elif name is not None:
            info = self.world.stat(self._located(path + name), follow=False)
            self.complete &= info.sure
            if info.kind is not Kind.ABSENT and path + name:
                yield path + name, sure
        elif component == "**" and self.options["globstar"]:
            yield from self.descend(path, rest, sure, top=True)
        else:
            for entry in self.entries(path, self.matcher(component)):
                if not rest:
                    yield path + entry.name, sure and entry.sure
                elif entry.kind is not Kind.FILE:
                    yield from self.matches(f"{path}{entry.name}/", rest, sure and entry.sure)

    def _is_ignored(self, path: str, ignored: list[str]) -> bool:
        names = path.split("/")
        return any(
            len(parts) == len(names) and all(self.matcher(part)(name) for part, name in zip(parts, names, strict=True))
            for parts in (pattern.split("/") for pattern in ignored)
        )

    def descend(self, path: str, rest: list[str], sure: bool, *, top: bool) -> Iterator[tuple[str, bool]]:
        if rest or top:
            yield from self.matches(path, rest or [""], sure)
        for entry in self.entries(path, self.matcher("*")):
            if not rest:
                yield path + entry.name, sure and entry.sure
            if entry.kind is Kind.DIRECTORY:
                yield from self.descend(f"{path}{entry.name}/", rest, sure and entry.sure, top=False)
            elif entry.kind is Kind.SYMLINK and rest and (path or rest == [""]):  # matched, but not descended
                yield from self.matches(f"{path}{entry.name}/", rest, sure and entry.sure)

    def matcher(self, component: str) -> Callable[[str], bool]:
        options = self.options
        matches = patterns.matcher(component, extglob=bool(options["extglob"]), ignore_case=bool(options["nocaseglob"]))
        if options["dotglob"] or _names_a_dot(patterns.read(component, bool(options["extglob"]))):
            return matches
        return lambda name: name[0] != "." and matches(name)

    def entries(self, path: str, matches: Callable[[str], bool]) -> list[Entry]:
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
