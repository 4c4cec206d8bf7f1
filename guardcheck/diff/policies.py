"""The policies that a diff is judged by, and what the diff itself does to them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from commandmod.model.paths import within
from filemod.forecast.differences import Difference, Version
from filemod.git.listing import Listing
from filemod.model import FileType
from guardcheck.messages.text import some_of
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import POLICY_NAME, Policy
from guardcheck.rulebook.book import Rulebook
from guardcheck.rulebook.discovery import PolicySet
from guardcheck.rulebook.document import Document, parse_document
from guardcheck.rulebook.placing import places_of
from guardcheck.rules.kinds import KINDS
from guardcheck.rules.placed import Places


class TeamRulebook(Rulebook):
    """Without the user's own policy, so that a diff gets one verdict on every machine.

    With the `listing` of the commit that the policies come from, nothing that is checked out bears on a rule.
    """

    def __init__(self, found: PolicySet, listing: Listing | None) -> None:
        shared = tuple(each for each in found.policies if each.source not in found.user_files)
        super().__init__(found._replace(policies=shared), os.environ)
        self._listing = listing
        self._folders = [os.path.dirname(each) for each in listing.named(POLICY_NAME)] if listing else None
        self._visited: set[str] = set()

    @cached_property
    def places(self) -> Places:
        return places_of(self.found.root, self.found.home, self.env, self._listing.physical if self._listing else None)

    def visit(self, directory: str) -> None:
        """Asking git about each folder would take a process."""
        if self._folders is None:
            super().visit(directory)
        elif directory not in self._visited:
            self._visited.add(directory)
            for folder in self._folders:
                if within(directory, folder):
                    super().visit(folder)

    def taken_in(self) -> list[Policy]:
        return [*self.policies, *self.met]

    @cached_property
    def policy_files(self) -> set[str]:
        """Also those that a policy further down extends."""
        files = {file for policy in self.policies for file in policy.files}
        for folder in set(self._folders or ()) - self.found.searched:
            with suppress(PolicyError):  # it is an error once a change lies below it
                files.update(policy.files if (policy := self.found.policy_in(folder)) else ())
        return files | set(map(self._listing.physical, files) if self._listing else ())

    def is_policy(self, location: str) -> bool:
        return location.endswith("/" + POLICY_NAME) or location in self.policy_files


def policy_changes(difference: Difference) -> Iterator[str]:
    """Sentences for the reviewer of a change to a policy file."""
    try:
        new = _document(difference.after)
    except PolicyError as error:
        yield f"It can't be used as it is now: {error}"
        return
    with suppress(PolicyError):  # the change mends it
        old = _document(difference.before)
        yield from _compared("rule", _rules(old), _rules(new))
        yield from _compared("key", _settings(old), _settings(new))


def _document(version: Version | None) -> Document | None:
    if version is None or version.type is not FileType.FILE:
        return None
    return parse_document(version.content.read() or b"", os.path.basename(version.location))


def _rules(document: Document | None) -> dict[str, object]:
    return {rule.id: document.table_of(rule).items for rule in document.rules} if document else {}


def _settings(document: Document | None) -> dict[str, object]:
    items = document.table.items if document else {}
    return {key: value for key, value in items.items() if key not in (*KINDS, "version")}


def _compared(noun: str, old: dict[str, object], new: dict[str, object]) -> Iterator[str]:
    removed, added = [name for name in old if name not in new], [name for name in new if name not in old]
    changed = [name for name in old if name in new and old[name] != new[name]]
    for verb, names in (("removes", removed), ("changes", changed), ("adds", added)):
        if names:
            yield f"It {verb} the {noun}{'s' if names[1:] else ''} {some_of(names, 20)}."
