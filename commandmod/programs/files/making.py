"""Programs that make empty files and directories."""

from __future__ import annotations

import posixpath
import re

from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import CREATE


def _mkdir(call: Call) -> Outcome:
    parents = call.options.has("parents")
    return values.all_succeed(call.mkdir(path, parents=parents) for path in call.operands) if call.operands else False


def _touch(call: Call) -> Outcome:
    options = call.options
    reference = options.value("reference")
    if not call.operands or (reference is not None and call.stat(reference).exists is False):
        return False
    create, follow = not options.has("no-create", "no-dereference"), not options.has("no-dereference")
    return values.all_succeed(call.touch(path, create=create, follow=follow) for path in call.operands if path != "-")


def _bsd_touch(call: Call) -> Outcome:
    """`-A` creates nothing, and `-d` refuses most forms of a date."""
    if call.options.has("A"):
        return values.all_succeed(call.touch(path, create=False) for path in call.operands) and None
    if call.options.has("d"):
        with call.maybe():
            return _touch(call) and None
    return _touch(call)


def _mkfifo(call: Call) -> Outcome:
    return values.all_succeed(call.write(path, None, existing="fail") for path in call.operands)


def _mktemp(call: Call) -> Outcome:
    options = call.options
    template = values.concat(call.operands[0] if call.operands else "tmp.XXXXXXXXXX", options.value("suffix") or "")
    if not call.operands or options.has("tmpdir", "p", "t"):
        folder = options.value("tmpdir", "p") or call.variable("TMPDIR") or "/tmp"
        template = values.concat(folder, "/", template)
    if isinstance(template, str) and "XXX" not in posixpath.basename(template):
        return None if options.has("t") and call.world.blind else False  # with no tree, it may be BSD's
    return _make_temporary(call, template)


def _bsd_mktemp(call: Call) -> Outcome:
    """`-t` takes a prefix, and there may be several templates."""
    options, templates = call.options, list(call.operands)
    folder = options.value("tmpdir", "p")
    if folder and not options.has("t"):
        templates = [values.below(folder, each) for each in templates]
    if options.has("t") or not templates:
        folder = folder or call.variable("TMPDIR") or "/tmp"
        templates.insert(0, values.concat(values.below(folder, options.value("t") or "tmp"), ".XXXXXXXXXX"))
    return values.all_succeed(_make_from_bsd_template(call, each) for each in templates)


def _make_from_bsd_template(call: Call, template: Value) -> Outcome:
    """Only the Xs at its end are replaced, so `notes.XXXX.md` is the file's very name."""
    if not isinstance(template, str):
        return _make_temporary(call, template)
    stem = template.rstrip("X")
    if len(template) - len(stem) >= 3:
        return _make_temporary(call, template)
    return _make_at(call, template if stem == template else values.concat(stem, Hole.NAME))


def _make_temporary(call: Call, template: Value) -> Outcome:
    path = _fresh(call, template)
    if call.world.blind and isinstance(template, str):  # its name would pass for one that the line spells out
        call.unknown_target(path if call.operands else values.UNKNOWN, CREATE, reason="creates a temporary file")
        path = path if call.invocation.machine else values.UNKNOWN
    return _make_at(call, path)


def _make_at(call: Call, path: Value) -> Outcome:
    outcome: Outcome = True
    if not (call.options.has("dry-run") or call.world.blind):
        outcome = call.mkdir(path) if call.options.has("directory") else call.write(path, "", existing="fail")
    call.out("" if outcome is False else values.concat(path, "\n"))
    return outcome


def _fresh(call: Call, template: Value) -> Value:
    """A name that stands in for the random one."""
    if not isinstance(template, str):
        return values.concat(values.prefix(template).partition("XXX")[0], Hole.ANY)
    folder, name = posixpath.split(template)
    located = call.locate(folder or ".")
    if located and (path := call.world.temporary(located, name)):
        return posixpath.join(folder, posixpath.basename(path))
    start, *end = re.split("X{3,}(?=[^X]*$)", template)
    return values.concat(start, Hole.NAME, *end)


PROGRAMS = (
    Program(
        "mkdir",
        "-m --mode=MODE, -p --parents, -v --verbose, -Z, --context[=CONTEXT]",
        run=_mkdir,
        bsd=Program("mkdir", "-m=MODE, -p (parents), -v (verbose)", order="first", run=_mkdir, quiet=True),
        quiet=True,
        summary="Makes directories.",
    ),
    Program(
        "touch",
        "-a, -c --no-create, -d --date=DATE, -f, -h --no-dereference, -m, -r --reference=FILE, -t=STAMP, --time=WHICH",
        run=_touch,
        bsd=Program(
            "touch",
            "-A=TIME, -a, -c (no-create), -d=DATE, -f, -h (no-dereference), -m, -r (reference)=FILE, -t=STAMP",
            order="first",
            run=_bsd_touch,
            quiet=True,
        ),
        quiet=True,
        summary="Creates empty files; for one that exists, changes metadata.",
    ),
    Program("mkfifo", "-m --mode=MODE, -Z", run=_mkfifo, quiet=True, summary="Creates files of unknown content."),
    Program(
        "mktemp",
        "-d --directory, -u --dry-run, -q --quiet, --suffix=SUFFIX, -p=DIRECTORY, --tmpdir[=DIRECTORY], -t",
        run=_mktemp,
        summary="Creates a file or directory at a fresh path, and prints that.",
        bsd=Program(
            "mktemp",
            "-d --directory, -u --dry-run, -q --quiet, -p=DIRECTORY, --tmpdir[=DIRECTORY], -t=PREFIX",
            run=_bsd_mktemp,
        ),
    ),
)
