"""Builtins and library functions that touch no file."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from functools import partial

from commandmod.languages.python import operations, pure_paths
from commandmod.languages.python.objects import (
    ANYTHING,
    Arguments,
    Items,
    Library,
    NotKnown,
    Path,
    Regex,
    members_of,
    native,
    path_of,
    text_of,
    truth,
)
from commandmod.languages.python.operations import attempt

CONSTANTS: dict[str, object] = {
    "os.sep": "/",
    "os.path.sep": "/",
    "os.curdir": ".",
    "os.pardir": "..",
    "os.devnull": "/dev/null",
    "os.linesep": "\n",
    "sys.executable": "python",
    "os.O_RDONLY": 0,
    "os.O_WRONLY": 1,
    "os.O_RDWR": 2,
    **dict.fromkeys(("os.O_CREAT", "os.O_TRUNC", "os.O_APPEND", "os.O_EXCL"), 0),  # only the access mode is looked at
    "re.I": 2,
    "re.IGNORECASE": 2,
    "re.M": 8,
    "re.MULTILINE": 8,
    "re.S": 16,
    "re.DOTALL": 16,
}
_MOST_NUMBERS = 16  # a longer range is arithmetic, not a list of files


def _on_names(function: Callable[..., object], arguments: Arguments) -> object:
    return attempt(function, *map(path_of, arguments.given))


def _listed(arguments: Arguments, *, ordered: bool = True) -> object:
    items = members_of(arguments.get(0, default=Items()))
    return Items(items.members, exact=items.exact and ordered, ordered=items.ordered)


def _sorted(arguments: Arguments) -> object:
    items = members_of(arguments.get(0))
    texts = [text_of(member) if isinstance(member, str | Path) else None for member in items.members]
    if arguments.named or not all(isinstance(text, str) for text in texts):
        return Items(items.members, exact=items.exact, ordered=False)
    members = sorted(
        items.members, key=lambda each: str(each.text).split("/") if isinstance(each, Path) else [str(each)]
    )
    return Items(members, exact=items.exact)


def _reversed(arguments: Arguments) -> object:
    items = members_of(arguments.get(0))
    return Items(reversed(items.members), exact=items.exact, ordered=items.ordered)


def _enumerate(arguments: Arguments) -> object:
    items, start = members_of(arguments.get(0)), arguments.get(1, "start", 0)
    counted = items.exact and items.ordered and isinstance(start, int)
    numbers = range(start, start + len(items.members)) if counted and isinstance(start, int) else None
    pairs = ([numbers[index] if numbers else ANYTHING, each] for index, each in enumerate(items.members))
    return Items((Items(pair, kind="tuple") for pair in pairs), exact=items.exact, ordered=items.ordered)


def _zip(arguments: Arguments) -> object:
    columns = [members_of(each) for each in arguments.given]
    if not all(column.exact and column.ordered for column in columns):
        raise NotKnown
    return Items(Items(row, kind="tuple") for row in zip(*(column.members for column in columns), strict=False))


def _range(*bounds: int) -> list[int]:
    numbers = range(*bounds)
    if numbers[_MOST_NUMBERS:]:
        raise NotKnown
    return list(numbers)


def _length(arguments: Arguments) -> object:
    whole = arguments.get(0)
    return len(whole.members) if isinstance(whole, Items) and whole.exact else attempt(len, whole)


def _any_or_all(decisive: bool, arguments: Arguments) -> object:
    items = members_of(arguments.get(0))
    answers = {truth(member) for member in items.members}
    if not items.exact or (None in answers and decisive not in answers):
        raise NotKnown
    return decisive if decisive in answers else not decisive


def _compile(arguments: Arguments) -> Regex:
    pattern, flags = arguments.get(0, "pattern"), arguments.get(1, "flags", 0)
    if isinstance(pattern, Regex):
        return pattern
    if not isinstance(pattern, str) or not isinstance(flags, int) or flags & ~(2 | 8 | 16):
        raise NotKnown
    return Regex(pattern, flags)


def _substitute(arguments: Arguments) -> object:
    pattern = _compile(Arguments([arguments.get(0, "pattern"), arguments.get(4, "flags", 0)], {}))
    return operations.substitute(
        pattern, arguments.get(1, "repl"), arguments.get(2, "string"), arguments.get(3, "count", 0)
    )


def _from_module(dotted: str, arguments: Arguments) -> object:
    from importlib import import_module

    module, _, name = dotted.partition(".")
    if any(len(text) > 100_000 for text in map(native, arguments.given) if isinstance(text, str)):
        raise NotKnown
    return attempt(getattr(import_module(module), name), *arguments.given)


def _import(arguments: Arguments, *, whole: bool) -> object:
    name = pure_paths.known(arguments.get(0))
    return Library(name if whole else name.partition(".")[0])


FUNCTIONS: dict[str, Callable[[Arguments], object]] = {
    **dict.fromkeys(
        ("pathlib.Path", "pathlib.PosixPath", "pathlib.PurePath"), lambda arguments: pure_paths.make(*arguments.given)
    ),
    "os.path.join": lambda arguments: pure_paths.join(*arguments.given),
    **{
        f"os.path.{name}": partial(_on_names, getattr(posixpath, name))
        for name in ("basename", "dirname", "split", "splitext", "normpath")
    },
    **dict.fromkeys(("str", "os.fspath"), lambda arguments: text_of(arguments.get(0, default=""))),
    **dict.fromkeys(("list", "tuple", "iter"), _listed),
    "set": partial(_listed, ordered=False),
    "sorted": _sorted,
    "reversed": _reversed,
    "enumerate": _enumerate,
    "zip": _zip,
    "range": lambda arguments: attempt(_range, *arguments.given),
    "len": _length,
    "int": lambda arguments: attempt(int, *arguments.given),
    "chr": lambda arguments: attempt(chr, *arguments.given),
    "bytes.fromhex": lambda arguments: attempt(bytes.fromhex, *arguments.given),
    "any": partial(_any_or_all, True),
    "all": partial(_any_or_all, False),
    "re.compile": _compile,
    "re.sub": _substitute,
    **{
        name: partial(_from_module, name)
        for name in ("re.escape", "textwrap.dedent", "shlex.split", "shlex.quote", "base64.b64decode")
    },
    "__import__": partial(_import, whole=False),
    "importlib.import_module": partial(_import, whole=True),
}
