"""What sed, awk and perl share. When they edit in place, a new file takes the old one's name."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.languages import markers
from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.shell.streams import Output
from commandmod.world.protocols import Kind


def edited(call: Call, source: Content, edit: Callable[[bytes, Effort], bytes]) -> Content:
    """What `edit` makes of the source, when that is wanted. It is unknown if `edit` gives up."""
    tick = call.world.tick

    def attempt(data: bytes) -> bytes | None:
        try:
            return edit(data, Effort(tick))
        except (GaveUp, Invalid):
            return None

    return content.derive(attempt, source)


def rewrite(call: Call, path: Value, data: Content, *, backup: Value | None = None, optional: bool = False) -> Outcome:
    """`backup` is the path under which the old file stays."""
    mode = call.stat(path).mode
    if backup is not None and backup != path:
        if _has_other_ways_in(call, path):  # the backup is the very file, which a copy otherwise stands for
            kept = call.link(path, backup, optional=optional)
        else:
            copy = ops.Copy(destination="name", dereference="never", replace=True)
            kept = call.transfer([path], backup, copy, optional=optional)
        if kept is False:
            return False
    if call.context.frame.unordered and call.stat(path, follow=False).kind is Kind.SYMLINK:
        data = content.derive(lambda _: None, data)  # what it leads to may or may not have had its turn
    return call.write(path, data, optional=optional, replace=True, create=False, mode=lambda _bits, _directory: mode)


def _has_other_ways_in(call: Call, path: Value) -> bool:
    """Whether a later step may write to the file by another name, or through an open descriptor."""
    located, streams = call.locate(path), call.state.scope.descriptors.values()
    opened = (each.file for each in streams if isinstance(each, Output))
    return located is not None and (call.stat(path).linked or any(file.is_at(call.world, located) for file in opened))


def backup_path(path: Value, suffix: Value | None) -> Value | None:
    """In a suffix, `*` stands for the whole path."""
    if not suffix:
        return None
    if isinstance(suffix, str) and "*" in suffix:
        return markers.substitute(suffix, "*", values.single(path))
    return values.concat(path, suffix)


def given_script(call: Call, text_option: str, *file_options: str) -> Value | None:
    """The script that the options give in pieces, as text or in files."""
    pieces = [
        each.value if each.name == text_option else call.input(each.value)[1].text()
        for each in call.options.given
        if each.name in (text_option, *file_options) and each.value is not None
    ]
    return values.join("\n", pieces) if pieces else None
