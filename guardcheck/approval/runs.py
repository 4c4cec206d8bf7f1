"""What the programs of a call need: for what is not known of them, and for where they run and look."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from commandmod.model import values
from commandmod.model.causes import Run
from commandmod.model.event import Invocation, Unknown, UnknownKind
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.zones import Zone
from guardcheck.undo.risks import split_git
from guardcheck.verdict import ONLY_READS, Level, Need

# They use no file but through a redirection, wherever they run.
_PLACELESS = frozenset(": [ break cd continue echo exit false popd printf pushd pwd return sleep test true".split())
# They show names and sizes, which the forecast does not count as a read.
_LISTERS = frozenset("du eza exa fd fdfind file find gfind gls gstat ls lsd rg stat tree".split())
_FOLLOWING = {  # the flags with which they go through links; those of find are words
    **dict.fromkeys(("du", "fd", "fdfind", "gls", "ls", "rg"), frozenset({"L", "dereference", "follow"})),
    **dict.fromkeys(("find", "gfind"), frozenset({"-L", "-follow"})),
    "tree": frozenset("l"),
}
# These edit, even if they would find nothing to do now. Those with flags edit only with one of them.
_GIT_EDITS = {
    **dict.fromkeys("add apply checkout clean commit mv reset restore rm switch update-ref".split(), frozenset[str]()),
    **dict.fromkeys(("branch", "tag"), frozenset("d D delete f force m M move".split())),
}
_DRY_RUN = frozenset({"dry-run", "check", "help"})
# They have no option that writes a file or starts a program.
_VIEWERS = frozenset("basename cat cut dirname du egrep fgrep grep head jq ls nl stat tail tr wc which".split())
_PRINTS_LINES = re.compile(r"sed -n [\d,$]+p(?: [\w./][\w./-]*)*")
# A build may start git, a pager or an editor, and these would choose what runs then.
_NAMES_PROGRAM = re.compile(r"GIT_(?!AUTHOR|COMMITTER|TERMINAL).*|SSH_.*|.*(?:PAGER|EDITOR|ASKPASS)|VISUAL|BROWSER")

_LOOKS_ELSEWHERE = "it lists files outside the project"
_NOT_FOLLOWED = "a command on a branch that should not be taken was not followed"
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
    for skipped in forecast.left_out:
        yield Need(None, "a command that should not start was not followed", skipped.reason, skipped.span)
    if forecast.flows and not all(forecast.flows.redirected.values()):
        yield Need(None, _NOT_FOLLOWED, "a redirection")
    for invocation in (each for each in forecast.invocations if not call.covers(each.run)):
        yield _of_invocation(invocation, call)
    for folder in sorted(each for each in forecast.listed if call.zone(each) is Zone.ELSEWHERE):
        yield Need(None, _LOOKS_ELSEWHERE, folder)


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


def _of_invocation(invocation: Invocation, call: Candidate) -> Need:
    name, span = invocation.bin or "", invocation.span
    if name in _PLACELESS:
        return Need("reads", ONLY_READS, span=span)
    # Its effects are not in the forecast, and another call may change the tree before this one runs.
    if not (invocation.reached or _only_views(invocation)):
        return Need(None, _NOT_FOLLOWED, name, span)
    for folder in call.directories(invocation.run) if invocation.reached else [call.forecast.cwd]:
        if call.zone(folder) is Zone.ELSEWHERE:
            return Need(None, "it runs outside the project", values.show(folder), span)
        if (name in _LISTERS or not invocation.reached) and (place := _looks_away(invocation, str(folder), call)):
            return Need(None, _LOOKS_ELSEWHERE, place, span)
    if name == "git" and _edits(invocation):
        level: Level | None = "edits" if call.starts_in_project(invocation.run) else None
        return Need(level, "it changes the repository", " ".join(invocation.argv[:3]), span)
    return Need("reads", ONLY_READS, span=span)


def _edits(git: Invocation) -> bool:
    subcommand = "".join(split_git(git)[1][:1])
    flags = _GIT_EDITS.get(subcommand)
    is_dry = not _DRY_RUN.isdisjoint(git.flags) or (subcommand == "clean" and "n" in git.flags)
    return flags is not None and not is_dry and not (flags and flags.isdisjoint(git.flags))


def _only_views(invocation: Invocation) -> bool:
    words = " ".join(map(values.show, invocation.words))
    return invocation.bin in _VIEWERS or bool(_PRINTS_LINES.fullmatch(words))


def _looks_away(invocation: Invocation, folder: str, call: Candidate) -> str | None:
    """Any word may be a path. But rg has a pattern among its words, and reports what it reads."""
    if invocation.bin == "rg" and "files" not in invocation.flags:
        return None
    if not _FOLLOWING.get(invocation.bin or "", frozenset()).isdisjoint((*invocation.flags, *invocation.argv)):
        return "wherever links lead"
    for word in invocation.words[1:]:
        start = values.prefix(word)
        if not isinstance(word, str) and not start:
            return values.show(word)
        is_path = not start.startswith("-") and word != "/dev/null"
        if is_path and call.zone(location := call.tree.physical(posixpath.join(folder, start))) is Zone.ELSEWHERE:
            return location
    return None
