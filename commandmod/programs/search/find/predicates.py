"""find's tests on one file. One on time, owner or anything else that we don't track gives None."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from functools import partial

from commandmod.globs import patterns
from commandmod.languages import markers
from commandmod.languages.effort import Effort, GaveUp
from commandmod.languages.find.model import Primary
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.world.protocols import Kind, View

_TYPES = {Kind.FILE: "f", Kind.DIRECTORY: "d", Kind.SYMLINK: "l"}
_UNITS = {"": 512, "b": 512, "c": 1, "w": 2, "k": 1024, "M": 1024**2, "G": 1024**3}
_EXTENDED = ("posix-extended", "posix-egrep", "egrep", "bsd-extended")
_BASIC = ("posix-basic", "sed", "grep", "ed", "bsd-basic")


class Visit(NamedTuple):
    """A file that find comes to."""

    path: str  # as it is printed
    located: str  # as a `View` takes it
    kind: Kind  # of what it leads to, if it is a link that is followed
    followed: bool
    sure: bool  # that it is there, and that find comes to it
    depth: int
    start: str
    shifted: bool = False  # it is a link, and find's own commands have changed what it leads to

    @property
    def name(self) -> str:
        return self.path.rstrip("/").rpartition("/")[2] or "/"

    def describe(self, view: View, directive: str) -> Value:
        """The value of a directive of `-printf`."""
        if directive == "%d":
            return str(self.depth)
        if directive == "%y" and self.kind in _TYPES:
            return _TYPES[self.kind]
        if directive == "%s":
            size = _size_of(self, view)
            return values.UNKNOWN_NUMBER if size is None else str(size)
        return values.UNKNOWN


Test = Callable[[Visit, View], Outcome]


def compile_test(primary: Primary, effort: Effort, *, bsd: bool) -> Test:
    name = primary.name
    argument = primary.arguments[0] if primary.arguments else ""
    if name in ("-true", "-false"):
        return lambda _visit, _view: name == "-true"
    if name in ("-name", "-iname"):
        matches = _glob(argument, ignore_case=name == "-iname")
        return lambda visit, _view: matches(visit.name)
    if name in ("-path", "-ipath", "-wholename", "-iwholename"):
        matches = _glob(argument, ignore_case=name.startswith("-i"))
        return lambda visit, _view: matches(visit.path)
    if name in ("-lname", "-ilname"):
        return partial(_link, _glob(argument, ignore_case=name == "-ilname"))
    if isinstance(argument, str) and name in ("-regex", "-iregex"):
        return _regex(argument, primary.arguments[1], name == "-iregex", effort)
    if isinstance(argument, str) and name == "-size":
        return partial(_size, argument, rounds=not (bsd and argument[-1:].isalpha()))
    if isinstance(argument, str) and name in _BY_ARGUMENT:
        return partial(_BY_ARGUMENT[name], argument)
    return lambda _visit, _view: None


def may_be_refused(primary: Primary) -> bool:
    """Whether GNU find may refuse its argument, and so do nothing at all."""
    argument = primary.arguments[0] if primary.arguments else None
    form = {"-type": "[bcdflps](,[bcdflps])*", "-size": "[-+]?[0-9]+[bcwkMG]?"}.get(primary.name)
    return bool(form and isinstance(argument, str) and not re.fullmatch(form, argument))


def _glob(pattern: Value, *, ignore_case: bool) -> Callable[[str], Outcome]:
    if isinstance(pattern, str):
        return patterns.matcher(pattern, ignore_case=ignore_case)
    if "[" in values.show(pattern) or "\\" in values.show(pattern):
        return lambda _text: None
    possible = patterns.matcher(markers.filled(pattern, "*"), ignore_case=ignore_case)
    return lambda text: None if possible(text) else False


def _link(matches: Callable[[str], Outcome], visit: Visit, view: View) -> Outcome:
    if visit.kind is not Kind.SYMLINK:
        return None if visit.kind is Kind.UNKNOWN else False
    target = view.stat(visit.located, follow=False).link
    return None if target is None else matches(target)


def _regex(source: str, syntax: Value, ignore_case: bool, effort: Effort) -> Test:
    from commandmod.languages.posix_regex import compile_posix, is_portable

    plain = syntax in _EXTENDED + _BASIC
    if syntax in ("emacs", "findutils-default") and not re.search(r"\\[{}]|\[:|\[[^\]]*[+?]", source):
        swapped = {"+": r"\+", "?": r"\?", r"\+": "+", r"\?": "?"}
        source, plain = re.sub(r"(?s)\\.|[+?]", lambda found: swapped.get(found[0], found[0]), source), True
    extended = syntax in _EXTENDED
    plain &= not values.prefix(syntax).startswith("bsd") or is_portable(source, extended=extended)
    pattern = compile_posix(source, extended=extended, ignore_case=ignore_case, captures=False, effort=effort)

    def test(visit: Visit, _view: View) -> Outcome:
        try:
            return bool(pattern.fullmatch(visit.path)) if pattern and plain and "\n" not in visit.path else None
        except GaveUp:
            return None

    return test


def _type(letters: str, visit: Visit, _view: View) -> Outcome:
    if visit.kind in _TYPES:
        return _TYPES[visit.kind] in letters
    return None if visit.kind is Kind.UNKNOWN or set(letters) & set("bcps") else False


def _other_type(letters: str, visit: Visit, view: View) -> Outcome:
    """`-xtype` looks at a link that was followed, and follows one that was not."""
    info = view.stat(visit.located, follow=not visit.followed)
    if visit.kind is Kind.SYMLINK and not info.sure:
        return None
    if info.kind is Kind.ABSENT and view.stat(_beside(visit, view), follow=False).kind is Kind.SYMLINK:
        return None  # perhaps a loop, which is an error rather than a broken link
    return _type(letters, visit._replace(kind=Kind.SYMLINK if info.kind is Kind.ABSENT else info.kind), view)


def _beside(visit: Visit, view: View) -> str:
    """The path that a link names."""
    return posixpath.join(posixpath.dirname(visit.located), view.stat(visit.located, follow=False).link or "")


def _size_of(visit: Visit, view: View) -> int | None:
    if visit.kind is Kind.SYMLINK:
        target = view.stat(visit.located, follow=False).link
        return None if target is None else len(values.encode(target))
    return view.content(visit.located).size() if visit.kind is Kind.FILE else None


def _size(written: str, visit: Visit, view: View, *, rounds: bool) -> Outcome:
    found = re.fullmatch("([-+]?)([0-9]{1,18})([bcwkMG]?)", written)
    if not found:
        return None
    wanted, unit = int(found[2]), _UNITS[found[3]]
    if (size := _size_of(visit, view)) is None:
        return None
    return _compare(-(-size // unit), found[1], wanted) if rounds else _compare(size, found[1], wanted * unit)


def _depth(written: str, visit: Visit, _view: View) -> Outcome:
    found = re.fullmatch("([-+]?)([0-9]{1,18})", written)
    return _compare(visit.depth, found[1], int(found[2])) if found else None


def _compare(number: int, sign: str, wanted: int) -> bool:
    return {"+": number > wanted, "-": number < wanted, "": number == wanted}[sign]


def _empty(_argument: str, visit: Visit, view: View) -> Outcome:
    if visit.kind is Kind.DIRECTORY:
        listing = view.listing(visit.located)
        if listing and any(entry.sure for entry in listing.entries):
            return False
        return True if listing and listing.complete and not listing.entries else None
    if visit.kind is Kind.FILE:
        size = _size_of(visit, view)
        return None if size is None else size == 0
    return None if visit.kind is Kind.UNKNOWN else False


def _permissions(written: str, visit: Visit, view: View) -> Outcome:
    found = re.fullmatch("([-/]?)(?:([0-7]{1,4})|([ugoa]+)[+=]([rwx]+))", written)
    info = view.stat(visit.located, follow=visit.followed)
    if not found or info.mode is None or visit.kind is Kind.SYMLINK:
        return None
    if found[2]:
        bits = int(found[2], 8)
    else:
        who = 0o111 if "a" in found[3] else sum({"u": 0o100, "g": 0o10, "o": 1}[each] for each in set(found[3]))
        bits = who * sum({"r": 4, "w": 2, "x": 1}[each] for each in set(found[4]))
    return {"": info.mode == bits, "-": info.mode & bits == bits, "/": not bits or bool(info.mode & bits)}[found[1]]


def _executable(_argument: str, visit: Visit, view: View) -> Outcome:
    info = view.stat(visit.located)
    if info.kind is Kind.ABSENT or info.mode is None:
        return False if info.kind is Kind.ABSENT else None
    bits = info.mode & 0o111
    if bits == 0o111:
        return True
    return False if not bits and info.kind is Kind.FILE else None


_BY_ARGUMENT: dict[str, Callable[[str, Visit, View], Outcome]] = {
    "-type": _type,
    "-xtype": _other_type,
    "-depth": _depth,
    "-empty": _empty,
    "-perm": _permissions,
    "-executable": _executable,
}
