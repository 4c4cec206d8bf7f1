"""The code that an interpreter is given: in the line, on its input, or in a script."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from commandmod.languages import inline, markers
from commandmod.languages.host import Host
from commandmod.model import limits, values
from commandmod.model.content import Content
from commandmod.model.values import Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.roles import follow
from commandmod.shell.scope import Source
from commandmod.world.protocols import Kind

_LARGEST_SCRIPT = 128 * 1024


def script_code(call: Call, script: Value | None) -> Value | None:
    """The code from standard input, or of a script that the line has written."""
    if script is None or script in ("-", "/dev/stdin"):
        return call.stdin().text() if call.has_stdin else None
    if isinstance(script, str) and script.startswith("/dev/fd/"):
        return call.read(script).text()
    text = call.peek(script).text() if call.stat(script).edited else None
    return None if text is None or _is_unseen(text) else text


def readable(call: Call, code: Value | None) -> str:
    """The code as text, or "". If nothing is known of it, that is reported, as it is for `curl … | sh`."""
    if code is None:
        return ""
    if _is_unseen(code):
        call.unknown_program(f"the code that {call.name} runs is not known")
        return ""
    text = markers.filled(code, inline.HOLE)
    return text if len(text) <= inline.LONGEST_CODE else ""


def _is_unseen(code: Value) -> bool:
    return isinstance(code, Partial) and not any(isinstance(part, str) and part.strip() for part in code.parts)


def saved_code(call: Call, script: Value | None) -> str | None:
    """The code of a script that was there before the line."""
    info = call.stat(script) if script else None
    if not (script and info) or info.kind is not Kind.FILE or info.edited:
        return None
    data = call.peek(script)
    text = data.text() if (data.size() or 0) <= _LARGEST_SCRIPT else None
    return text.removeprefix("\ufeff") if isinstance(text, str) and "\0" not in text else None


@contextmanager
def inside_script(call: Call, script: Value) -> Iterator[None]:
    """What we can't follow in a saved script is only opaque, as all of it would be had we not looked."""
    source = Source(call.span, script, call.stat(script).physical, call.context.frame.source.machine, vetted=True)
    with call.context.entering(source=source):
        try:
            yield
        except limits.LimitExceeded as error:
            call.world.tick()  # the deadline holds for the whole line
            call.opaque(f"{values.show(script)} is not read to its end: {error}")


class _OwnBusiness:
    """A host that reports no reads."""

    def __init__(self, call: Call) -> None:
        self._call = call

    def __getattr__(self, name: str) -> object:
        return getattr(self._call, name)

    def read(self, path: Value) -> Content:
        return self._call.peek(path)

    def read_tree(self, path: Value) -> None:
        pass


def script_host(call: Call, script: Value) -> Host:
    """A committed program that loads `.env` is at its usual work, so what it reads is left to its being opaque."""
    return cast(Host, _OwnBusiness(call)) if call.world.vetted(call.stat(script).physical or "") else call


def follow_framework(call: Call, words: Sequence[Value]) -> None:
    """`python manage.py …` and `php artisan …` are commands of their frameworks."""
    if words[1:] and (isinstance(words[0], Partial) or words[0].endswith(("manage.py", "artisan"))):
        from commandmod.programs.databases.migrations import script_program

        if program := script_program(words[0], words[1]):
            follow(call, program, words[1:])


def report_requests(call: Call, code: str) -> None:
    if "://" in code and "delete" in code.lower():
        from commandmod.programs.network.in_code import report_deletions

        report_deletions(call, code)
