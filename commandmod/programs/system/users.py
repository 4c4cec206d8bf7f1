"""The machine's users and groups."""

from __future__ import annotations

from functools import partial

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program


def _on_user(does: Does, call: Call) -> Outcome:
    if call.options.has("help"):
        return None
    name = call.operands[-1] if call.operands else values.UNKNOWN
    loss = ""
    if call.name in ("userdel", "deluser") and len(call.operands) == 1:  # with two, it takes a user out of a group
        loss = f"the account {values.show(name)}" + (" with its home folder" if call.options.has("remove") else "")
    call.act(ActionKind.SYSTEM, does, name, loss=loss)
    return None


def _program(names: str, does: Does, options: str) -> Program:
    summary = "Which user or group it changes."
    return Program(names, f"{options}, -h --help", run=partial(_on_user, does), opaque=True, summary=summary)


_ACCOUNT = "-s --shell=X, -d --home=X, -g --gid=X, -G --groups=X, -u --uid=X, -c --comment=X, -p --password=X"

PROGRAMS = (
    _program("useradd adduser groupadd", Does.CREATE, _ACCOUNT),
    _program("usermod passwd chpasswd chsh", Does.MODIFY, _ACCOUNT),
    _program("userdel deluser groupdel", Does.DELETE, "-r --remove --remove-home --remove-all-files"),
)
