"""`wipes = true`: a rule against removing one of its directories whole, or everything in it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from commandmod.model.causes import Cause, Origin
from commandmod.model.event import Invocation
from commandmod.model.paths import child
from commandmod.world.protocols import Kind
from filemod.model import Change, ChangeKind, FileType
from guardcheck.messages.findings import Deed
from guardcheck.rules.judgement import Judgement, Step
from guardcheck.rules.placed import PlacedRule
from guardcheck.verdict import Verdict

_SELECTING = frozenset({"-name", "-iname", "-path", "-ipath", "-regex", "-iregex"})
_LINKS = ("-H", "-L", "-P")


def judge_wipes(judgement: Judgement) -> None:
    removals = [
        step for step in judgement.forecast.steps if _is_removal(step) and step.location not in judgement.checkouts
    ]
    removals = [step for step in removals if step.sweep or step.subtree or _is_root_link(step)]
    attempts = list(_attempts(judgement))
    for placed in judgement.book.file_rules(reading=False) if removals or attempts else ():
        for target in _targets(judgement, placed) if placed.rule.wipes else ():
            places = judgement.book.places
            steps = _wiping(judgement, target, removals)
            tried: list[Step] = [invocation for invocation, location in attempts if places.contains(location, target)]
            for step in [*steps, *tried]:
                judgement.broken(placed.rule, step, Deed("wipe"))[places.relative(target)] = True
            if placed.rule.verdict is Verdict.DENY and not placed.rule.is_confined:
                judgement.wiped.update(step.location for step in steps if _is_vast(judgement, step.location))


def _wiping(judgement: Judgement, target: str, removals: Sequence[Change]) -> list[Change]:
    folders = (step for step in removals if step.is_directory or _is_root_link(step))
    whole = [step for step in folders if judgement.book.places.contains(step.location, target)]
    return whole or _emptying(judgement, target, removals) or _draining(judgement, target, removals)


def _is_removal(step: Change) -> bool:
    return step.kind is ChangeKind.DELETE and step.existed and not step.moved_to


def _is_root_link(step: Change) -> bool:
    """Where /bin is a link to /usr/bin, nothing starts without it."""
    return step.type is FileType.SYMLINK and posixpath.dirname(step.location) == "/"


def _is_vast(judgement: Judgement, location: str) -> bool:
    places = judgement.book.places
    return location.endswith("/.git") or not places.contains(places.root, location)


def _targets(judgement: Judgement, placed: PlacedRule) -> Iterator[str]:
    starts = (pattern.start or "/" for pattern in placed.paths.patterns)
    covered = (each for each in starts if placed.covers(each, True))
    return (each for each in covered if judgement.tree.kind(each, follow=True) is Kind.DIRECTORY)


def _attempts(judgement: Judgement) -> Iterator[tuple[Invocation, str]]:
    """`rm -r .` fails, and `rm -r ~/*` may match nothing. Neither is a change, but the agent's next try would be."""
    for each in judgement.forecast.invocations:
        if each.bin == "rm" and each.reached and each.cwd and not {"r", "R", "recursive"}.isdisjoint(each.flags):
            for word in each.argv[1:]:
                if word.rstrip("/").rpartition("/")[2] in (".", "..", "*"):
                    path = posixpath.join(judgement.forecast.cwd, each.cwd, word.removesuffix("*"))
                    if judgement.tree.kind(path, follow=True) is Kind.DIRECTORY:
                        yield each, judgement.tree.physical(path)


def _emptying(judgement: Judgement, target: str, removals: Sequence[Change]) -> list[Change]:
    """The steps of a sweep such as `rm -rf *` that takes every visible entry, with a directory among them.

    Entries that the line names one by one are no such sweep, however few the directory has.
    """
    entries = {
        step.location.rpartition("/")[2]: step for step in removals if posixpath.dirname(step.location) == target
    }
    if not any(step.is_directory for step in entries.values()) or all(
        step.cause.word.named for step in entries.values()
    ):
        return []
    names = judgement.tree.names(target)
    visible = names if entries.keys() >= set(names) else [name for name in names if not name.startswith(".")]
    spared = [name for name in visible if name not in entries and not judgement.tree.is_mount(child(target, name))]
    return [] if len(visible) < 2 or spared else list(entries.values())


def _draining(judgement: Judgement, target: str, removals: Sequence[Change]) -> list[Change]:
    """The steps of a listing that selects no names, and leaves none of the directory's files."""
    listed = [step for step in removals if step.cause.word.origin is Origin.LISTING]
    causes = {cause for cause in {step.cause for step in listed} if _takes_all_below(judgement, cause, target)}
    steps = {
        step.location: step
        for step in listed
        if step.cause in causes and judgement.book.places.contains(target, step.location)
    }
    left = judgement.tree.existing(target, lambda location, _: location not in steps) if steps else ()
    spared = any(not directory and judgement.tree.kind(location) is not Kind.SYMLINK for location, directory in left)
    return [] if spared else list(steps.values())


def _takes_all_below(judgement: Judgement, cause: Cause, target: str) -> bool:
    for search in judgement.forecast.producers(cause.word.runs or (cause.run,)):
        if search.bin == "find" and _SELECTING.isdisjoint(search.argv):
            starts = [*takewhile(lambda word: word[:1] not in "-(!", dropwhile(_LINKS.__contains__, search.argv[1:]))]
            paths = (posixpath.join(judgement.forecast.cwd, search.cwd or ".", each) for each in starts or ".")
            if any(judgement.book.places.contains(judgement.tree.physical(path), target) for path in paths):
                return True
    return False
