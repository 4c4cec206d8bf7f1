"""`[[file]]` rules against targets whose path is partly unknown. Only a rule that could match has a say."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import islice

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.event import Unknown, UnknownTarget
from guardcheck.messages.findings import Deed
from guardcheck.policy.model import BUILT_IN, PACKS
from guardcheck.policy.paths import outermost
from guardcheck.rules.files import exposed
from guardcheck.rules.files.content import breach
from guardcheck.rules.files.rule import ACCESSES
from guardcheck.rules.files.shapes import Shape
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.placed import PlacedRule

_DISCARDING = frozenset(
    {"checkout", "checkout-index", "clean", "reset", "restore", "switch", "read-tree", "-f", "-rf", "-fr", "--force"}
)
_EXAMPLES = 3  # existing files that a message names


def judge_targets(judgement: Judgement) -> None:
    seen = set()
    for unknown in judgement.forecast.unknowns:
        target = unknown.target
        if target is None or (unknown.span, target) in seen:
            continue
        seen.add((unknown.span, target))
        shape = Shape(target.path, judgement.tree, recursive=target.recursive, fold=judgement.book.places.fold)
        judgement.book.visit(shape.directory)
        judgement.book.visit_below(shape.directory, judgement.tree.tick)
        reading = judgement.book.file_rules(reading=True) if "read" in target.accesses else []
        changing = judgement.book.file_rules(reading=False) if target.accesses != {"read"} else []
        for placed in (*reading, *changing):
            _TargetJudge(judgement, placed, unknown, target, shape).judge()
        judgement.tree.tick()


class _TargetJudge:
    """One rule against one such target."""

    def __init__(
        self, judgement: Judgement, placed: PlacedRule, unknown: Unknown, target: UnknownTarget, shape: Shape
    ) -> None:
        self._judgement, self._placed, self._unknown, self._target, self._shape = (
            judgement,
            placed,
            unknown,
            target,
            shape,
        )
        self._rule = placed.rule

    def judge(self) -> None:
        rule, target = self._rule, self._target
        accesses = [access for access in ACCESSES if access in target.accesses and access in rule.on]
        if not accesses or (target.search and not rule.searches):
            return
        if rule.exposed and not exposed.may_expose(
            self._judgement, self._placed, self._unknown, values.show(target.path)
        ):
            return
        if rule.wipes or rule.unsaved:
            if "delete" in accesses:
                self._judge_sweep()
            elif rule.only_copy and "modify" in accesses:
                self._report("discard", self._reverted())
        elif rule.outside_project:
            if self._may_lie_outside():
                self._object(accesses[-1], [])
        elif rule.by_name and not self._judgement.book.strict:
            self._judge_by_name(accesses)
        elif not self._judge_existing(accesses) and "create" in accesses and self._may_be_new():
            self._object("create", [])

    def _judge_sweep(self) -> None:
        if self._is_sweep() and not self._is_careful_git():
            self._report(*(("wipe", self._wiped()) if self._rule.wipes else ("destroy", self._unsaved())))

    def _is_sweep(self) -> bool:
        """Past a limit, the files that a search finds are known only by their shape."""
        listed = self._judgement.forecast.cut_short and not self._unknown.cause.word.named
        return self._target.recursive or (listed and self._rule.unsaved)

    def _is_careful_git(self) -> bool:
        """Git never wipes a directory, and throws work away only in a few of its commands."""
        run = None if self._unknown.by is None else self._judgement.forecast.invocations[self._unknown.by]
        return run is not None and run.bin == "git" and (self._rule.wipes or _DISCARDING.isdisjoint(run.argv))

    def _judge_by_name(self, accesses: list[str]) -> None:
        """A change may still hit a file that exists. Policies are not searched for: those that were met stand in."""
        if self._is_any_one_file():
            return
        changes = [access for access in accesses if access != "read"]
        if self._rule.is_any_policy:
            met = filter(self._shape.may_be, self._judgement.book.met_files())
            if {"modify", "delete"} & {*changes} and self._report(changes[-1], met):
                return
            changes = []
        if not self._judge_existing(changes) and self._is_named() and self._may_break(None):
            self._object(accesses[-1], [])

    def _is_any_one_file(self) -> bool:
        """As in `> "$LOG"` or `cp a "$OUT"`, where nothing points to a guarded file more than to any other."""
        target = self._target
        swept = "delete" in target.accesses and (target.recursive or not self._unknown.cause.word.named)
        ours = self._rule.source in (*PACKS, BUILT_IN)
        hinted = values.prefix(target.path) or values.suffix(target.path)[:1] not in ("", "/")
        return ours and not (swept or hinted or self._is_named())

    def _judge_existing(self, accesses: list[str]) -> bool:
        on_existing = [access for access in accesses if access != "create"]
        return bool(on_existing) and self._report(on_existing[-1], self._existing(on_existing))

    def _report(self, verb: str, locations: Iterator[str]) -> bool:
        examples = list(islice(locations, _EXAMPLES))
        if examples:
            self._object(verb, examples)
        return bool(examples)

    def _object(self, verb: str, examples: list[str]) -> None:
        """The finding has no paths: the examples are not all that it may touch."""
        relative = self._judgement.book.places.relative
        path = values.show(self._target.path)
        what = relative(path) if path.startswith("/") else path
        if path == "…":
            what = "a file that is not known"
        elif what in (".", "…"):
            what = "files in the project"
        deed = Deed(verb, what, certain=False, examples=tuple(map(relative, examples)))
        self._judgement.doubted(self._rule, self._placed.policy, self._unknown, deed)

    def _is_named(self) -> bool:
        paths = self._shape.spelled_out((self._placed.policy.root, self._judgement.book.places.home))
        return any(self._placed.covers(path, self._target.recursive) for path in paths)

    def _may_lie_outside(self) -> bool:
        return self._placed.may_cover_below(self._shape.directory) and (
            self._shape.directory == "/" or self._placed.covers(self._shape.spelled_out(())[0])
        )

    def _may_be_new(self) -> bool:
        if not self._placed.may_cover_below(self._shape.directory):
            return False
        patterns = (pattern for pattern in self._placed.paths.patterns if not pattern.negated)
        return (self._is_named() or any(map(self._shape.may_match, patterns))) and self._may_break(None)

    def _existing(self, accesses: list[str]) -> Iterator[str]:
        tree, placed = self._judgement.tree, self._placed
        always = not self._rule.judges_content or accesses == ["read"]
        always = always or ("delete" in accesses and (self._rule.append_only or bool(self._rule.require_citation)))
        removes = "delete" in accesses and self._rule.must_not_remove is not None
        if always or removes or "modify" in accesses:
            for location in self._shape.existing(self._starts(), placed.concerns):
                if always or self._may_spoil(tree.original(location), removes=removes, modifies="modify" in accesses):
                    yield location

    def _may_spoil(self, before: Content | None, *, removes: bool, modifies: bool) -> bool:
        if removes and breach(self._rule, before, None, strict=False):
            return True
        return modifies and self._may_break(before)

    def _starts(self) -> list[str]:
        """For a `by_name` rule, an unknown such as an archive's members is not taken to reach into `.git`."""
        paths = self._placed.paths
        if not self._rule.by_name:
            return paths.starts()
        # A pattern for a name anywhere on the machine is looked for in the project alone.
        named = (each.start or self._placed.policy.root for each in paths.patterns if not each.negated)
        lenient = not self._judgement.book.strict and "/.git/" not in self._shape.directory + "/"
        return outermost(start for start in named if not (lenient and "/.git/" in start + "/"))

    def _may_break(self, before: Content | None) -> bool:
        if not self._rule.judges_content or self._rule.require_citation:
            return True
        written = self._target.content or content.UNKNOWN_CONTENT
        after = content.concatenate(before, written) if before and self._target.appends else written
        return breach(self._rule, before, after, strict=self._placed.policy.strict) is not None

    def _wiped(self) -> Iterator[str]:
        starts = (pattern.start or "/" for pattern in self._placed.paths.patterns)
        return (start for start in starts if self._placed.covers(start, True) and self._shape.may_be(start))

    def _reverted(self) -> Iterator[str]:
        """The edited files that `git archive HEAD | tar x` unpacks over."""
        from guardcheck.rules.files.unsaved import Work

        forecast, start = self._judgement.forecast, self._shape.directory
        for git in forecast.producers([self._unknown.cause.run]):
            in_place = posixpath.normpath(posixpath.join(forecast.cwd, git.cwd or "…")) == start
            if git.argv[:2] == ("git", "archive") and in_place and {"prefix", "remote"}.isdisjoint(git.flags):
                operands = [
                    word for word in git.argv[2:] if word[:1] != "-" and word not in git.flags.get("format", ())
                ]
                taken = [posixpath.normpath(posixpath.join(start, path)) for path in operands[1:]] or [start]
                work = Work(self._judgement, self._placed, taken)
                edited = filter(work.recovery.is_tracked, self._shape.existing(taken, work.wanted))
                yield from (each for each in edited if self._judgement.tree.original(each) and not self._is_kept(each))

    def _is_kept(self, location: str) -> bool:
        """A step that removes or rewrites it, such as a stash, answers for itself."""
        return any(step.location == location for step in self._judgement.forecast.steps)

    def _unsaved(self) -> Iterator[str]:
        """What starts with an unknown is looked for in the project alone."""
        from guardcheck.rules.files.unsaved import Work

        places = self._judgement.book.places
        start = places.root if places.contains(self._shape.directory, places.root) else self._shape.directory
        work = Work(self._judgement, self._placed, [start])
        return self._shape.existing([start], work.wanted)
