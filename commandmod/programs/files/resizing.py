"""truncate, fallocate and dd, which work on a file's bytes by position."""

from __future__ import annotations

import re
from collections.abc import Mapping

from commandmod.model import content, limits, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import WRITE
from commandmod.world.protocols import Kind

_FOLLOWED = frozenset({"if", "of", "bs", "count", "skip", "seek", "conv", "oflag", "iflag", "status"})
_PLAIN_FLAGS = frozenset({"", "notrunc", "fsync", "fdatasync", "append", "fullblock", "direct", "dsync", "nocreat"})


class _Sized(Content):
    """Bytes of which only the number is known."""

    __slots__ = ("_size",)

    def __init__(self, size: int) -> None:
        self._size = size

    def size(self) -> int:
        return self._size


def _amount(text: Value | None) -> int | None:
    match = re.fullmatch(r"([0-9]{1,18})(?:([kKmMgGtT])(iB|B)?|([cwb]))?", text) if isinstance(text, str) else None
    if match is None:
        return None
    if match[2]:
        return int(int(match[1]) * (1000 if match[3] == "B" else 1024) ** ("kmgt".index(match[2].lower()) + 1))
    return int(match[1]) * {"w": 2, "b": 512}.get(match[4], 1)


def _resized(old: Content, size: int | None) -> Content:
    """Cut short, or filled up with zeros."""
    if size is None:
        return content.UNKNOWN_CONTENT
    if size == 0:
        return content.EMPTY
    data = old.read() if size <= limits.CONTENT_BYTES else None
    return _Sized(size) if data is None else content.of(data[:size].ljust(size, b"\0"))


def _present(call: Call, path: Value) -> Content:
    return content.EMPTY if call.stat(path).is_a(Kind.ABSENT) else call.peek(path)


def _truncate(call: Call) -> Outcome:
    options = call.options
    text = options.value("size", "length")
    if not call.operands or (text is None and not options.has("reference")):
        return False
    sign = ">" if call.name == "fallocate" else values.prefix(text or "")[:1].strip("0123456789")
    amount = (
        _amount(values.known(text or "") and str(text).lstrip("+-<>"))
        if options.only("size", "length", "no-create")
        else None
    )

    def resize(old: Content) -> Content:
        size = old.size() if sign else 0
        if amount is None or size is None:
            return content.UNKNOWN_CONTENT
        sizes = {
            "": amount,
            "+": size + amount,
            "-": max(0, size - amount),
            "<": min(size, amount),
            ">": max(size, amount),
        }
        return _resized(old, sizes.get(sign))

    def write(path: Value) -> Outcome:
        old = _present(call, path)
        new = content.EMPTY if amount == 0 and not sign else content.Lazy(lambda: resize(old), old)
        return call.write(path, new, create=not options.has("no-create"))

    return values.all_succeed(map(write, call.operands))


def _dd(call: Call) -> Outcome:
    if (given := _settings(call)) is None:
        return False
    if given.get("status") != "none":
        call.complain()
    outcome, source = call.input(given["if"]) if "if" in given else (True, call.stdin(partly="count" in given))
    if outcome is False and call.stat(given.get("if", ".")).kind is not Kind.DIRECTORY:  # that opens, and gives nothing
        call.out("")
        return False
    flags = {flag for key in ("conv", "oflag", "iflag") for flag in values.show(given.get(key, "")).split(",")}
    data = content.UNKNOWN_CONTENT
    if set(given) <= _FOLLOWED and flags <= _PLAIN_FLAGS:
        data = content.Lazy(lambda: _taken(given, source), source) if {"count", "skip"} & set(given) else source
    call.out("" if "of" in given else data)
    if "of" not in given:
        return outcome
    append = "notrunc" in flags and ("append" in flags or outcome is False or source.size() == 0)
    if call.stat(given["of"]).physical in source.origins():
        data = content.UNKNOWN_CONTENT
    elif not append:
        data = _at_offset(call, given, data, keep="notrunc" in flags)
    unopened = outcome is None and call.world.presume(call.stat(given.get("if", "/dev/stdin")).exists) is None
    written = call.write(given["of"], data, append=append, create="nocreat" not in flags, optional=unopened)
    return values.all_succeed([outcome, written])


def _settings(call: Call) -> dict[str, Value] | None:
    """Its `name=value` words. None if it refuses one."""
    given: dict[str, Value] = {}
    for word in call.operands:
        name, equals, _ = values.prefix(word).partition("=")
        if not equals and isinstance(word, str):
            return None
        if not equals:
            call.unsure = "an unknown word may name the file that dd writes"
            call.unknown_target(values.UNKNOWN, WRITE, reason=call.unsure)
        given[name] = values.drop_prefix(word, len(name) + 1)
    return given


def _at_offset(call: Call, given: Mapping[str, Value], data: Content, *, keep: bool) -> Content:
    if not (keep or "seek" in given):
        return data
    return content.overwritten(_present(call, given["of"]), data, lambda: _offset(given, "seek"), truncate=not keep)


def _offset(given: Mapping[str, Value], key: str) -> int | None:
    block, blocks = _amount(given.get("bs", "512")), _amount(given.get(key, "0"))
    return None if block is None or blocks is None else block * blocks


def _taken(given: Mapping[str, Value], source: Content) -> Content | bytes | None:
    start, length = _offset(given, "skip"), _offset(given, "count")
    if start is None or length is None:
        return None
    if "count" in given and given.get("if") in ("/dev/zero", "/dev/urandom", "/dev/random"):
        return _resized(content.EMPTY, length) if given["if"] == "/dev/zero" else _Sized(length)
    data = source.read()
    end = start + length if "count" in given else None
    return None if data is None else data[start:end]


PROGRAMS = (
    Program(
        "truncate",
        "-c --no-create, -o --io-blocks, -r --reference=FILE, -s --size=SIZE",
        run=_truncate,
        quiet=True,
        summary="Cuts or extends files, with their content.",
    ),
    Program(
        "fallocate",
        "-l --length=SIZE, -o --offset=N, -n --keep-size, -p --punch-hole, -z --zero-range, -c --collapse-range",
        run=_truncate,
        quiet=True,
        summary="Extends files.",
    ),
    Program(
        "dd", run=_dd, summary="Reads `if` and writes `of`; exact with `bs`, `count`, `skip`, `seek` and `notrunc`."
    ),
)
