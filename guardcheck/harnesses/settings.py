"""A harness's settings file, and our entries among the others in it. Nothing here touches the disk.

It is read strictly, so that writing it back loses nothing, and written in its own style.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeAlias

from commandmod.model.tuples import NamedTuple
from grounding.decoding import text_of
from guardcheck.harnesses.base import OR_BLOCK, Harness, Json

_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)'

CLIENT, LIGHT_CLIENT = "guardcheck/resident/client.py", "guardcheck/resident/client.pl"
# `-t` ignores PERL5OPT and PERL5LIB, which a project may have set, and `-C0` PERL_UNICODE.
PERL_SETTING, PERL = "PERL_SKIP_LOCALE_INIT=1", ("/usr/bin/perl", "-t", "-C0")
# Perl and Python exit with 2 if their script is gone. At other events than a tool's, that status would swallow a prompt
# or keep the agent from stopping.
NEVER_BLOCK = " || exit 1"
Replaces: TypeAlias = Callable[[str], bool]

_PRECONDITION = r"^! (?:test -d|command -v) .* && exit 0; (?:PYTHONPATH= )?"  # as `install` writes it
_RELEASED_OR_BLOCK = " || exit 2"
_OPERATORS = frozenset(";&|()<>")


class SettingsError(ValueError):
    """A settings file is not what its harness reads."""


def parse_settings(data: bytes, *, comments: bool = False) -> Json:
    if b"\0" in data[:8]:  # we could read it, but no harness does
        raise SettingsError("it is saved as UTF-16; save it as UTF-8")
    try:
        text = text_of(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"line {line} is not UTF-8; save it as UTF-8") from error
    settings = _decode(_without_comments(text) if comments else text)
    if not isinstance(settings, dict):
        raise SettingsError("it does not hold a JSON object")
    return settings


def has_comments(data: bytes) -> bool:
    text = data.decode(errors="replace")
    return text != _without_comments(text)


def _without_comments(text: str) -> str:
    """Everything else keeps its place."""
    return re.sub(_STRING_OR_COMMENT, lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)


def _decode(text: str) -> object:
    try:
        return json.loads(text if text.strip() else "{}", object_pairs_hook=_unique_keys, parse_constant=_not_a_number)
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            raise SettingsError(f"line {error.lineno} has a comment, so its harness ignores it") from error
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
    """In the style of `like`, whose comments are kept. A byte order mark is dropped, as not every harness takes one."""
    old = text_of(like).replace("\r\n", "\n")
    indented = re.search(r'\n([ \t]+)"', old)
    indent = indented[1] if indented else "  "
    commented = has_comments(like)
    try:
        shown = settings.get("hooks", {}) if commented else settings
        text = json.dumps(shown, indent=indent, ensure_ascii=False, allow_nan=False)
    except ValueError as error:
        raise SettingsError("it holds a number that is too large to write back") from error
    text = _with_hooks(old, text.replace("\n", "\n" + indent), indent) if commented else text + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in like else "\n").encode(errors="backslashreplace")


def _with_hooks(text: str, hooks: str, indent: str) -> str:
    """Only the value of "hooks" is written anew. The comments that were inside it then stand above it."""
    plain, decoder = _without_comments(text), json.JSONDecoder()
    if not plain.strip():
        return _with_hooks(text + "\n{}\n", hooks, indent)
    end = opening = plain.index("{") + 1
    while (start := plain.find('"', end)) >= 0:
        key, after_key = decoder.raw_decode(plain, start)
        _, end = decoder.raw_decode(plain, len(plain) - len(plain[after_key:].lstrip(": \t\r\n")))
        if key == "hooks":
            inside = (found[0] for found in re.finditer(_STRING_OR_COMMENT, text[start:end]) if not found[1])
            comments = "".join(f"{comment}\n{indent}" for comment in inside)
            return f'{text[:start]}{comments}"hooks": {hooks}{text[end:]}'
    comma = "," if end > opening else "\n"
    return f'{text[:opening]}\n{indent}"hooks": {hooks}{comma}{text[opening:]}'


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


def with_entries(settings: Json, harness: type[Harness], wanted: dict[str, Json], replaces: Replaces) -> Json:
    """With the wanted entry for each event, in place of those whose command it `replaces`."""
    result = _merged({**harness.required, **settings} if wanted else settings, wanted, replaces, harness.placeholder)
    if settings.get("hooks") and not result["hooks"] and not harness.required:
        del result["hooks"]
    return result


def _merged(settings: Json, wanted: dict[str, Json], replaces: Replaces, placeholder: Json | None) -> Json:
    events = settings.get("hooks", {})
    if not isinstance(events, dict):
        raise SettingsError('"hooks" is not an object')
    merged = {}
    for event in {**events, **wanted}:
        entries = events.get(event, [])
        if isinstance(entries, list):
            replaced = _replaced(entries, wanted.get(event), replaces, placeholder)
            if replaced or not entries:
                merged[event] = replaced
        elif event in wanted:
            raise SettingsError(f'"hooks.{event}" is not a list')
        else:
            merged[event] = entries
    return {**settings, "hooks": merged} if merged or events else settings


def _replaced(entries: list[Any], wanted: Json | None, replaces: Replaces, placeholder: Json | None) -> list[Any]:
    """Ours keeps its place. With a `placeholder`, so does every other entry."""
    result = []
    for entry in entries:
        others = [hook for hook in _members(entry) if not replaces(_command(hook))]
        if len(others) == len(_members(entry)):
            result.append(entry)
        elif others:
            result.append({**entry, "hooks": others})
        elif wanted:
            result.append(wanted)
            wanted = None
        elif placeholder:
            result.append(placeholder)
    while placeholder and result and result[-1] == placeholder:
        result.pop()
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


def own_words(command: str) -> tuple[list[str], list[str]] | None:
    """The program and the hook's options, if the command does nothing else, which makes it ours to replace."""
    command = re.sub(_PRECONDITION, "", command)
    for ending in (OR_BLOCK, NEVER_BLOCK, _RELEASED_OR_BLOCK):
        command = command.removesuffix(ending)
    words, perl = _words(command), [PERL_SETTING, *PERL]
    if words[: len(perl)] == perl:
        words = words[len(perl) + 1 :]  # what follows the script is the command that it stands in for
    position = _hook_position(words)
    if position is None or any(word and set(word) <= _OPERATORS for word in words):
        return None
    if not all(word.startswith("-") for word in words[1:position]):
        return None
    return words[: position + 1], words[position + 2 :]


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
