"""Times: kept in UTC, and shown and typed in local time."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time, timedelta

_UNITS = ("seconds", "minutes", "hours", "days", "weeks")
_ISO_DATE = r"\d{4}-\d\d-\d\d"


def now() -> datetime:
    return datetime.now(UTC)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def shown(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


def day_of(moment: datetime) -> date:
    return moment.astimezone().date()


def parse(text: str) -> datetime:
    """An ISO 8601 time, local unless it says otherwise. A bare date means the end of that day. Raises `ValueError`."""
    try:
        if re.fullmatch(_ISO_DATE, text):
            return _end_of(date.fromisoformat(text))
        if re.match(_ISO_DATE, text):
            return datetime.fromisoformat(text.upper()).astimezone().astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{text!r} is no time: write it like 2031-01-31 or 2031-01-31T17:00:00Z")


def parse_deadline(text: str) -> datetime:
    """A time as for `parse`, a span from now such as `2h`, or the end of `today` or `tomorrow`."""
    text = text.strip().lower()
    if text in ("today", "tomorrow"):
        return _end_of(day_of(now()) + timedelta(days=text == "tomorrow"))
    span = re.fullmatch(r"\+?(\d{1,5}) ?([a-z]+)", text)
    units = [unit for unit in _UNITS if span and unit.startswith(span[2])]
    if span and units:
        return now() + timedelta(**{units[0]: int(span[1])})
    try:
        return parse(text)
    except ValueError as error:
        raise ValueError(f"{error}, or as a span like 30m, 2h, 3d or 1w") from None


def parse_day(text: str) -> date:
    if text in ("today", "yesterday"):
        return day_of(now()) - timedelta(days=text == "yesterday")
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is no date: write it like 2031-01-31, today or yesterday") from None


def _end_of(day: date) -> datetime:
    return datetime.combine(day, time(23, 59, 59)).astimezone(UTC)
