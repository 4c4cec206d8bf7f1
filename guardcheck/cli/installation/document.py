"""A settings file as text: read strictly, so that writing it back loses nothing, and written in its own style."""

from __future__ import annotations

import codecs
import json
import re
from typing import Any, NoReturn

from guardcheck.cli.installation.layouts import Json

_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)'


class SettingsError(ValueError):
    """A settings file is not what its harness reads."""


def parse_settings(data: bytes, *, comments: bool = False) -> Json:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SettingsError("it is saved as UTF-16; save it as UTF-8")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"line {line} is not UTF-8; save it as UTF-8") from error
    settings = _decode(re.sub(_STRING_OR_COMMENT, _blank_comment, text) if comments else text)
    if not isinstance(settings, dict):
        raise SettingsError("it does not hold a JSON object")
    return settings


def _blank_comment(found: re.Match[str]) -> str:
    return found[1] or " " + "\n" * found[0].count("\n")


def _decode(text: str) -> object:
    try:
        return json.loads(text if text.strip() else "{}", object_pairs_hook=_members, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            raise SettingsError(f"line {error.lineno} has a comment, which plain JSON can't keep") from error
        raise SettingsError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise SettingsError(str(error)) from error


def _members(pairs: list[tuple[str, Any]]) -> Json:
    members: Json = {}
    for key, value in pairs:
        if key in members:
            raise SettingsError(f'it has the key "{key}" twice')
        members[key] = value
    return members


def _not_a_number(word: str) -> NoReturn:
    raise SettingsError(f"{word} is not valid JSON")


def render_settings(settings: Json, like: bytes) -> bytes:
    """With the indentation and line endings of `like`. A byte order mark is dropped, as not every harness takes one."""
    indented = re.search(rb'[\r\n]([ \t]+)"', like)
    try:
        text = json.dumps(settings, indent=indented[1].decode() if indented else 2, ensure_ascii=False, allow_nan=False)
    except ValueError as error:
        raise SettingsError("it holds a number that is too large to write back") from error
    return (text + "\n").replace("\n", "\r\n" if b"\r\n" in like else "\n").encode(errors="backslashreplace")
