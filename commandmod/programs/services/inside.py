"""What `docker exec` and `docker run` start inside a container, and which of this machine's folders it gets."""

from __future__ import annotations

import posixpath
import re

from commandmod.model import content, values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.tables import Row
from commandmod.shell.context import Machine, Mount

_HOLE = "\0"
_FOLDER = re.compile(f"[./{_HOLE}]")  # any other source is the name of a volume


def execute(call: Call) -> Outcome:
    Row(Does.MODIFY, "container")(call)
    call.incomplete("the programs in a container are not known")
    if call.operands[1:]:
        call.run_on(_container(call), call.operands[1:])
    return None


def run_container(call: Call) -> Outcome:
    """What compose mounts is in its file, so there any of the container's files may be kept."""
    Row(Does.CREATE, "container")(call)
    options = call.options
    words = [*(each for each in options.values("entrypoint")[-1:] if each), *call.operands[1:]]
    if call.operands and words:
        new = "compose" not in call.name and "compose" not in call.words and not options.has("volumes-from")
        mounts = filter(None, [*map(_volume, options.values("volume")), *map(_mount, options.values("mount"))])
        call.run_on(_container(call)._replace(new=new, mounts=tuple(mounts)), words)
    return call.opaque()


def _container(call: Call) -> Machine:
    options = call.options
    settings = ((values.prefix(each).partition("="), each) for each in options.values("env"))
    env = {name: values.drop_prefix(each, len(name) + 1) for (name, equals, _), each in settings if equals}
    attached = options.has("interactive") or "compose" in call.name or "compose" in call.words
    stdin = call.stdin(partly=True) if attached else content.EMPTY
    contained = not options.has("privileged", "pid", "device")
    return Machine(call.operands[0], stdin, options.value("workdir") or ".", env, contained=contained)


def _volume(option: Value) -> Mount | None:
    """`-v source:inside:ro`. With no source, it is a new and empty volume."""
    source, *rest = _text(option).split(":")
    if not rest:
        return None
    return _shared(source, rest[0], {"ro", "readonly"}.isdisjoint(",".join(rest[1:]).split(",")))


def _mount(option: Value) -> Mount | None:
    """`--mount type=bind,src=.,dst=/w,readonly`."""
    keys = {key: value for key, _, value in (each.partition("=") for each in _text(option).split(","))}
    source, inside = keys.get("source", keys.get("src")), keys.get("target", keys.get("dst", keys.get("destination")))
    if not (source and inside):
        return None
    writable = keys.get("readonly", keys.get("ro", "false")) in ("false", "0")
    return _shared(
        f"./{source}" if keys.get("type") == "bind" and not _FOLDER.match(source) else source, inside, writable
    )


def _shared(source: str, inside: str, writable: bool) -> Mount:
    first, *others = source.split(_HOLE)
    place = values.concat(first, *(piece for other in others for piece in (values.UNKNOWN, other)))
    return Mount(place, posixpath.normpath(inside), writable, is_volume=not _FOLDER.match(source))


def _text(option: Value) -> str:
    return "".join(part if isinstance(part, str) else _HOLE for part in values.parts_of(option))
