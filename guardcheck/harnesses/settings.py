"""A harness's settings file, and our entries among the others in it. Nothing here touches the disk.

It is read strictly, so that writing it back loses nothing, and written in its own style.
"""

from __future__ import annotations

import codecs
import json
import os
import re
import shlex
from collections.abc import Iterator
from typing import Any, NoReturn

from commandmod.model.tuples import NamedTuple
from guardcheck.harnesses.base import OR_BLOCK, Harness, Json

_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)'

CLIENT = "guardcheck/resident/client.py"
_OPERATORS = frozenset(";&|()<>")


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
        return json.loads(text if text.strip() else "{}", object_pairs_hook=_unique_keys, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            raise SettingsError(f"line {error.lineno} has a comment, which plain JSON can't keep") from error
        raise SettingsError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from error
    except (ValueError, RecursionError) as error:
        raise SettingsError(str(error)) from error


def _unique_keys(pairs: list[tuple[str, Any]]) -> Json:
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


class Registration(NamedTuple):
    event: str
    matcher: object
    hook: Json

    @property
    def command(self) -> str:
        return _command(self.hook)


def registrations(settings: Json) -> Iterator[Registration]:
    """Every hook that runs guard-check. Some harnesses list hooks in groups that share a matcher."""
    events = settings.get("hooks")
    for event, entries in events.items() if isinstance(events, dict) else ():
        for entry in entries if isinstance(entries, list) else ():
            for hook in _members(entry):
                if runs_our_hook(_command(hook)):
                    yield Registration(event, entry.get("matcher"), hook)


def switched_off(settings: Json, registration: Registration | None = None) -> str | None:
    """The setting that turns off all hooks, or this one."""
    if settings.get("disableAllHooks"):
        return "disableAllHooks"
    for key in ("hooksConfig", "hooks"):
        section = settings.get(key)
        if not isinstance(section, dict):
            continue
        if section.get("enabled") is False:
            return f"{key}.enabled"
        disabled = section.get("disabled")
        for name in disabled if isinstance(disabled, list) else ():
            if runs_our_hook(str(name)) or (registration and name == registration.hook.get("name")):
                return f"{key}.disabled"
    return None


def drops_entry(location: str, before: bytes, after: bytes) -> bool:
    """Whether new content for a settings file removes, alters or switches off our hook. A deletion leaves none."""
    old, new = _readable(location, before), _readable(location, after)
    if switched_off(new) and not switched_off(old):  # this also reaches a hook that another file registers
        return True
    kept = [each for each in registrations(new) if not switched_off(new, each)]
    return any(each not in kept for each in registrations(old) if not switched_off(old, each))


def _readable(location: str, data: bytes) -> Json:
    try:
        return parse_settings(data, comments=".gemini/" in location)
    except SettingsError:
        return {}


def with_our_entries(settings: Json, harness: type[Harness], command: str) -> Json:
    return _merged({**harness.required, **settings} if harness.required else settings, harness.entries(command))


def without_our_entries(settings: Json, harness: type[Harness]) -> Json:
    result = _merged(settings, {})
    if settings.get("hooks") and not result["hooks"] and not harness.required:
        del result["hooks"]
    return result


def _merged(settings: Json, wanted: dict[str, Json]) -> Json:
    events = settings.get("hooks", {})
    if not isinstance(events, dict):
        raise SettingsError('"hooks" is not an object')
    merged = {}
    for event in {**events, **wanted}:
        entries = events.get(event, [])
        if isinstance(entries, list):
            replaced = _replaced(entries, wanted.get(event))
            if replaced or not entries:
                merged[event] = replaced
        elif event in wanted:
            raise SettingsError(f'"hooks.{event}" is not a list')
        else:
            merged[event] = entries
    return {**settings, "hooks": merged} if merged or events else settings


def _replaced(entries: list[Any], wanted: Json | None) -> list[Any]:
    """Ours keeps its place, because Codex records its trust in a hook by position."""
    result = []
    for entry in entries:
        others = [hook for hook in _members(entry) if not is_only_our_hook(_command(hook))]
        if len(others) == len(_members(entry)):
            result.append(entry)
        elif others:
            result.append({**entry, "hooks": others})
        elif wanted:
            result.append(wanted)
            wanted = None
    return [*result, wanted] if wanted else result


def _members(entry: Any) -> list[Any]:
    hooks = entry.get("hooks") if isinstance(entry, dict) else None
    return hooks if isinstance(hooks, list) else [entry]


def _command(hook: object) -> str:
    command = (hook.get("command") or hook.get("bash")) if isinstance(hook, dict) else None
    return command if isinstance(command, str) else ""


def runs_our_hook(command: str) -> bool:
    """Anywhere in the command, as in a wrapper that the user wrote."""
    return _hook_position(_words(command)) is not None


def is_only_our_hook(command: str) -> bool:
    """Whether the command does nothing else, which makes it ours to replace and remove."""
    words = _words(command.removesuffix(OR_BLOCK))
    position = _hook_position(words)
    if position is None or any(word and set(word) <= _OPERATORS for word in words):
        return False
    return all(word.startswith("-") for word in words[1:position])


def _hook_position(words: list[str]) -> int | None:
    for index, word in enumerate(words[:-1]):
        ours = os.path.basename(word) in ("guard-check", "guardcheck") or word.endswith(CLIENT)
        if ours and words[index + 1] == "hook":
            return index
    return None


def _words(command: str) -> list[str]:
    reader = shlex.shlex(command, posix=True, punctuation_chars=True)
    reader.whitespace_split = True
    try:
        return list(reader)
    except ValueError:
        return []
