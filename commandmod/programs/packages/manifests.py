"""The packages that a project depends on already. To add one of these again is no new dependency."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from commandmod.programs.call import Call

_MANIFEST_BYTES = 1024 * 1024


def dependencies(call: Call) -> set[str]:
    """From the manifest in the call's directory. Of one that can't be read, none."""
    if call.name not in _MANIFESTS or call.options.has("global", "directory", "project", "package", "script"):
        return set()
    name, listed = _MANIFESTS[call.name]
    manifest = call.peek(name)
    try:
        data = manifest.read() if (manifest.size() or 0) <= _MANIFEST_BYTES else None
        return set(listed(data.decode("utf-8-sig"))) if data else set()
    except (ValueError, TypeError, AttributeError, RecursionError):
        return set()


def python_name(requirement: str) -> str:
    """`Foo_Bar[x]>=1` is `foo-bar`."""
    return re.sub(r"[-_.]+", "-", re.split(r"[\s@\[=<>~!;(]", requirement.strip())[0]).lower()


def _in_package_json(text: str) -> Iterator[str]:
    return _keys_of_dependencies(json.loads(text))


def _in_cargo(text: str) -> Iterator[str]:
    document = _toml(text)
    for table in (document, document.get("workspace", {}), *document.get("target", {}).values()):
        yield from _keys_of_dependencies(table)


def _in_pyproject(text: str) -> Iterator[str]:
    document = _toml(text)
    project, tools = document.get("project", {}), document.get("tool", {})
    groups = project.get("optional-dependencies", {}).values(), document.get("dependency-groups", {}).values()
    lists = project.get("dependencies", ()), tools.get("uv", {}).get("dev-dependencies", ()), *groups[0], *groups[1]
    yield from (python_name(each) for listed in lists for each in listed if isinstance(each, str))
    poetry = tools.get("poetry", {})
    for table in (poetry, *poetry.get("group", {}).values()):
        yield from map(python_name, _keys_of_dependencies(table))


def _keys_of_dependencies(table: Any) -> Iterator[str]:
    return (name for key, names in table.items() if key.lower().endswith("dependencies") for name in names)


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


_MANIFESTS: dict[str, tuple[str, Callable[[str], Iterator[str]]]] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("package.json", _in_package_json)),
    **dict.fromkeys(("uv", "poetry", "pdm", "rye"), ("pyproject.toml", _in_pyproject)),
    "cargo": ("Cargo.toml", _in_cargo),
}
