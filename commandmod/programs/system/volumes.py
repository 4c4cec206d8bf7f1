"""Disks and volumes. These programs stay opaque."""

from __future__ import annotations

import re
from functools import partial

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.system import FORMATTERS
from commandmod.programs.tables import Row, deletes, group, modifies, reads, table

_DEVICE = re.compile(r"/dev/(?!null|shm/)[\w…]|r?disk\d")
_ERASING = ("erase", "zero", "random", "secureerase", "reformat", "partition", "splitp", "mergep", "delete")
_deletes = partial(deletes, kind=ActionKind.SYSTEM, target="{}", loss="the data in the volume {}", opaque=True)
_reads = partial(reads, kind=ActionKind.SYSTEM, target="volumes", opaque=True)


def _format(call: Call, *needs: str) -> Outcome:
    """With `needs`, only if one of these options or words is given. An image in a file is no device."""
    given = not needs or call.options.has(*needs) or any(word in needs for word in call.operands)
    for word in call.operands if given and not call.options.has("no-act", "help") else ():
        erase(call, word)
    return None


def erase(call: Call, word: Value) -> None:
    if _DEVICE.match(values.show(word)):
        device = values.below("/dev", word)
        call.act(ActionKind.SYSTEM, Does.DELETE, device, loss=f"all that is on {values.show(device)}")


def _formats(names: str, options: str = "", needs: str = "") -> Program:
    summary = "Which device it erases."
    return Program(names, options, run=lambda call: _format(call, *needs.split()), opaque=True, summary=summary)


def _diskutil(call: Call) -> Outcome:
    verbs = [values.show(word).lower() for word in call.operands[:2]]
    erases = any(verb.startswith(_ERASING) for verb in verbs)
    if erases and not any(_DEVICE.match(values.show(word)) for word in call.operands):
        call.act(
            ActionKind.SYSTEM, Does.DELETE, call.operands[-1], loss=f"all that is on {values.show(call.operands[-1])}"
        )
    return _format(call) if erases else None


def _remove_volumes(call: Call) -> Outcome:
    """They are named without `/dev/`, as LVM itself names them."""
    for word in () if call.options.has("test", "help") else call.operands:
        name = values.drop_prefix(word, len("/dev/")) if values.prefix(word).startswith("/dev/") else word
        call.act(ActionKind.SYSTEM, Does.DELETE, name, loss=f"the data in the volume {values.show(name)}")
    return None


def _mount(call: Call) -> Outcome:
    if not call.words:
        return None
    Row(Does.MODIFY, kind=ActionKind.SYSTEM, target="mounts")(call)
    return call.opaque()


def _unlisted(call: Call) -> Outcome:
    call.act(ActionKind.SYSTEM, Does.MODIFY, "volumes", optional=True)
    return None


def _manager(names: str, *commands: Program) -> Program:
    return table(names, "--help", *commands, otherwise=_unlisted, summary="Which volumes it deletes. It stays opaque.")


PROGRAMS = (
    _formats(FORMATTERS, "--help"),
    _formats("wipefs", "-a --all, -o --offset=N, -n --no-act, --help", "all offset"),
    _formats("sgdisk", "-Z --zap-all, -z --zap, -o --clear, -d --delete=N, --help", "zap-all zap clear delete"),
    _formats("sfdisk", "--delete, -n --no-act, --help", "delete"),
    _formats("parted", "--help", "mklabel mktable rm"),
    _formats("cryptsetup", "--help", "luksFormat luksErase erase"),
    _formats("mdadm", "--zero-superblock, -C --create, --help", "zero-superblock create"),
    Program("diskutil", run=_diskutil, opaque=True, summary="Which device it erases."),
    Program(
        "lvremove vgremove pvremove lvreduce",
        "-t --test, -L --size=N, -l --extents=N, -h --help",
        run=_remove_volumes,
        opaque=True,
        summary="Which volumes it deletes.",
    ),
    _manager(
        "zfs zpool",
        _reads("list get status"),
        _deletes("destroy", "-n --dry-run"),
        modifies("rollback", kind=ActionKind.SYSTEM, target="{}", loss="all that was written since {}", opaque=True),
    ),
    _manager("btrfs", group("subvolume subvol sub", _reads("list show"), _deletes("delete del"))),
    _manager("tmutil", _reads("listbackups listlocalsnapshots status"), _deletes("delete", loss="the backup {}")),
    Program("mount umount", run=_mount, lenient=True, summary="Lists the mounts. With any word, it is opaque."),
)
