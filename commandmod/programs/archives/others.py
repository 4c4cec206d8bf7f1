"""Archivers whose formats we don't read. We know where they unpack, and not what."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.archives.unpacking import unpack_unknown
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program


def _seven_zip(call: Call) -> Outcome:
    switches = [word for word in call.words if values.prefix(word).startswith("-")]
    job, archive, *paths = [*(word for word in call.words if word not in switches), "", ""]
    paths = [path for path in paths if path]
    if job in ("a", "u"):
        return _add(call, archive, paths, removes="-sdel" in switches)
    if job not in ("x", "e", "l", "t"):
        return call.opaque()
    if call.input(archive)[0] is False:
        return False
    if job in ("l", "t") or "-so" in switches:
        return None
    places = [values.drop_prefix(word, 2) for word in switches if values.prefix(word).startswith("-o")]
    if call.name == "unrar":
        places = [path for path in paths if values.suffix(path).endswith("/")]
    return unpack_unknown(call, places[-1] if places and places[-1] else ".")


def _add(call: Call, archive: Value, paths: Sequence[Value], *, removes: bool) -> Outcome:
    for path in paths or ["."]:
        call.read_tree(path)
    named = "." in values.show(values.basename(archive))
    if call.write(archive if named else values.concat(archive, ".", Hole.NAME), None) is not False and removes:
        for path in paths:
            call.keep(path)
            call.remove(path, recursive=True)
    return None


def _cpio(call: Call) -> Outcome:
    options = call.options
    archive = options.value("file", "I", "O")
    if options.has("create", "pass-through"):
        for name in call.stdin().records("\0" if options.has("null") else "\n"):
            call.read(name)
        if options.has("pass-through"):
            return unpack_unknown(call, call.operands[0]) if call.operands else False
        return None if archive is None else call.write(archive, None) and None
    if archive is not None and call.input(archive)[0] is False:
        return False
    if options.has("list", "to-stdout") or not options.has("extract"):
        return None
    return unpack_unknown(call, options.value("directory") or ".")


PROGRAMS = (
    Program(
        "7z 7za 7zz unrar",
        order="none",
        run=_seven_zip,
        omits="*",
        summary="Reads what it packs. What it unpacks is unknown, within the output directory.",
    ),
    Program(
        "cpio",
        "-o --create, -i --extract, -p --pass-through, -t --list, -F --file=ARCHIVE, -I=READ, -O=WRITE, -0 --null,"
        "-D --directory=DIRECTORY, -H --format=FORMAT, -R --owner=NAME, -d --make-directories, -u --unconditional,"
        "-m --preserve-modification-time, -v --verbose, -a, -A --append, -B, -c, -l --link, -L --dereference, --quiet,"
        "--to-stdout, --no-absolute-filenames, --no-preserve-owner, --sparse",
        run=_cpio,
        omits="*",
        summary="Reads what it packs. What it unpacks is unknown, within the output directory.",
    ),
)
