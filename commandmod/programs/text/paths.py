"""dirname, basename, realpath and readlink."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.world.protocols import Kind

_ABSOLUTE = values.concat("/", Hole.ANY)
_MODES = ("canonicalize", "canonicalize-existing", "canonicalize-missing")
_MOST_LINKS = 40


def _dirname(call: Call) -> Outcome:
    return _print(call, call.operands, [_directory_of(path) for path in call.operands])


def _directory_of(path: Value) -> Value:
    if isinstance(path, str):
        head, slash, _ = path.rstrip("/").rpartition("/")
        return head.rstrip("/") or ("/" if slash or path.startswith("/") else ".")
    for index in reversed(range(len(path.parts))):
        part = path.parts[index]
        if part is Hole.ANY:
            break
        part = part.rstrip("/") if isinstance(part, str) and index == len(path.parts) - 1 else part
        if isinstance(part, str) and "/" in part:
            return values.concat(*path.parts[:index], part.rpartition("/")[0].rstrip("/")) or "/"
    else:
        return "."
    start = path.prefix.rpartition("/")[0].rstrip("/")
    return values.concat(start, Hole.ANY)


def _basename(call: Call) -> Outcome:
    paths, ending = call.operands, call.options.value("suffix") or ""
    if not call.options.has("multiple", "suffix"):
        if len(paths) > 2:
            return False if all(isinstance(path, str) for path in paths) else None
        paths, ending = paths[:1], paths[1] if len(paths) == 2 else ""
    return _print(call, paths, [_name_of(path, ending) for path in paths])


def _name_of(path: Value, ending: Value) -> Value:
    name = values.basename(path) or ("/" if path else "")
    if not ending or not isinstance(ending, str):
        return values.UNKNOWN_NAME if ending else name
    if isinstance(name, str):
        return name.removesuffix(ending) or name
    if name.suffix.endswith(ending):
        return values.concat(*name.parts[:-1], name.suffix.removesuffix(ending))
    return values.UNKNOWN_NAME if ending.endswith(name.suffix) else name


def _realpath(call: Call) -> Outcome:
    options = call.options
    if options.has("relative-base", "logical"):
        return None
    results = [_canonical(call, path) for path in call.operands]
    if (given := options.value("relative-to")) is not None:
        base = _canonical(call, given)
        if not isinstance(base, str) or not all(isinstance(result, str) for result in results):
            return None
        results = [_relative(str(result), base) for result in results]
    return _print(call, call.operands, results)


def _relative(path: str, base: str) -> str:
    mine, theirs = ([name for name in each.split("/") if name] for each in (path, base))
    while mine and theirs and mine[0] == theirs[0]:
        del mine[0], theirs[0]
    return "/".join([".."] * len(theirs) + mine) or "."


def _readlink(call: Call) -> Outcome:
    if call.options.has(*_MODES):
        return _print(call, call.operands, [_canonical(call, path) for path in call.operands])
    links = [call.stat(path, follow=False) for path in call.operands]
    return _print(call, call.operands, [link.link if link.sure else values.UNKNOWN for link in links])


def _canonical(call: Call, path: Value) -> Value | None:
    """The absolute path with no link in it; None if the program surely finds none."""
    whole = values.below(call.cwd.physical, path)
    if not isinstance(whole, str) or not whole.startswith("/"):
        return _ABSOLUTE
    if not path:
        return None
    mode = call.options.last(*_MODES)
    if call.options.has("strip"):
        plain = ".." not in whole.split("/") and call.stat(whole).exists
        return posixpath.normpath(whole) if plain or mode == "canonicalize-missing" else _ABSOLUTE
    return _without_links(call, whole, mode)


def _without_links(call: Call, whole: str, mode: str | None) -> Value | None:
    reached, pending, links = "/", whole.split("/")[::-1], 0
    while pending:
        step = posixpath.normpath(posixpath.join(reached, pending.pop()))
        info = call.world.stat(step, False)
        if info.kind is Kind.UNKNOWN or links > _MOST_LINKS or (info.kind is Kind.SYMLINK and not info.link):
            return _ABSOLUTE
        if info.link:
            reached, links = "/" if info.link.startswith("/") else reached, links + 1
            pending += info.link.split("/")[::-1]
            continue
        absent = info.kind is Kind.ABSENT
        stuck = (
            (any(pending) or mode == "canonicalize-existing") if absent else pending and info.kind is not Kind.DIRECTORY
        )
        if stuck and mode != "canonicalize-missing":
            return None if info.sure else _ABSOLUTE
        reached = step
    return reached


def _print(call: Call, paths: Sequence[Value], results: Sequence[Value | None]) -> Outcome:
    """One result a line; None is a failure."""
    newline = "" if call.options.has("no-newline") and len(paths) == 1 else "\n"
    end = "\0" if call.options.has("zero") else newline
    found = [result for result in results if result is not None]
    if any(isinstance(path, Partial) and path.repeats for path in paths) and len(paths) > 1:
        return None
    call.out(values.concat(*(piece for result in found for piece in (result, end))))
    if not results or len(found) < len(results):
        return False
    return True if all(isinstance(result, str) for result in found) else None


_CANONICAL = "-e --canonicalize-existing, -m --canonicalize-missing, -z --zero"

PROGRAMS = (
    Program(
        "dirname",
        "-z --zero",
        run=_dirname,
        inert=True,
        lenient=True,
        summary="Exact output, as far as the path is known.",
    ),
    Program(
        "basename",
        "-a --multiple, -s --suffix=SUFFIX, -z --zero",
        order="first",
        run=_basename,
        inert=True,
        lenient=True,
        summary="Exact output, as far as the path is known.",
    ),
    Program(
        "realpath",
        f"{_CANONICAL}, -L --logical, -P --physical, -q --quiet, --relative-to=DIRECTORY, --relative-base=DIRECTORY,"
        "-s --strip --no-symlinks",
        run=_realpath,
        inert=True,
        lenient=True,
        summary="Exact output, from the tree.",
    ),
    Program(
        "readlink",
        f"{_CANONICAL}, -f --canonicalize, -n --no-newline, -q --quiet -s --silent, -v --verbose",
        run=_readlink,
        inert=True,
        lenient=True,
        summary="Exact output, from the tree.",
    ),
)
