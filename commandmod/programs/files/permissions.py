"""Programs that change a file's mode, owner or attributes."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.files.modes import mode_change
from commandmod.programs.scanner import scan

_SHARED = (
    "-c --changes, -f --silent --quiet, -v --verbose, --no-preserve-root, --preserve-root, --reference=FILE,"
    "-R --recursive, -h --no-dereference, --dereference, -H, -L, -P,"
)


def _chmod(call: Call) -> Outcome:
    mode: Value
    dashed = [word for word in call.words if isinstance(word, str) and word[:1] == "-" and word[1:2] in set("rwxXst")]
    if dashed:  # `chmod -x file`
        mode, paths = dashed[0], scan(call.program, [word for word in call.words if word not in dashed]).operands
    elif call.options.has("reference"):
        mode, paths = values.UNKNOWN, call.operands
    else:
        mode, *paths = call.operands or [""]
    return _change(call, paths, mode_change(mode))


def _chown(call: Call) -> Outcome:
    outcome = _change(call, call.operands[0 if call.options.has("reference") else 1 :])
    return outcome and None  # it may not be allowed


def _chattr(call: Call) -> Outcome:
    paths = [word for word in call.operands if not values.prefix(word).startswith(("+", "="))]
    return _change(call, paths) and None


def _change(call: Call, paths: Sequence[Value], mode: ops.Mode | None = None) -> Outcome:
    if call.options.has("changes"):
        call.out(None)
    recursive, follow = call.options.has("recursive"), not call.options.has("no-dereference")
    outcomes = [call.change_metadata(path, recursive=recursive, follow=follow, mode=mode) for path in paths]
    return values.all_succeed(outcomes) if outcomes else False


PROGRAMS = (
    Program(
        "chmod",
        _SHARED + "-r[=MORE], -w[=MORE], -x[=MORE], -X[=MORE], -s[=MORE], -t[=MORE]",
        run=_chmod,
        quiet=True,
        summary="Changes metadata. The new mode decides whether a script can run.",
    ),
    Program("chown chgrp", _SHARED + "--from=OWNER", run=_chown, quiet=True, summary="Changes metadata."),
    Program(
        "chattr setfacl",
        "-R --recursive, -m --modify=ACL, -x --remove=ACL, --set=ACL",
        run=_chattr,
        quiet=True,
        lenient=True,
        summary="Changes metadata.",
    ),
)
