"""Tells each agent a lesson once: when a call first touches one of its files, or at the start if it names none."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from commandmod.model.limits import LimitExceeded
from guardcheck.guard import Guard, rulebook_of
from guardcheck.messages.markers import marker
from guardcheck.messages.text import count, printable_lines, some_of
from guardcheck.state import Session, inbox, lessons, sessions, store
from guardcheck.state.lessons import Lesson

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.policy.paths import PathSet

_OPENING_BYTES = 2048
_MOST_WORDS = 200


def opening(root: str) -> str:
    """The lessons that name no files: the latest ones, if not all fit."""
    try:
        texts = [worded(each) for each in lessons.load(root).valid if not each.files]
    except OSError:
        return ""
    left_out = 0
    while len(texts) > 1 and len("\n".join(texts).encode()) > _OPENING_BYTES:
        texts, left_out = texts[1:], left_out + 1
    rest = [f"And {count(left_out, 'earlier lesson')}: `guard-check learn --list` lists them."] if left_out else []
    return "\n".join([*texts, *rest])


def start_anew(session: Session) -> None:
    """After compaction the agent may no longer know them."""
    sessions.take(session, _record_name(session))


def teach(guard: Guard, session: Session, forecast: Forecast) -> None:
    """They go by way of its inbox, since not every answer to a hook reaches the model."""
    with suppress(OSError):
        told = _told(session)
        untold = [each for each in lessons.load(guard.root).valid if each.files and each.id not in told]
        touched, places = [*_touched(forecast)] if untold else [], rulebook_of(guard).places
        for lesson in untold:
            paths = places.place(lesson.files, guard.root)
            if any(_is_among(paths, *each) for each in touched) or _reaches_inside(forecast, paths):
                _tell(session, lesson)


def _is_among(paths: PathSet, location: str, is_directory: bool) -> bool:
    """The folder `db` is among `db/**`."""
    return paths.covers(location, is_directory) or (is_directory and paths.covers(f"{location}/…"))


def _reaches_inside(forecast: Forecast, paths: PathSet) -> bool:
    """Whether a folder that it moves or removes holds such a file."""

    def wanted(location: str, is_directory: bool) -> bool:
        return paths.may_cover_below(location) if is_directory else paths.covers(location)

    with suppress(LimitExceeded):
        inside = (each for step in forecast.steps if wanted(step.location, True) for each in step.inside(wanted))
        return any(not each.is_directory for each in inside)
    return False


def _touched(forecast: Forecast) -> Iterator[tuple[str, bool]]:
    """Each location, with whether it is a folder. A program that we don't know touches what its words name."""
    yield from ((each.location, each.is_directory) for each in forecast.steps)
    yield from ((each.location, each.recursive) for each in forecast.reads if each.exists)
    for run in (each.invocation for each in forecast.unknowns if each.invocation and each.invocation.cwd is not None):
        for word in run.argv[1:_MOST_WORDS]:
            path = os.path.join(forecast.cwd, run.cwd or "", word.partition("::")[0])
            if word and os.path.lexists(path):
                yield os.path.realpath(path), os.path.isdir(path)


def _tell(session: Session, lesson: Lesson) -> None:
    sessions.prepare(session)
    with store.locked(session.folder):
        if lesson.id in (told := _told(session)):  # by a hook that runs beside this one
            return
        sessions.save(session, _record_name(session), "\n".join([*told, lesson.id]).encode(errors="replace"))
    inbox.put(session, f"lesson-{lesson.id}", worded(lesson))


def _told(session: Session) -> Sequence[str]:
    return (sessions.load(session, _record_name(session)) or b"").decode(errors="replace").splitlines()


def _record_name(session: Session) -> str:
    return f"taught-{session.agent}"


def worded(lesson: Lesson) -> str:
    about = f" About {some_of(lesson.files)}:" if lesson.files else ""
    return f"{marker('lesson')}{about} {printable_lines(lesson.text)}"
