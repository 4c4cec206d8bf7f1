"""Our entries among the others in a harness's settings. Nothing here touches a file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from commandmod.model.tuples import NamedTuple
from guardcheck.cli.installation.command import is_only_our_hook, runs_our_hook
from guardcheck.cli.installation.document import SettingsError, parse_settings
from guardcheck.cli.installation.layouts import Json, Layout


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


def with_our_entries(settings: Json, layout: Layout, command: str) -> Json:
    return _merged({**layout.required, **settings} if layout.required else settings, layout.entries(command))


def without_our_entries(settings: Json, layout: Layout) -> Json:
    result = _merged(settings, {})
    if settings.get("hooks") and not result["hooks"] and not layout.required:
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
