"""`sr-file`, also spelled `sr file`. Its words are read by the grammar that the program itself uses."""

from __future__ import annotations

from functools import partial

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import Kind
from grounding import editing, grammar
from grounding.grammar import FileCommand, Reading


def _sr_file(call: Call) -> Outcome:
    call.unsure = None  # the grammar, not the scanner, says which flags there are
    words = [_word(value) for value in call.words]
    if grammar.asks_for_help(words):
        return True
    call.out("")
    if words and not isinstance(words[0], str):
        return _unreadable(call)
    try:
        reading = grammar.read(words)
    except grammar.GrammarError:
        # A word that may stand for several could still supply what is missing.
        return _unreadable(call) if any(map(_repeats, call.words)) else False
    return _carry_out(call, reading)


def _word(value: Value) -> grammar.Word:
    return value if isinstance(value, str) else grammar.Unresolved(value.prefix, values.show(value))


def _repeats(value: Value) -> bool:
    return isinstance(value, Partial) and value.repeats


def _unreadable(call: Call) -> Outcome:
    call.unknown_target(values.UNKNOWN, WRITE | DELETE, reason="the words of sr-file are not known")
    return None


def _carry_out(call: Call, reading: Reading) -> Outcome:
    command, path = reading.command, call.words[reading.path_index]
    # An unknown quote may be empty, which is an error; so may an unknown word that is split.
    optional = not reading.sure or any(map(_repeats, call.words))
    if command.verb == "delete":
        outcome = call.remove(path, optional=optional, grounded=command)
    elif (info := call.stat(path)).is_a(Kind.SPECIAL) or values.suffix(path).endswith(("/", "/.", "/..")):
        return False
    else:
        write = partial(call.write, optional=optional, grounded=command)
        # A new file takes the name, so other hard links keep the old bytes; a symlink is written through.
        if info.is_a(Kind.FILE) and info.physical:
            path, write = info.physical, partial(write, replace=True, mode=lambda mode, _: mode)
        if command.verb == "write":
            outcome = write(path, _written(call, path, reading), parents=True)
        else:
            outcome = _edit(call, path, reading, write)
    return None if outcome and optional else outcome


def _written(call: Call, path: Value, reading: Reading) -> Content:
    if not reading.exact:
        return content.UNKNOWN_CONTENT
    given = call.stdin() if reading.command.content is None else content.of(reading.command.content)
    if call.world.blind or call.stat(path).is_a(Kind.ABSENT):
        return given
    before = call.peek(path)

    def result() -> Content | bytes | None:
        data = given.read()
        if data is None or not editing.adapts(data):
            return given
        old = before.read()
        return None if old is None else editing.written(old, data)

    return content.Lazy(result, given)


def _edit(call: Call, path: Value, reading: Reading, write: partial[Outcome]) -> Outcome:
    info = call.stat(path)
    if info.is_a(Kind.ABSENT) or info.is_a(Kind.DIRECTORY):
        return False
    before = call.peek(path)
    old = before.read() if reading.exact and info.sure else None
    if old is None:  # so whether the old string is there is not known either
        write(path, None, create=False, optional=True)
        return None
    try:
        new = _edited(old, reading.command)
    except editing.EditError:
        return False
    return write(path, content.Lazy(lambda: new, before))


def _edited(before: bytes, command: FileCommand) -> bytes:
    old, new = values.encode(command.old_string or ""), values.encode(command.new_string or "")
    return editing.edited(before, old, new, replace_all=command.replace_all)


_OPTIONS = (
    "--content=TEXT, --old-string --old_string=TEXT, --new-string --new_string=TEXT, --replace-all --replace_all,"
    " --cite:user=QUOTE, --cite:tool_result=QUOTE, --cite:user,tool_result=QUOTE"
)
_SUMMARY = "Writes, edits or deletes one file, with the exact result and the citations that it carries."

PROGRAMS = (
    Program("sr-file", _OPTIONS, run=_sr_file, lenient=True, summary=_SUMMARY),
    Program(
        "sr", subcommands=(Program("file", _OPTIONS, run=_sr_file, lenient=True),), summary="`sr file` is sr-file."
    ),
)
