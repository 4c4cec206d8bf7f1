"""What a call needs for what is not known of its programs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from commandmod.model.causes import Run
from commandmod.model.event import Unknown, UnknownKind
from guardcheck.approval.candidate import Candidate
from guardcheck.verdict import Need

# A build may start git, a pager or an editor, and these would choose what runs then.
_NAMES_PROGRAM = re.compile(r"GIT_(?!AUTHOR|COMMITTER|TERMINAL).*|SSH_.*|.*(?:PAGER|EDITOR|ASKPASS)|VISUAL|BROWSER")

_NOT_KNOWN = {
    UnknownKind.SYNTAX: "the line is not understood",
    UnknownKind.PROGRAM: "what runs is not known",
    UnknownKind.TARGET: "a path is not known",
    UnknownKind.OPAQUE: "a program is opaque",
    UnknownKind.LIMIT: "a limit was passed",
    UnknownKind.INTERNAL: "the guard failed",
}


def needs(call: Candidate) -> Iterator[Need]:
    forecast = call.forecast
    for unknown in forecast.unknowns:
        if not (unknown.kind is UnknownKind.OPAQUE and call.covers(unknown.cause.run)):
            yield _of_unknown(unknown, call)
    for omission in (each for each in forecast.omissions if not call.covers(each.cause.run)):
        run = omission.cause.run
        partial = Need(None, "a program does more than is known", omission.reason, omission.span, call.pattern_for(run))
        yield _of_build(run, call) or partial


def _of_unknown(unknown: Unknown, call: Candidate) -> Need:
    unknown, run = unknown.softened or unknown, unknown.cause.run
    if unknown.hook and call.starts_in_project(run):
        return Need("builds", "it runs a git hook", unknown.hook, unknown.span)
    is_opaque = unknown.kind is UnknownKind.OPAQUE
    rewrites_project = unknown.target and call.is_below_root(unknown.target.path)  # as a formatter does
    if (is_opaque or rewrites_project) and (own_work := _of_build(run, call)):
        return own_work
    # As `find src | xargs shellcheck` does, after a step that may have added files.
    only_reads = unknown.target and unknown.target.accesses == {"read"} and (rewrites_project or run.builds)
    if only_reads and (recipe := run.finder("recipe")) and (own_work := _of_build(recipe, call)):
        return own_work
    pattern = call.pattern_for(run) if is_opaque else ""
    return Need(None, _NOT_KNOWN[unknown.kind], unknown.reason, unknown.span, pattern)


def _of_build(run: Run, call: Candidate) -> Need | None:
    invocation = call.invocation(run)
    if not (run.builds and invocation and call.starts_in_project(run)):
        return None
    if any(
        _NAMES_PROGRAM.fullmatch(name) and value not in ("", "cat", "true") for name, value in invocation.env.items()
    ):
        return None
    return Need("builds", "it runs the project's code", invocation.bin or "", invocation.span)
