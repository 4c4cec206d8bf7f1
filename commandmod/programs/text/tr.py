"""tr."""

from __future__ import annotations

import re
from functools import partial

from commandmod.globs.wildmatch import ASCII_CLASSES
from commandmod.model import content, values
from commandmod.model.content import Content, Lazy, SomeOf
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import Transform, in_any_order, line_by_line, shuffled

_ESCAPES = dict(zip("abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_CHARACTER = r"\\[0-3][0-7]{2}|\\[0-7]{1,2}|\\.|."
_ITEM = rf"(?s)\[:(\w+):\]|({_CHARACTER})(?:-({_CHARACTER}))?"
_SEPARATORS = (b"\n", b"\0")
_SET_COUNTS = {(False, False): {2}, (False, True): {1, 2}, (True, False): {1}, (True, True): {2}}  # by -d and -s


def _tr(call: Call) -> Outcome:
    source, options = call.stdin(), call.options
    if not (call.output_used or call.tested) or (sets := _sets(call)) is None:
        return None
    by_locale = options.has("complement") or any("[:" in values.show(text) for text in call.operands)
    transform = partial(_translate, sets, options, by_locale)
    if len(sets) == 2 and not options.given and sets[0] in _SEPARATORS and sets[1] in _SEPARATORS:
        call.out(Lazy(lambda: _separated_anew(source, transform, sets[0], sets[1]), source))
    else:
        call.out(content.derive(transform, source) if b"\n" in sets[0] else line_by_line(transform, source))
    return True


def _sets(call: Call) -> list[bytes] | None:
    """The members of each operand, if tr surely accepts them."""
    texts = [text for text in call.operands if isinstance(text, str) and text.isascii()]
    sets = [members for text in texts if (members := _members(text))]
    deletes = call.options.has("delete")
    expected = _SET_COUNTS[deletes, call.options.has("squeeze-repeats")]
    if len(sets) != len(call.operands) or len(sets) not in expected or not (deletes or _classes_line_up(texts)):
        return None
    if call.options.has("complement"):
        if not deletes and len(sets) == 2 and "[:" in texts[0] and len(sets[1]) > 1:
            return None
        sets[0] = bytes(byte for byte in range(256) if byte not in sets[0])
    return sets


def _members(text: str) -> bytes | None:
    if "[=" in text or "*" in text.partition("[")[2] or len(text) > 1000:  # equivalence classes and repeats
        return None
    members = b""
    for name, low, high in re.findall(_ITEM, text):
        if name not in ("", *ASCII_CLASSES) or (high and _code(high) < _code(low)):
            return None
        members += (_members(ASCII_CLASSES[name]) or b"") if name else bytes(range(_code(low), _code(high or low) + 1))
    return members


def _code(character: str) -> int:
    if len(character) == 1:
        return ord(character)
    return int(character[1:], 8) if character[1] in "01234567" else _ESCAPES.get(character[1], ord(character[1]))


def _classes_line_up(texts: list[str]) -> bool:
    """To translate to a class is valid only as a change of case."""
    return len(texts) < 2 or "[:" not in texts[1] or sorted(texts) == ["[:lower:]", "[:upper:]"]


def _translate(sets: list[bytes], options: Arguments, by_locale: bool, data: bytes) -> bytes | None:
    if by_locale and not data.isascii():
        return None
    if options.has("delete"):
        data = data.translate(None, sets[0])
    elif len(sets) == 2:
        old, new = sets
        old = old[: len(new)] if options.has("truncate-set1") else old
        data = data.translate(bytes.maketrans(old, new.ljust(len(old), new[-1:])[: len(old)]))
    if options.has("squeeze-repeats") and sets[-1]:
        data = re.sub(b"([" + b"".join(b"\\x%02x" % byte for byte in set(sets[-1])) + rb"])\1++", rb"\1", data)
    return data


def _separated_anew(source: Content, transform: Transform, old: bytes, new: bytes) -> Content:
    """As in `tr '\\n' '\\0' | xargs -0`, where the records stay what they were."""
    if source.read() is not None:
        return content.derive(transform, source)
    lines = in_any_order(source, old)
    if lines is None:
        return SomeOf(source.records(old.decode()), new.decode())
    return shuffled(lines.replace(old, new), new)


PROGRAMS = (
    Program(
        "tr",
        "-c -C --complement, -d --delete, -s --squeeze-repeats, -t --truncate-set1",
        order="first",
        run=_tr,
        inert=True,
        lenient=True,
        summary="Exact output for ASCII sets, with ranges and classes.",
    ),
)
