"""A policy, once it is read. docs/policy.md explains each key."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from commandmod.model.tuples import NamedTuple
from guardcheck.policy.toml import Check, Table
from guardcheck.verdict import Setting, Verdict

if TYPE_CHECKING:
    from commandmod.programs.declaration import Program

POLICY_NAME = ".guard-check.toml"
FACTS_BYTES = 4096
PACKS = ("recommended",)
BUILT_IN = "built-in"  # the source of the rules that are always on

# The guard's protection of itself, which neither a policy nor a decision can lift.
ALWAYS_ON = frozenset({"guard-files", "guard-commands", "guard-undo", "hook-settings"})
# The ids of findings that come from no written rule.
RESERVED_IDS = ALWAYS_ON | {
    "default",
    "facts-size",
    "opaque-program",
    "policy-error",
    "unknown-directory",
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


class Rule:
    """What every kind of rule has. A key that the policy leaves out has the value that its class gives."""

    array: ClassVar[str]  # as in `[[file]]`
    keys: ClassVar[Mapping[str, Check]]  # its own, beside those of every rule
    required: ClassVar[tuple[str, ...]] = ()
    implied_verdict: ClassVar[Verdict | None] = None  # if its table may leave the verdict out

    summary = ""  # in place of `deed`, for a rule whose keys would say too little
    examples = Examples()
    approves = False  # its verdict is written "approve"
    except_by: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()
    cwd: tuple[str, ...] = ()
    env: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each variable with its patterns

    def __init__(self, id: str, verdict: Verdict, source: str, message: str = "", **values: object) -> None:
        self.id, self.verdict, self.message = id, verdict, message
        self.source = source  # the file that it is written in, or the name of its pack
        vars(self).update(values)

    @property
    def objects(self) -> bool:
        """Whether it gives findings. An `allow` rule only lists commands."""
        return self.verdict is not Verdict.ALLOW

    @property
    def is_confined(self) -> bool:
        return bool(self.except_by or self.branch or self.cwd or self.env)

    def replaced(self, **values: Any) -> Self:
        return type(self)(**{**vars(self), **values})

    def check(self, table: Table) -> None:
        """Raise `PolicyError` if its keys don't go together."""

    def deed(self, most: int) -> str:
        """What it is about, in words that can follow "Never"."""
        raise NotImplementedError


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
    tools: tuple[tuple[str, str], ...] = ()  # a name or glob, and the known tool that it behaves as
    undo: tuple[tuple[str, Any], ...] = ()  # the keys of `[undo]` that it sets
    files: tuple[str, ...] = ()  # every policy file that it was read from
    programs: tuple[Program, ...] = ()
    approve: Setting | None = None

    def declares(self, name: str | None) -> bool:
        return any(name in program.name.split() for program in self.programs)
