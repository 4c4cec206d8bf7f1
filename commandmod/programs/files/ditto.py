"""macOS's ditto, as its manual page describes it."""

from __future__ import annotations

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives.unpacking import unpack_unknown
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.files.copying import contents_of
from commandmod.world.protocols import Kind


def _ditto(call: Call) -> Outcome:
    if len(call.operands) < 2:
        return None
    *sources, target = call.operands
    if call.options.has("x"):
        call.inputs(sources)
        call.mkdir(target, parents=True)
        return unpack_unknown(call, target)
    if call.options.has("c"):
        for source in sources:
            call.read_tree(source)
        if target == "-":
            call.out(None)
        elif call.write(target, None, parents=True) is not False and not call.options.has("bom"):
            for source in sources:
                call.keep(source)
        return None
    return values.all_succeed(_copy(call, source, target, alone=len(sources) == 1) for source in sources) and None


def _copy(call: Call, source: Value, target: Value, *, alone: bool) -> Outcome:
    """What is in a directory is merged into the target, which is made with its parents."""
    copy = ops.Copy(recursive=True, dereference="operands", replace=True, parents=True)
    kind, optional = call.stat(source).kind, call.options.has("bom")
    if kind is Kind.ABSENT:
        return call.transfer([source], target, copy, optional=optional)
    if kind is not Kind.FILE or not alone:
        call.mkdir(target, parents=True, optional=kind is Kind.UNKNOWN)
    return call.transfer([source if kind is Kind.FILE else contents_of(call, source)], target, copy, optional=optional)


PROGRAMS = (
    Program(
        "ditto",
        "-c, -j, -k, -V, -v --verbose, -X, -x, -z, --acl, --arch=NAME, --bom=READ, --cache, --clone, --extattr,"
        "--hfsCompression, --keepParent, --noacl, --nocache, --noclone, --noextattr, --nohfsCompression, --noqtn,"
        "--norsrc, --preserveHFSCompression, --qtn, --rsrc, --sequesterRsrc, --zlibCompressionLevel=N",
        order="first",
        run=_ditto,
        omits="arch bom",
        summary="Copies files, and merges directories. What it packs is read; what it unpacks is not known.",
    ),
)
