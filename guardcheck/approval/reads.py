"""What a call needs for the files that it reads."""

from __future__ import annotations

from collections.abc import Iterator

from filemod.model import Read
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.files import text_of
from guardcheck.approval.secrets import PACKAGE_FOLDERS, USES_SECRET, Secrets
from guardcheck.approval.zones import Zone
from guardcheck.verdict import ONLY_READS, Need

_ELSEWHERE = "it reads outside the project"
# Everyone who has the project has what is in these, and they are large.
_PUBLIC = tuple(f"/{name}" for name in (*PACKAGE_FOLDERS, ".git/objects"))


def needs(call: Candidate) -> Iterator[Need]:
    reads, secrets = call.forecast.reads, Secrets(call)
    for read in (each for each in reads if not call.covers_effects(each.cause.run)):
        is_allowed = call.zone(read.location) is not Zone.ELSEWHERE
        yield Need("reads", ONLY_READS, "", read.span) if is_allowed else Need(None, _ELSEWHERE, read.path, read.span)
    named = {
        read.location: read for read in reads if not read.recursive and call.zone(read.location) is not Zone.INSTALLED
    }
    for location in secrets.among([*named]):
        yield Need(None, USES_SECRET, named[location].path, named[location].span)
    for read in (each for each in reads if each.recursive):
        yield from _of_tree(read, call, secrets)


def _of_tree(read: Read, call: Candidate, secrets: Secrets) -> Iterator[Need]:
    if call.zone(read.location) is Zone.INSTALLED and not read.follows:
        return

    def wanted(location: str, is_directory: bool) -> bool:
        if is_directory:
            return not location.endswith(_PUBLIC)
        return secrets.may_hold_one(location) or (read.follows and call.zone(location) is Zone.ELSEWHERE)

    files = list(read.files(wanted)) if read.files else []
    for location in (each for each in files if call.zone(each) is Zone.ELSEWHERE):
        yield Need(None, _ELSEWHERE, location, read.span)
    for location in secrets.among([each for each in files if _may_show(read, each)]):
        yield Need(None, "it may show a secret from a folder", call.places.relative(location), read.span)


def _may_show(read: Read, location: str) -> bool:
    """A search may pass over a secret in which it finds nothing. Even a file's name would tell of a match."""
    matches = read.cause.run.matches
    return not (read.search and matches) or (text := text_of(location)) is None or matches(text) is not False
