"""Which files' bytes changed during a call. Every opaque call comes here, so the rules are loaded only if some did."""

from __future__ import annotations

from guardcheck.guard import Guard, rulebook_of, seen_from
from guardcheck.hooks.watch.snapshot import Snapshot, identified, look
from guardcheck.messages.markers import marker
from guardcheck.messages.text import some_of
from guardcheck.state import Session
from guardcheck.undo.entries import ABSENT, TICK, Kind
from guardcheck.undo.journal import Journal
from guardcheck.undo.memory import Memory
from guardcheck.undo.records import FileChange
from guardcheck.undo.settling import Settled


def compare(guard: Guard, session: Session, settled: Settled, deadline: float) -> str:
    """What to tell the agent. Empty if no rule was broken, and all could be compared."""
    before, memory = Snapshot.decode(settled.opened.notes), Memory(Journal(guard.root), "watch")
    guard = seen_from(guard, before.cwd)
    now = look(rulebook_of(guard), settled.opened, memory, deadline)
    changes = _differences(before, now, memory, settled.opened.started) | settled.files
    notices = []
    if files := {location: change for location, change in changes.items() if _is_of_bytes(change)}:
        from guardcheck.hooks.watch.breaches import breaches

        notices.append(breaches(guard, session, settled, before, files))
    unfinished = sorted({*before.unfinished, *now.unfinished})
    if unfinished or not settled.complete:
        what = f"the files under {some_of(unfinished)}" if settled.complete else "guarded files"
        notices.append(
            f"{marker('error')} Not all {what} could be compared, so a change may go unnoticed. Tell the user."
        )
    return "\n".join(filter(None, notices))


def _differences(before: Snapshot, now: Snapshot, memory: Memory, started: int) -> dict[str, FileChange]:
    present = now.files | dict(identified(before.files.keys() - now.files.keys(), memory))
    changes = {location: FileChange(old, present.get(location, ABSENT)) for location, old in before.files.items()}
    # An old file that is new to the list came under a rule during the call, as when a pull changes the policy.
    added = (each for each in now.files.keys() - before.files.keys() if now.files[each].changed >= started - TICK)
    return changes | {location: FileChange(ABSENT, now.files[location]) for location in added}


def _is_of_bytes(change: FileChange) -> bool:
    """Not a chmod, and not a folder as such."""
    before, after, _ = change
    return not {before.kind, after.kind}.isdisjoint((Kind.FILE, Kind.LINK)) and not before.has_content_of(after)
