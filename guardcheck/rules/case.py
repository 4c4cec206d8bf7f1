"""What the parts of one judgement share."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from filemod.model import Change, ChangeKind, FileType, Forecast
from guardcheck.rules.findings import Findings
from guardcheck.rules.rulebook import Rulebook

if TYPE_CHECKING:
    from guardcheck.state.citations import Evidence
    from guardcheck.state.conversation import Source

VERBS = {"create": "create", "modify": "change", "delete": "delete", "metadata": "touch", "read": "read"}


class Case:
    def __init__(self, forecast: Forecast, book: Rulebook, findings: Findings, transcript: Source) -> None:
        self.forecast, self.book, self.findings = forecast, book, findings
        self._transcript = transcript
        self.wiped: set[str] = set()  # directories whose removal is denied, and that are not worth listing

    @cached_property
    def evidence(self) -> Evidence:
        from guardcheck.state.citations import Evidence

        return Evidence(self.forecast, self._transcript)


def access(change: Change) -> str:
    """What `on` calls a change. Whatever the line does to a new path is a `create`."""
    if not change.existed:
        return "create"
    return "modify" if change.kind == "create" else change.kind.value


def action(change: Change) -> str:
    if change.moved_to and change.existed:
        return "moves away"
    if change.kind is ChangeKind.DELETE:  # also of a file that the line, or an opaque program, has made
        return "deletes"
    return {"metadata": "changes the metadata of"}.get(access(change)) or VERBS[access(change)] + "s"


def is_directory(change: Change) -> bool:
    return change.type is FileType.DIRECTORY
