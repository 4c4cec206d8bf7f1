"""Programs that change a file's mode, owner or attributes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import scan
from commandmod.programs.system.folders import note_vast_change

_SHARED = (
    "-c --changes, -f --silent --quiet, -v --verbose, --no-preserve-root, --preserve-root, --reference=FILE,"
    "-R --recursive, -h --no-dereference, --dereference, -H, -L, -P,"
)
_WHO = {"u": 0o700, "g": 0o070, "o": 0o007, "a": 0o777}
_WHAT = {"r": 0o444, "w": 0o222, "x": 0o111}
_UMASK = 0o022


def mode_change(text: Value) -> ops.Mode:
    """From a file's permission bits and whether it is a directory to its new ones, or None if we can't tell."""
    return partial(_changed, text)


def _changed(text: Value, mode: int, directory: bool) -> int | None:
    if not isinstance(text, str):
        return None
    if re.fullmatch("[0-7]{1,5}", text):
        return int(text, 8) & 0o777
    for clause in text.split(","):
        match = re.fullmatch("([ugoa]*)((?:[-+=][rwxXst]*)+)", clause)
        if match is None:
            return None
        who = sum({_WHO[letter] for letter in match[1].replace("a", "ugo")})
        for action, letters in re.findall("([-+=])([rwxXst]*)", match[2]):
            letters = letters.replace("X", "x" if directory or mode & 0o111 else "")
            bits = sum({_WHAT.get(letter, 0) for letter in letters}) & (who or ~_UMASK)
            if action == "=":
                mode &= ~(who or 0o777)
            mode = mode & ~bits if action == "-" else mode | bits
    return mode


def _chmod(call: Call) -> Outcome:
    mode: Value
    dashed = [word for word in call.words if isinstance(word, str) and word[:1] == "-" and word[1:2] in set("rwxXst")]
    if dashed:  # `chmod -x file`
        mode, paths = dashed[0], scan(call.program, [word for word in call.words if word not in dashed]).operands
    elif call.options.has("reference"):
        mode, paths = values.UNKNOWN, call.operands
    else:
        mode, *paths = call.operands or [""]
    if not isinstance(mode, str) or re.search("[+=][rwxXt]*s|^0?[2-7][0-7]{3}$", mode):
        call.incomplete("chmod may let others run a file with its owner's rights")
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
    note_vast_change(call, paths, recursive=recursive)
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
