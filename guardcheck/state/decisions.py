"""The folder of decisions. Every change takes effect by one rename, so a killed writer leaves all of it or none."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from grounding.decoding import text_of
from guardcheck.state import DECISIONS, front_matter, moments, record, store
from guardcheck.state.record import ACTIVE, REVOKED, SUPERSEDED, USED, Decision
from guardcheck.state.store import StoreError

_LEAST_PREFIX = 4


class Records(NamedTuple):
    valid: tuple[Decision, ...]  # oldest first
    invalid: dict[str, str]  # each path to what is wrong with it


def load(folder: str) -> Records:
    """Raises `OSError` if the folder can't be listed or has another format."""
    store.check_format(folder)
    found, invalid = [], {}
    for name in store.names_in(os.path.join(folder, DECISIONS)):
        if not name.endswith(".md"):
            continue
        path = os.path.join(folder, DECISIONS, name)
        try:
            decision = record.parse(_read(path))
            if path != path_of(folder, decision.id):
                raise ValueError(f"its id is {decision.id}, which is not its name")
            found.append(decision)
        except (OSError, ValueError) as error:
            invalid[path] = getattr(error, "strerror", None) or str(error)
    found.sort(key=lambda decision: decision.created_at)
    successors = {decision.supersedes: decision.id for decision in found}
    return Records(tuple(_succeeded(decision, successors.get(decision.id)) for decision in found), invalid)


def _succeeded(decision: Decision, successor: str | None) -> Decision:
    """A successor's record is what ends a decision, even if its writer died before it could mark the old one."""
    successor = decision.superseded_by or successor
    if successor and decision.status == ACTIVE:
        return decision._replace(status=SUPERSEDED, superseded_by=successor)
    return decision


def path_of(folder: str, identity: str) -> str:
    return os.path.join(folder, DECISIONS, f"{identity}.md")


def add(folder: str, decision: Decision) -> Decision:
    """Record it. Its `supersedes` may be the start of an id, and must name an active decision."""
    store.prepare(folder)
    store.make_folder(os.path.join(folder, DECISIONS))
    with _changing(folder) as records:
        if decision.supersedes is not None:
            decision = decision._replace(supersedes=_active(records, decision.supersedes, "superseded").id)
        path = path_of(folder, decision.id)
        store.write(path, values.encode(record.render(decision)))
        try:
            if decision.supersedes:
                _end(folder, decision.supersedes, SUPERSEDED, superseded_by=decision.id)
        except OSError:
            os.unlink(path)
            raise
    return decision


def revoke(folder: str, identity: str, why: str = "") -> Decision:
    _active(load(folder), identity, "revoked")  # there may be no folder to lock
    with _changing(folder) as records:
        decision = _active(records, identity, "revoked")
        _end(folder, decision.id, REVOKED, **({"revoked_for": why} if why else {}))
    return decision


def use_up(folder: str, identity: str, call: str) -> None:
    """End a decision that was good for one call. The caller holds the lock. Raises `OSError`."""
    try:
        _end(folder, identity, USED, **({"used_by": call} if call else {}))
    except OSError:
        _overwrite_status(path_of(folder, identity))


def _overwrite_status(path: str) -> None:
    """Change one word in place, which a full disk or a read-only folder still allows."""
    with open(path, "r+b", buffering=0) as file:
        status = re.search(rb"""(?i)[\r\n][ \t]*status[ \t]*:[ \t]*(["']?active["']?)""", file.read())
        if not status:
            raise StoreError(f"{path} has no status to change")
        os.pwrite(file.fileno(), USED.encode().ljust(len(status[1])), status.start(1))


@contextmanager
def _changing(folder: str) -> Iterator[Records]:
    """The records, under the lock, once the work of any killed writer is finished."""
    with store.locked(folder):
        records = load(folder)
        store.remove_drafts(os.path.join(folder, DECISIONS))
        for decision in records.valid:
            if decision.superseded_by and record.parse(_read(path_of(folder, decision.id))).status == ACTIVE:
                _end(folder, decision.id, SUPERSEDED, superseded_by=decision.superseded_by)
        yield records


def _active(records: Records, identity: str, verb: str) -> Decision:
    start = identity.strip().lower()
    matches = [each for each in records.valid if len(start) >= _LEAST_PREFIX and each.id.startswith(start)]
    if len(matches) > 1:
        raise StoreError(f"{len(matches)} decisions start with {identity!r}: give more of the id")
    if not matches:
        for path, problem in records.invalid.items():
            if len(start) >= _LEAST_PREFIX and os.path.basename(path).startswith(start):
                raise StoreError(f"{path} is not valid, so it grants nothing and can't be {verb}: {problem}")
        raise StoreError(f"there is no decision {identity!r}: `guard-check decisions` lists them")
    if matches[0].standing != ACTIVE:
        raise StoreError(f"decision {matches[0].id} is {matches[0].standing}; only an active one can be {verb}")
    return matches[0]


def _end(folder: str, identity: str, status: str, **details: str) -> None:
    path = path_of(folder, identity)
    changes = {"status": status, "ended_at": moments.stamp(moments.now()), **details}
    store.write(path, values.encode(front_matter.updated(_read(path), changes)))


def _read(path: str) -> str:
    """Bytes that aren't UTF-8 are carried along, so that marking a record never spoils its body."""
    return text_of(store.read(path) or b"", "surrogateescape")
