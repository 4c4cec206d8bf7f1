"""Tools that write, edit, read or search files."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable

from attrs import evolve

from commandmod.model import content
from commandmod.model.event import Effect, FileTarget, Payload, PayloadKind, ReadTarget, Unknown, UnknownKind
from commandmod.model.values import encode
from guardcheck.harnesses.tools import editing
from guardcheck.harnesses.tools.calls import Arguments, FileCall, Place, ToolError


def write(arguments: Arguments) -> FileCall:
    path = arguments.path()
    kind = (
        PayloadKind.APPEND if arguments.get("mode") == "append" or arguments.switch("append") else PayloadKind.LITERAL
    )
    payload = Payload(kind, arguments.text("content", "file_text", "contents"))
    return FileCall(
        f"{arguments.tool} {path}",
        lambda place: place.resolve(FileTarget(place.expand(path), payload=payload)),
    )


def delete(arguments: Arguments) -> FileCall:
    path = arguments.path()
    return FileCall(
        f"{arguments.tool} {path}",
        lambda place: place.resolve(FileTarget(place.expand(path), effect=Effect.REMOVE, recursive=True)),
    )


def move(arguments: Arguments) -> FileCall:
    paths = [arguments.paths("source")[0], arguments.paths("destination")[0]]
    return _like(arguments, ["mv", "-T"], paths)


def make_directory(arguments: Arguments) -> FileCall:
    return _like(arguments, ["mkdir", "-p"], [arguments.path()])


def _like(arguments: Arguments, command: list[str], paths: list[str]) -> FileCall:
    return FileCall(
        " ".join([arguments.tool, *paths]),
        lambda place: place.resolve_like(shlex.join([*command, "--", *map(place.expand, paths)])),
    )


def edit(arguments: Arguments) -> FileCall:
    edits = arguments.get("edits")
    each = [Arguments(arguments.tool, one) for one in edits] if isinstance(edits, list) else [arguments]
    replacements = [_replacement(one) for one in each]
    return _rewrite(arguments, lambda data: editing.replaced(data, replacements))


def _replacement(arguments: Arguments) -> editing.Replacement:
    old = arguments.text("old_string", "old_str", "oldString", "oldText")
    new = arguments.text("new_string", "new_str", "newString", "newText", default="")
    several = arguments.get("expected_replacements") not in (None, 1)
    everywhere = several or arguments.switch("replace_all", "replaceAll", "allow_multiple")
    return editing.Replacement(encode(old), encode(new), everywhere, joins=arguments.tool in ("Edit", "MultiEdit"))


def edit_notebook(arguments: Arguments) -> FileCall:
    cell, mode = arguments.text("cell_id", default=""), arguments.text("edit_mode", default="replace")
    source, cell_type = arguments.text("new_source", default=""), arguments.text("cell_type", default="")
    return _rewrite(arguments, lambda data: editing.notebook_edited(data, cell, mode, source, cell_type))


def text_editor(arguments: Arguments) -> FileCall:
    """Anthropic's editor, which is several tools under one name."""
    command = arguments.text("command")
    if simple := {"view": read, "create": write, "str_replace": edit}.get(command):
        return simple(arguments)
    line = arguments.get("insert_line")
    if command == "insert" and isinstance(line, int):
        text = encode(arguments.text("insert_text", "new_str"))
        return _rewrite(arguments, lambda data: editing.inserted(data, line, text))
    return _rewrite(arguments, lambda data: None)


def _rewrite(arguments: Arguments, transform: Callable[[bytes], bytes | None]) -> FileCall:
    paths = arguments.paths()  # several, if the tool may pick any one of them

    def target(place: Place, path: str) -> FileTarget:
        return FileTarget(
            path, payload=Payload(content=content.derive(transform, place.content(path) or content.EMPTY))
        )

    return FileCall(
        " ".join([arguments.tool, *paths]),
        lambda place: place.resolve(*(target(place, place.expand(path)) for path in paths)),
    )


def apply_patch(arguments: Arguments) -> FileCall:
    patch = arguments.text("command", "patch", "input", "patchText")
    paths = re.findall(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(\S.*)", patch)
    if not paths:
        raise ToolError(f"the patch given to {arguments.tool} names no file")
    line = f"apply_patch <<< {shlex.quote(patch)}"
    return FileCall(" ".join([arguments.tool, *map(str.strip, paths)]), lambda place: place.resolve_like(line))


def read(arguments: Arguments) -> FileCall:
    path = arguments.path()
    return FileCall(f"{arguments.tool} {path}", lambda place: place.resolve(reads=(ReadTarget(place.expand(path)),)))


def read_several(arguments: Arguments) -> FileCall:
    paths = arguments.paths("paths")
    return FileCall(
        " ".join([arguments.tool, *paths]),
        lambda place: place.resolve(reads=tuple(ReadTarget(place.expand(path)) for path in paths)),
    )


def read_many(arguments: Arguments) -> FileCall:
    """Files, folders and globs."""
    patterns = arguments.texts("paths") + arguments.texts("include")
    words = [re.sub(r"[^*?\[\]{},]+", lambda literal: shlex.quote(literal[0]), pattern) for pattern in patterns]
    line = f"shopt -s globstar dotglob; grep -r -e '' -- /dev/null {' '.join(words)}"
    return FileCall(" ".join([arguments.tool, *patterns]), lambda place: place.resolve_like(line))


def search(arguments: Arguments) -> FileCall:
    """Every harness searches with ripgrep, hidden files included."""
    paths = [path for path in arguments.texts("path", "dir_path", "paths", "file_path") if path] or ["."]
    options = ["--hidden", *(["--no-ignore"] if arguments.switch("no_ignore") else [])]
    for globs in arguments.texts("glob", "include_pattern", "include", "filePattern"):
        options += (f"--glob={glob}" for glob in (globs.split() if "{" in globs else globs.replace(",", " ").split()))
    options += (f"--type={name}" for name in arguments.texts("type"))
    return _like(arguments, ["rg", *options, "-e", "."], paths)


def other_shell(arguments: Arguments) -> FileCall:
    unknown = Unknown(UnknownKind.SYNTAX, f"only bash can be checked, and this is {arguments.tool}")
    return FileCall(arguments.text("command"), lambda place: evolve(place.resolve(), unknowns=(unknown,)))
