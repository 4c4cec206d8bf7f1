"""The machine's power, and its services."""

from __future__ import annotations

from functools import partial

from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.tables import Row, modifies, reads, table

_RUNNING = "all that is running on the machine, with its unsaved work"
_POWER = Row(Does.MODIFY, kind=ActionKind.SYSTEM, target="power", loss=_RUNNING, when="!c !k !show !help")
_reads = partial(reads, kind=ActionKind.SYSTEM, target="{}")
_modifies = partial(modifies, kind=ActionKind.SYSTEM, target="{}", opaque=True)  # a service may do anything


def _service(call: Call) -> Outcome:
    asks = call.operands[1:] in ([], ["status"])
    for name in call.operands[:1]:
        call.act(ActionKind.SYSTEM, Does.READ if asks else Does.MODIFY, name)
    return None


def _init(call: Call) -> Outcome:
    return _POWER(call) if call.operands in (["0"], ["1"], ["6"]) else None


def _other(call: Call) -> Outcome:
    return Row(Does.MODIFY, kind=ActionKind.SYSTEM, target="services")(call) if call.operands else None


PROGRAMS = (
    Program(
        "reboot shutdown poweroff halt",
        "-c, -k, -h, -r, -f, -p, -P, -H, --show, --help",
        run=_POWER,
        lenient=True,
        summary="Ends all that runs on the machine.",
    ),
    Program("init telinit", run=_init, opaque=True, summary="With level 0, 1 or 6, ends all that runs on the machine."),
    table(
        "systemctl",
        "--user, --system, --no-pager, -q --quiet, -l --full, -a --all, -t --type=X, --state=X, -p --property=X,"
        "-n --lines=N, --failed, --now, -f --force, --no-legend, --plain, -s --signal=X, --dry-run, -h --help",
        _reads("status is-active is-enabled is-failed list-units list-unit-files list-timers list-dependencies"),
        _reads("show cat", beyond="prints a service's environment"),
        _modifies("start stop restart try-restart reload reload-or-restart enable disable mask unmask kill edit"),
        Program("reboot poweroff halt kexec soft-reboot rescue emergency suspend hibernate", run=_POWER),
        otherwise=_other,
        summary="Which services it asks about or changes, and the power.",
    ),
    table(
        "launchctl",
        "-w",
        _reads("list print-disabled"),
        _modifies("load unload start stop enable disable bootstrap bootout kickstart remove kill"),
        Program("reboot", run=_POWER),
        otherwise=_other,
        summary="Which services it asks about or changes, and the power.",
    ),
    Program("service", run=_service, opaque=True, summary="Which service it asks about or changes."),
    Program(
        "journalctl",
        "-u --unit=X, -n --lines[=N], -f --follow, -e --pager-end, -x --catalog, -b --boot[=ID], -r --reverse, --user,"
        "-k --dmesg, -p --priority=X, -S --since=X, -U --until=X, -o --output=X, -g --grep=X, -q --quiet, --no-pager",
        run=Row(Does.READ, kind=ActionKind.SYSTEM, target="journal"),
        lenient=True,
        summary="Reads the system's log.",
    ),
)
