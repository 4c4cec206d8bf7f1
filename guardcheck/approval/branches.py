"""The commands that a forecast passes over. Another call may change the tree before this one runs, and so its way."""

from __future__ import annotations

from commandmod.model.actions import Does
from commandmod.model.event import Invocation
from commandmod.model.paths import within
from filemod.model import Forecast
from guardcheck.verdict import ONLY_READS, Need

_NOT_FOLLOWED = "a command on a branch that should not be taken was not followed"
_NOT_STARTED = "a command that should not start was not followed"
_HARMLESS = frozenset(": [ break continue echo exit false printf return sleep test true".split())


def may_do_more(forecast: Forecast) -> bool:
    """Whether it passes over a command, or a run fails or has nothing to work on."""
    if not forecast.invocations:
        return bool(skipped(forecast))
    line = forecast.invocations[0].run
    while line.outer:
        line = line.outer
    return bool(skipped(forecast)) or any(run.idles for run in line.tree())


def skipped(forecast: Forecast) -> list[Need]:
    """What each needs if no forecast follows it."""
    needs = [_of_command(each) for each in forecast.invocations if not each.reached]
    needs += (Need(None, _NOT_STARTED, each.reason, each.span) for each in forecast.left_out)
    if forecast.flows and not all(forecast.flows.redirected.values()):
        needs.append(Need(None, _NOT_FOLLOWED, "a redirection"))
    return needs


def only_reads(forecast: Forecast) -> bool:
    """Whatever is unknown of it is a file that it reads."""
    is_read = (each.target and each.target.accesses == {"read"} for each in forecast.unknowns)
    return not forecast.steps and all(is_read) and all(each.does is Does.READ for each in forecast.actions)


def unsaved(forecast: Forecast, otherwise: Forecast) -> Need | None:
    """Undo saves only what the first forecast changes."""
    saved = {step.location for step in forecast.steps}
    for step in otherwise.steps:
        if step.existed and within(step.location, forecast.root) and step.location not in saved:
            return Need(None, "undo would not save a file that it may change", step.path, step.span)
    return None


def _of_command(invocation: Invocation) -> Need:
    if invocation.words[:1] and invocation.words[0] in _HARMLESS and "v" not in invocation.flags:
        return Need("reads", ONLY_READS, span=invocation.span)
    return Need(None, _NOT_FOLLOWED, invocation.bin or "", invocation.span)
