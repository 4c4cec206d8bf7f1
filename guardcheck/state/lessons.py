"""Lasting facts that a person has recorded for agents, each in a Markdown file. They grant and forbid nothing."""

from __future__ import annotations

import os
from datetime import datetime

from commandmod.globs.policy import check_pattern
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from grounding.decoding import text_of
from guardcheck.policy.errors import suggest
from guardcheck.state import LESSONS, front_matter, moments, project_name, state_folder, store
from guardcheck.state.store import StoreError

MOST_CHARACTERS = 1000
_KEYS = ("id", "created_at", "files", "project")
_LEAST_PREFIX = 4


class Lesson(NamedTuple):
    id: str
    created_at: datetime
    files: tuple[str, ...]  # patterns from the project's root; with none, it is told at the start
    project: str
    text: str


class Lessons(NamedTuple):
    valid: list[Lesson]  # oldest first
    invalid: dict[str, str]  # each path to what is wrong with it


def load(root: str) -> Lessons:
    """The project's. Raises `OSError` if the folder can't be listed or has another format."""
    folder, found = state_folder(root), Lessons([], {})
    store.check_format(folder)
    for name in (each for each in store.names_in(os.path.join(folder, LESSONS)) if each.endswith(".md")):
        path = os.path.join(folder, LESSONS, name)
        try:
            found.valid.append(_parse(name.removesuffix(".md"), text_of(store.read(path) or b"", "replace")))
        except (OSError, ValueError) as error:
            found.invalid[path] = getattr(error, "strerror", None) or str(error)
    project = project_name(root)
    own = (each for each in found.valid if each.project == project)
    return found._replace(valid=sorted(own, key=lambda each: each.created_at))


def _parse(identity: str, text: str) -> Lesson:
    fields, body = front_matter.split(text)
    for key in fields.keys() - {*_KEYS}:
        raise ValueError(f"unknown key {key!r}. {suggest(key, _KEYS)}")
    files = fields.get("files") or []
    patterns = (files,) if isinstance(files, str) else tuple(files)
    for pattern in patterns:
        check_pattern(pattern)
    if not 0 < len(body := "\n".join(body.strip().splitlines())) <= MOST_CHARACTERS:
        raise ValueError(f"its text must have 1 to {MOST_CHARACTERS:,} characters")
    created_at = moments.parse(str(fields.get("created_at") or ""))
    return Lesson(identity, created_at, patterns, str(fields.get("project") or "."), body)


def path_of(root: str, identity: str) -> str:
    return os.path.join(state_folder(root), LESSONS, f"{identity}.md")


def add(root: str, lesson: Lesson) -> None:
    store.prepare(state_folder(root))
    store.make_folder(os.path.join(state_folder(root), LESSONS))
    fields = {"id": lesson.id, "created_at": moments.stamp(lesson.created_at)}
    text = front_matter.join({**fields, "files": [*lesson.files], "project": lesson.project}, f"\n{lesson.text}\n")
    store.write(path_of(root, lesson.id), values.encode(text))


def forget(root: str, identity: str) -> Lesson:
    """`identity` may be the start of an id."""
    start = identity.strip().lower()
    matches = [each for each in load(root).valid if len(start) >= _LEAST_PREFIX and each.id.startswith(start)]
    if len(matches) > 1:
        raise StoreError(f"{len(matches)} lessons start with {identity!r}: give more of the id")
    if not matches:
        raise StoreError(f"there is no lesson {identity!r}: `guard-check learn --list` lists them")
    os.unlink(path_of(root, matches[0].id))
    return matches[0]


def problems(found: Lessons) -> list[str]:
    return [f"{path} is not a valid lesson, so no agent is told of it: {why}" for path, why in found.invalid.items()]
