"""What `docker exec` and `docker run` start inside a container."""

from __future__ import annotations

from commandmod.model.actions import Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.tables import Row


def execute(call: Call) -> Outcome:
    Row(Does.MODIFY, "container")(call)
    call.incomplete("the programs in a container are not known")
    if call.operands[1:]:
        call.run_elsewhere(call.operands[0], call.operands[1:], call.stdin(partly=True))
    return None


def run_container(call: Call) -> Outcome:
    execute(call)
    return call.opaque()
