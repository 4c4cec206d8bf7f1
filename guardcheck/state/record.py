"""One decision, and the Markdown file that records it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeVar

from commandmod.globs.policy import check_pattern
from commandmod.model.tuples import NamedTuple
from guardcheck.policy.errors import suggest
from guardcheck.state import front_matter, moments
from guardcheck.state.front_matter import Value

ACTIVE, SUPERSEDED, REVOKED, USED = STATUSES = ("active", "superseded", "revoked", "used")
EXPIRED = "expired"  # never written: it follows from `until`

_REQUIRED = ("id", "status", "created_at", "rule", "files")
_OPTIONAL = ("supersedes", "superseded_by", "until", "once", "project", "ended_at", "used_by", "revoked_for")
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"

T = TypeVar("T")


class Decision(NamedTuple):
    id: str
    status: str
    created_at: datetime
    rule: str
    files: tuple[str, ...] = ()  # patterns from the project's root; with none, the whole rule is lifted
    supersedes: str | None = None
    superseded_by: str | None = None
    until: datetime | None = None
    once: bool = False
    project: str = "."
    ended_at: datetime | None = None
    used_by: str | None = None  # the tool call that used it up
    revoked_for: str | None = None  # the reason, if one was given
    text: str = ""  # the heading and the body

    @property
    def standing(self) -> str:
        """Its status at this moment."""
        return EXPIRED if self.status == ACTIVE and self.until and self.until <= moments.now() else self.status

    @property
    def title(self) -> str:
        return "".join(self.text.strip().splitlines()[:1]).lstrip("#").strip()

    @property
    def terms(self) -> str:
        """How narrow it is, in words."""
        where = f"for {', '.join(self.files)}" if self.files else "everywhere"
        until = f" until {moments.shown(self.until)}" if self.until else ""
        return f"{where}{', once' if self.once else ''}{until}"

    def to_dict(self) -> dict[str, Any]:
        return {**_fields(self), "status": self.standing, "text": "\n".join(self.text.strip().splitlines())}


def render(decision: Decision) -> str:
    return front_matter.join(_fields(decision), decision.text)


def _fields(decision: Decision) -> dict[str, Any]:
    fields = {key: getattr(decision, key) for key in _REQUIRED + _OPTIONAL}
    stamps = {key: moments.stamp(value) for key, value in fields.items() if isinstance(value, datetime)}
    return {**fields, **stamps, "files": list(decision.files)}


def parse(text: str) -> Decision:
    """Raises `ValueError` for anything doubtful, since a misread record could lift more than was meant."""
    fields, body = front_matter.split(text)
    for key in fields.keys() - {*_REQUIRED, *_OPTIONAL}:
        raise ValueError(f"unknown key {key!r}. {suggest(key, _REQUIRED + _OPTIONAL)}")
    return Decision(
        id=_present("id", _uuid(fields, "id")),
        status=_present("status", _choice(fields, "status", STATUSES)),
        created_at=_present("created_at", _time(fields, "created_at")),
        rule=_present("rule", _text(fields, "rule")),
        files=_patterns(fields.get("files")),
        supersedes=_uuid(fields, "supersedes"),
        superseded_by=_uuid(fields, "superseded_by"),
        until=_time(fields, "until"),
        once=_choice(fields, "once", ("true", "false")) == "true",
        project=_text(fields, "project") or ".",
        ended_at=_time(fields, "ended_at"),
        used_by=_text(fields, "used_by"),
        revoked_for=_text(fields, "revoked_for"),
        text=body,
    )


def _present(key: str, value: T | None) -> T:
    if value is None:
        raise ValueError(f"{key} is missing")
    return value


def _text(fields: Mapping[str, Value], key: str) -> str | None:
    value = fields.get(key)
    if isinstance(value, list):
        raise ValueError(f"{key} must be one value, not a list")
    return value or None


def _choice(fields: Mapping[str, Value], key: str, choices: tuple[str, ...]) -> str | None:
    value = _text(fields, key)
    if value and value.lower() not in choices:
        raise ValueError(f"{key} can't be {value!r}. {suggest(value, choices)}")
    return value and value.lower()


def _uuid(fields: Mapping[str, Value], key: str) -> str | None:
    value = _text(fields, key)
    if value and not re.fullmatch(_UUID, value):
        raise ValueError(f"{key} must be a UUID in lower case, not {value!r}")
    return value


def _time(fields: Mapping[str, Value], key: str) -> datetime | None:
    value = _text(fields, key)
    try:
        return moments.parse(value) if value else None
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None


def _patterns(value: Value) -> tuple[str, ...]:
    if value is None:  # deleting the last pattern must not widen the decision
        raise ValueError("files is missing: list patterns, or write [] to lift the rule everywhere")
    patterns = (value,) if isinstance(value, str) else tuple(value)
    for pattern in patterns:
        try:
            check_pattern(pattern)
        except ValueError as error:
            raise ValueError(f"files: {error}") from None
    return patterns
