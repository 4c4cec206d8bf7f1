"""Which real files a LangChain tool means. To most of them, `/a.txt` is `a.txt` in a folder that they were given.

That folder is read from the middleware that made the tool. Classes are told by name, since deepagents and
langchain-anthropic need not be installed.
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

from guardcheck.frameworks.gate import Call
from guardcheck.harnesses.event import HookError
from guardcheck.harnesses.tools.calls import PATH_NAMES

_NOT_ON_DISK = ("StateBackend", "StoreBackend", "ContextHubBackend", "_StateClaudeFileToolMiddleware")
_BACKEND_TOOLS = ("execute", "read_file", "write_file", "edit_file", "delete", "grep")


def on_disk(call: Call, tool: object, root: str | None, *, remote: bool) -> Call | None:
    """The call with real paths, or None if it touches no real file. `root` is for tools that don't tell their own."""
    maker = _maker(tool)
    if _is_a(maker, *_NOT_ON_DISK):
        return None
    if _is_a(maker, "FilesystemMiddleware"):
        return _of_backend(call, maker.backend, root, remote) if call.name in _BACKEND_TOOLS else None
    if _is_a(maker, "_FilesystemClaudeFileToolMiddleware"):
        return _of_editor(call, maker.root_path)
    if _is_a(maker, "FilesystemFileSearchMiddleware"):
        return _rooted(call._replace(arguments={"path": "/", **call.arguments}), maker.root_path)
    return _rooted(call, root) if root else call


def keeps_files_elsewhere(tool: object) -> bool:
    """Whether no call of it can touch a real file."""
    maker = _maker(tool)
    return _is_a(getattr(maker, "backend", maker), *_NOT_ON_DISK)


def _maker(tool: object) -> Any:
    function = getattr(tool, "func", None)
    return inspect.getclosurevars(function).nonlocals.get("self") if inspect.isfunction(function) else None


def _is_a(thing: object, *names: str) -> bool:
    return any(each.__name__ in names for each in type(thing).__mro__)


def _below(root: str | os.PathLike[str], path: str) -> str:
    """The tools follow a link even to delete it."""
    return os.path.realpath(os.path.join(root, path.lstrip("/")))


def _with_paths(call: Call, real: Callable[[str], str]) -> Call:
    given: Mapping[str, object] = call.arguments
    paths = {
        key: real(path) for key in (*PATH_NAMES, "source", "destination") if isinstance(path := given.get(key), str)
    }
    return call._replace(arguments={**given, **paths})


def _rooted(call: Call, root: str | os.PathLike[str]) -> Call:
    return _with_paths(call, lambda path: _below(root, path))._replace(cwd=os.fspath(root))


def _of_editor(call: Call, root: os.PathLike[str]) -> Call:
    """langchain-anthropic's text editor and memory, which end what they write with a line feed of their own."""
    given = dict(call.arguments)
    like = {"delete": "delete", "rename": "move_file"}.get(given.get("command", ""), "str_replace_editor")
    if like == "move_file":
        given = {"source": given.get("path"), "destination": given.get("new_path")}
    written = {"create": "file_text", "insert": "new_str"}.get(given.get("command", ""), "")
    if isinstance(given.get(written), str):
        given[written] += "\n"
    return _rooted(call._replace(arguments=given, like=like), root)


def _of_backend(call: Call, backend: Any, root: str | None, remote: bool) -> Call | None:
    """The tools of deepagents."""
    if call.name == "execute":
        backend = getattr(backend, "default", backend)
        if not hasattr(backend, "execute"):
            return None
        _require_reach(backend, root, remote)
        return call._replace(like="sh", cwd=_folder(backend) or root)
    key = "path" if call.name == "grep" else "file_path"
    asked = call.arguments.get(key)
    virtual = os.path.normpath("/" + str(asked or "").replace("\\", "/").lstrip("/"))
    places = [place for place in _routed(backend, virtual, call.name == "grep") if not _is_a(place[0], *_NOT_ON_DISK)]
    if not places:
        return None
    for each, _ in places:
        _require_reach(each, root, remote)
    paths = [_real(each, path if asked else "", root) for each, path in places]
    arguments = {**call.arguments, key: paths if call.name == "grep" else paths[0]}
    return call._replace(arguments=arguments, cwd=_folder(places[0][0]) or root)


def _routed(backend: Any, path: str, searching: bool) -> list[tuple[Any, str]]:
    """The backends that a path leads to, each with the path as it gets it."""
    if not _is_a(backend, "CompositeBackend"):
        return [(backend, path)]
    for prefix, route in backend.sorted_routes:
        if f"{path}/".startswith(prefix.rstrip("/") + "/"):
            return _routed(route, path[len(prefix.rstrip("/")) :] or "/", searching)
    routes = backend.routes.values() if searching and path == "/" else ()
    return [place for each in (backend.default, *routes) for place in _routed(each, path, searching)]


def _folder(backend: Any) -> str | None:
    return str(backend.cwd) if _is_a(backend, "FilesystemBackend") else None


def _real(backend: Any, path: str, root: str | None) -> str:
    if folder := _folder(backend):
        root = folder if backend.virtual_mode else None
    return _below(root, path) if root else path or "."


def _require_reach(backend: Any, root: str | None, remote: bool) -> None:
    if hasattr(backend, "execute") and not (_folder(backend) or root or remote):
        raise HookError(
            f"{type(backend).__name__} runs in a sandbox, whose files are not this machine's. "
            "Give the middleware a Guard.remote, or the virtual_root where they are"
        )
