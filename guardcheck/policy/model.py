"""A policy, once it is read. docs/policy.md explains each key."""

from __future__ import annotations

from typing import TypeAlias

from commandmod.model.tuples import NamedTuple
from guardcheck.verdict import Verdict

POLICY_NAME = ".guard-check.toml"
FACTS_BYTES = 4096
ACCESSES = ("create", "modify", "delete", "metadata", "read")
WRITES = frozenset(ACCESSES[:3])
POOLS = ("user", "tool_result")
PACKS = ("recommended",)
BUILT_IN = "built-in"  # the source of the rules that are always on

# The guard's protection of itself, which neither a policy nor a decision can lift.
ALWAYS_ON = frozenset({"guard-files", "guard-commands", "hook-settings"})
# The ids of findings that come from no written rule.
RESERVED_IDS = ALWAYS_ON | {
    "default",
    "facts-size",
    "opaque-program",
    "policy-error",
    "unknown-internal",
    "unknown-limit",
    "unknown-program",
    "unknown-syntax",
}

Files: TypeAlias = tuple[tuple[str, str], ...]  # each path with its text


class Examples(NamedTuple):
    match: tuple[str, ...] = ()
    no_match: tuple[str, ...] = ()
    tree: Files | None = None  # committed files to try them on, in place of the project's
    uncommitted: Files = ()  # written after that commit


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
    by_name: bool = False  # a read, or a new file of unknown path, counts only if the line names it
    append_only: bool = False
    max_bytes: int | None = None
    must_match: str | None = None
    must_not_match: str | None = None
    require_citation: tuple[str, ...] = ()
    wipes: bool = False  # only when one of the paths is removed whole
    unsaved: bool = False  # only when a sweep destroys work that git can't bring back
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
    project: str  # the root of the outermost policy above it, for `outside_project`
    rules: tuple[Rule, ...] = ()
    default: Verdict = Verdict.ALLOW
    on_unknown: Verdict = Verdict.ASK
    on_opaque: Verdict = Verdict.ALLOW
    strict: bool = False
    cross_check: bool = False
    facts: str | None = None  # the path of the file
    files: tuple[str, ...] = ()  # every policy file that it was read from
