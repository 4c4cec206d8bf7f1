"""Reads the script that a shell is given."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.shell.scope import Source
from commandmod.world.protocols import Kind


def load(call: Call, path: Value) -> tuple[str, Source] | None:
    """Its code and where that comes from; or None, once it has been reported as unknown or opaque."""
    info = call.stat(path)
    code = call.read(path).text()
    if isinstance(code, str) and "\0" not in code:
        physical = info.physical if info.kind is Kind.FILE and not info.edited else None
        return code, Source(call.span, path, physical, call.context.frame.source.machine)
    name = values.show(path)
    if info.edited or info.kind is Kind.SPECIAL or values.suffix(path) == "":
        call.unknown_program(f"the shell code in {name} is not known" if name != "…" else "the script is not known")
    else:
        call.opaque(f"the script {name} can't be read")
    return None
