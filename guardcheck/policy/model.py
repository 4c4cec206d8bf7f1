"""A policy, once it is read. docs/policy.md explains each key."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from guardcheck.report import Verdict

POLICY_NAME = ".guard-check.toml"
FACTS_BYTES = 4096
ACCESSES = ("create", "modify", "delete", "metadata", "read")
WRITES = frozenset(ACCESSES[:3])


class Examples(NamedTuple):
    match: tuple[str, ...] = ()
    no_match: tuple[str, ...] = ()
    tree: tuple[tuple[str, str], ...] = ()  # files to try them on, in place of the project's


class CommandRule(NamedTuple):
    id: str
    verdict: Verdict
    source: str  # the file that it is written in, or the name of its pack
    message: str = ""
    examples: Examples = Examples()
    run: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    mentions: str | None = None


class FileRule(NamedTuple):
    id: str
    verdict: Verdict
    source: str
    message: str = ""
    examples: Examples = Examples()
    paths: tuple[str, ...] = ()
    outside_project: bool = False
    on: frozenset[str] = WRITES
    searches: bool = True
    by_name: bool = False
    append_only: bool = False
    max_bytes: int | None = None
    must_match: str | None = None
    must_not_match: str | None = None
    require_citation: tuple[str, ...] = ()
    wipes: bool = False
    unsaved: bool = False
    even_ignored: tuple[str, ...] = ()

    @property
    def judges_content(self) -> bool:
        limits = (self.max_bytes, self.must_match, self.must_not_match)
        return self.append_only or limits != (None, None, None)


Rule: TypeAlias = CommandRule | FileRule


class Policy(NamedTuple):
    """One policy file with all that it inherits."""

    source: str  # its path, or the name of the pack that stands in for one
    root: str  # where its patterns start
    rules: tuple[Rule, ...] = ()
    default: Verdict = Verdict.ALLOW
    on_unknown: Verdict = Verdict.ASK
    on_opaque: Verdict = Verdict.ALLOW
    strict: bool = False
    cross_check: bool = False
    facts: str | None = None  # the path of the file
    files: tuple[str, ...] = ()  # every policy file that it was read from
