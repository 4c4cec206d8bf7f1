"""Takes one payload to one reply. Whatever goes wrong before a tool call, the reply blocks it and says why."""

from __future__ import annotations

import gc
import json
import os
import re
import signal
from collections.abc import Callable
from typing import NoReturn

from commandmod.model.tuples import NamedTuple
from filemod.git import layout
from grounding.decoding import text_of
from guardcheck.harnesses import adapter
from guardcheck.harnesses.base import Harness, Json
from guardcheck.harnesses.event import HookError
from guardcheck.hooks.options import read_options

DEADLINE_SECONDS = 8.0  # a harness that times the hook out runs the command
_UNWINDING_SECONDS = 1.0  # after the deadline, for ending git and logging the refusal
PAYLOAD_BYTES = 64 * 1024 * 1024
_EMOJI = rb"[\xf0-\xf4][\x80-\xbf]{3}"  # or any other character that takes four bytes
_BLOCK = 2  # with a reason on stderr, every harness takes this status for a refusal


class Reply(NamedTuple):
    status: int = 0
    stdout: str = ""
    stderr: str = ""
    failed: bool = False  # the work was cut short, so the process is not fit for another call

    def encoded(self) -> tuple[int, bytes, bytes]:
        return self.status, self.stdout.encode(), self.stderr.encode(errors="backslashreplace")


class Interrupted(BaseException):
    """Not an `Exception`, so that nothing on the way takes it for a fault of one step and goes on."""


def run_hook(words: list[str], read: Callable[[], bytes]) -> NoReturn:
    """Answer in a process that has no other job, and end it."""
    gc.set_threshold(200_000)  # importing makes many objects and no garbage
    _print_and_exit(reply_to(words, read, _print_and_exit))


def reply_to(words: list[str], read: Callable[[], bytes], give_up: Callable[[Reply], NoReturn]) -> Reply:
    """Answer the payload that `read` gives. If the work won't stop, `give_up` sends the reply and ends the process."""
    harness: Harness | None = None
    working = True

    def interrupt(number: int, frame: object) -> None:
        late = f"it passed its deadline of {DEADLINE_SECONDS:g} seconds"
        cause = late if number == signal.SIGALRM else "it was told to stop"
        if working:
            signal.signal(signal.SIGALRM, lambda *_: give_up(_failure(harness, Interrupted(cause))))
            signal.setitimer(signal.ITIMER_REAL, _UNWINDING_SECONDS)
            raise Interrupted(cause)

    try:
        try:
            signal.signal(signal.SIGTERM, interrupt)
            signal.signal(signal.SIGALRM, interrupt)
            signal.setitimer(signal.ITIMER_REAL, DEADLINE_SECONDS)
            payload = _parse(read())
            harness = adapter(payload, None)  # so that a mistake in the options is answered in the caller's form
            options = read_options(words)
            harness = adapter(payload, options.harness)
            from guardcheck.hooks.handlers import answer

            with layout.remembering():
                return _printed(answer(harness, options))
        finally:
            working = False
            signal.setitimer(signal.ITIMER_REAL, 0)
    except BaseException as error:  # even an interrupt or a lack of memory must not let the call through
        return _failure(harness, error)._replace(failed=True)


def read_input() -> bytes:
    if os.isatty(0):
        raise HookError("it expects one hook event as JSON on standard input")
    with open(0, "rb", closefd=False) as stream:
        return stream.read(PAYLOAD_BYTES + 1)


def _print_and_exit(reply: Reply) -> NoReturn:
    """Skips the interpreter's clean-up, which takes longer than most checks."""
    status, output, errors = reply.encoded()
    try:
        for descriptor, data in ((1, output), (2, errors)):
            while data:
                data = data[os.write(descriptor, data) :]
    except OSError:
        os._exit(_BLOCK)
    os._exit(status)


def _parse(data: bytes) -> Json:
    if len(data) > PAYLOAD_BYTES:
        raise HookError(f"the payload passed the limit of {PAYLOAD_BYTES:,} bytes")
    if len(data) > PAYLOAD_BYTES // 8:  # unescaped, one emoji makes Python hold all the text in four bytes a character
        data = re.sub(_EMOJI, lambda found: json.dumps(found[0].decode(errors="surrogateescape"))[1:-1].encode(), data)
    text = text_of(data, "surrogateescape")
    del data
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise HookError(f"the payload is not JSON: {error}") from error
    if not isinstance(payload, dict):
        raise HookError("the payload is not a JSON object")
    return payload


def _printed(answer: Json | None) -> Reply:
    if answer is None:
        return Reply()
    # Some harnesses reject JSON that holds half of a surrogate pair, and then run the command.
    text = json.dumps(answer, ensure_ascii=False).encode(errors="replace").decode()
    return Reply(stdout=json.dumps(json.loads(text)) + "\n")


def _failure(harness: Harness | None, error: BaseException) -> Reply:
    from guardcheck.hooks.failures import answer_failure, blocked_by_failure, failure_notice

    if harness is None:
        return Reply(_BLOCK, stderr=blocked_by_failure(error) + "\n")
    reply = _printed(answer_failure(harness, error))
    return reply if reply.stdout else reply._replace(stderr=failure_notice(error) + "\n")
