"""Whether a hook lets a call that no rule objects to skip the harness's prompt."""

from __future__ import annotations

from filemod.git.tracked import is_tracked
from guardcheck.approval.files import text_of
from guardcheck.guard import Guard, approving
from guardcheck.harnesses.base import Harness
from guardcheck.hooks.options import PLUGIN, SHARED, Options
from guardcheck.report import Report, clearance
from guardcheck.state import Session, answers
from guardcheck.undo import Saved
from guardcheck.verdict import LEVELS


def with_level(guard: Guard, harness: type[Harness], start: str, options: Options) -> Guard:
    """The guard with the level of the hook's entry, unless that entry may have come with a clone."""
    level = next((each for each in LEVELS if each == options.approve), None)
    is_own = options.scope not in (SHARED, PLUGIN) and not cloned_level(harness, start)
    return approving(guard, level) if level and is_own else guard


def cloned_level(harness: type[Harness], start: str) -> str | None:
    """A settings file that names a level, and that the user's own `install` did not write."""
    files = (path for path in harness.project_settings(start) if path != harness.user_settings())
    naming = (path for path in files if "--approve" in (text_of(path) or ""))
    return next((path for path in naming if not path.endswith(harness.local_file) or is_tracked(path)), None)


def approval(harness: Harness, session: Session, call: str, report: Report, saved: Saved) -> str:
    """What to tell the user about a call that is approved. Empty if it is not."""
    need, approved, edits = clearance(report)
    if approved and (saved.whole or not edits):
        answers.note_approved(session, answers.draft(report.command, need.level))
        return f"guard-check: {need.kind}{'; `guard-check undo` reverses the edit' if edits else ''}."
    if call and harness.prompts and not approved and (need.level or need.pattern):
        answers.expect(session, call, answers.draft(report.command, need.level, pattern=need.pattern))
    return ""
