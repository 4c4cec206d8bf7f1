"""read, mapfile and getopts, which fill variables from the input or the arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.expansion import fields
from commandmod.expansion.store import Store, is_exact
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell import variables
from commandmod.shell.streams import Stream
from commandmod.shell.variables import UNSET


class _Rest(Content):
    """The end of some bytes. Taking a line off a long input copies only that line."""

    __slots__ = ("data", "start")

    def __init__(self, data: bytes, start: int) -> None:
        self.data, self.start = data, start

    def read(self) -> bytes:
        return self.data[self.start :]


def _read(call: Call) -> Outcome:
    options, store, stream = call.options, Store(call.context, call.state, call.listed), _input(call)
    array, delimiter = options.value("a"), _delimiter(call)
    names = [array] if array is not None else call.operands or ["REPLY"]
    if not all(isinstance(name, str) for name in names):
        store.forget_all()
        return call.finish(None)
    source = call.state.unread(stream)
    followed = delimiter is not None and options.only("a", "d", "p", "r", "s", "e", "u", "t")
    taken = _take_line(source, delimiter or "", raw=options.has("r")) if followed else None
    if taken:
        lines, rest, status = [taken[0]], taken[1], int(not taken[2])
    elif followed and delimiter:  # it takes one of these lines, and any of them may still follow
        shapes = source.records(delimiter)
        lines, rest, status = [*map(values.single, shapes), ""], content.SomeOf(shapes, delimiter), None
    else:
        lines, rest, status = [values.UNKNOWN], content.UNKNOWN_CONTENT, None
    call.state.take(stream, source if status is None and isinstance(source, content.SomeOf) and followed else rest)
    if status is None and len(lines) > 1:  # at the end of the input, the variables are empty
        ended = call.state.fork()
        _assign(call, Store(call.context, ended, call.listed), names, lines[-1:])
        _assign(call, store, names, lines[:-1])
        call.ways = call.state.end(True) + ended.end(False, 1)
        return None
    _assign(call, store, names, lines)
    return call.finish(status)


def _assign(call: Call, store: Store, names: Sequence[Value], lines: Sequence[Value]) -> None:
    array = call.options.has("a")
    separators = "" if not (array or call.operands) else store.item("IFS")
    rows = [_split(line, separators, None if array else len(names), raw=call.options.has("r")) for line in lines]
    if array:
        items = rows[0] if len(rows) == 1 else [values.UNKNOWN_WORDS]
        store.assign_array(str(names[0]), [(None, item) for item in items])
        return
    for index, name in enumerate(map(str, names)):
        store.put(name, rows[0][index])
        if len(rows) > 1:
            if "i" in store.state.scope.variable(name).attributes:
                call.incomplete(f"what is read into {name} is arithmetic, which may run commands")
            store.state.scope.variables[name] = variables.any_of(row[index] for row in rows)


def _take_line(source: Content, delimiter: str, *, raw: bool) -> tuple[Value, Content, bool] | None:
    """The next line, what follows it, and whether it had its delimiter."""
    data, start = (source.data, source.start) if isinstance(source, _Rest) else (source.read(), 0)
    if data is None:
        return None
    end = re.escape(values.encode(delimiter))
    match = re.compile(rb"[^%s]*+" % end if raw else rb"(?:[^\\%s]++|\\.?)*+" % end, re.DOTALL).match(data, start)
    stop = match.end() if match else start
    rest = _Rest(data, stop + 1) if stop + 1 < len(data) else content.EMPTY
    return values.decode(data[start:stop]).replace("\0", ""), rest, stop < len(data)


def _split(line: Value, separators: Value | None, count: int | None, *, raw: bool) -> list[Value]:
    """`count` fields, the last with all that is left; or with None, as many as there are."""
    separators = fields.DEFAULT_SEPARATORS if separators is None else separators
    if not isinstance(line, str) or not isinstance(separators, str) or (not raw and "\\" in line):
        if count == 1 and isinstance(line, str) and separators == "":
            return [re.sub(r"\\\n|\\(.?)", r"\1", line)]
        if count == 1 and not isinstance(line, str) and isinstance(separators, str):
            return [line]
        return [values.UNKNOWN] * count if count else [values.UNKNOWN_WORDS]
    line = line.strip("".join(each for each in separators if each in fields.DEFAULT_SEPARATORS))
    found = re.split(fields.delimiter(separators), line)
    found = found[:-1] if found[-1] == "" else found
    if count is None:
        return [*found]
    if len(found) > count:
        found = re.split(fields.delimiter(separators), line, maxsplit=count - 1) if count > 1 else [line]
    return [*found, *[""] * (count - len(found))]


def _mapfile(call: Call) -> Outcome:
    name, delimiter = call.operands[0] if call.operands else "MAPFILE", _delimiter(call)
    store, data = Store(call.context, call.state, call.listed), call.state.take(_input(call))
    if call.options.has("C"):
        return call.unknown_program(f"{call.name} runs a callback")
    if not isinstance(name, str):
        store.forget_all()
        return call.finish(None)
    items: Sequence[Value] = [values.UNKNOWN_WORDS]
    if delimiter is not None and call.options.only("t", "d", "u") and (call.options.has("t") or delimiter == "\0"):
        items = data.records(delimiter)
    elif call.options.only() and isinstance(text := data.text(), str):
        items = re.findall(r"[^\n]*\n|[^\n]+", text)
    store.assign_array(name, [(None, item) for item in items])
    return call.finish(0)


def _input(call: Call) -> Stream:
    number = values.natural(call.options.value("u") or "0")
    return call.state.stream(-1 if number is None else number)


def _delimiter(call: Call) -> str | None:
    given = call.options.value("d")
    text = "\n" if given is None else values.known(given)
    return None if text is None or not text.isascii() else text[:1] or "\0"


def _getopts(call: Call) -> Outcome:
    if len(call.words) < 2 or not isinstance(name := call.words[1], str):
        return None
    store, letters = Store(call.context, call.state), call.words[0]
    position = store.number(store.setting("OPTIND") or "1")
    words = call.words[2:] or call.state.scope.arguments
    if position is not None and position > 0 and isinstance(letters, str) and is_exact(words[: position + 1]):
        rest = words[position - 1 :]
        if not rest or rest[0] in ("-", "--", "") or values.prefix(rest[0])[:1] not in ("", "-"):
            store.put("OPTIND", str(min(position, len(words) + 1) + (bool(rest) and rest[0] == "--")))
            store.put(name, "?")
            call.state.scope.variables["OPTARG"] = UNSET
            return call.finish(1)
        if option := _whole_option(letters, rest):
            letter, argument, used = option
            store.put(name, letter)
            store.put("OPTIND", str(position + used))
            call.state.scope.set("OPTARG", argument)
            return call.finish(0)
    for each, value in ((name, values.UNKNOWN_NAME), ("OPTARG", values.UNKNOWN), ("OPTIND", values.UNKNOWN_NUMBER)):
        store.put(each, value)
    return None


def _whole_option(letters: str, words: Sequence[Value]) -> tuple[str, Value | None, int] | None:
    """The letter, its argument, and how many words they take. None for an error, or for a cluster."""
    word = values.known(words[0]) or ""
    letter, attached = word[1:2], word[2:]
    if not letter.isalnum() or letter not in letters:
        return None
    if f"{letter}:" not in letters:
        return None if attached else (letter, None, 1)
    if attached:
        return letter, attached, 1
    return (letter, words[1], 2) if words[1:] else None


PROGRAMS = (
    Program(
        "read",
        "-a=ARRAY, -d=DELIMITER, -e, -i=TEXT, -n=COUNT, -N=COUNT, -p=PROMPT, -r, -s, -t=SECONDS, -u=FD",
        order="first",
        run=_read,
        lenient=True,
        summary="Takes a line of known input, and splits it as bash does.",
    ),
    Program(
        "mapfile readarray",
        "-C=CALLBACK, -c=COUNT, -d=DELIMITER, -n=COUNT, -O=ORIGIN, -s=COUNT, -t, -u=FD",
        order="first",
        run=_mapfile,
        lenient=True,
        summary="Takes the lines of known input.",
    ),
    Program("getopts", order="none", run=_getopts, summary="Followed, but for clusters and errors."),
)
