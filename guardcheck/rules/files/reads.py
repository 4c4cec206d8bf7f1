"""`[[file]]` rules against what a line reads, and against the files that it hands to an opaque program."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from commandmod.globs.patterns import matcher
from commandmod.model import values
from commandmod.model.event import Invocation, Unknown
from commandmod.world.protocols import Kind
from filemod.model import Read
from guardcheck.messages.findings import Deed, Reason, Why
from guardcheck.rules.files import exposed
from guardcheck.rules.judgement import Judgement, Paths
from guardcheck.rules.placed import PlacedRule
from guardcheck.rules.unknowns import is_described, opaque_runs

_KEY_USERS = ("sftp", "ssh-add", "ssh-copy-id")  # they use a key without showing it
_SEARCHES = ("find", "gfind", "fd", "fdfind", "git", "grep", "egrep", "fgrep", "rg")
_LONGEST_PATH = 1024


def judge_reads(judgement: Judgement) -> None:
    reads = judgement.forecast.reads
    if not reads:
        return
    for read in reads:
        judgement.book.visit(read.location if read.recursive else read.location.rpartition("/")[0])
        if read.recursive and read.files:
            judgement.book.visit_below(read.location, judgement.tree.tick)
    rules = judgement.book.file_rules(reading=True)
    for read in reads:
        judgement.tree.tick()
        applying = [each for each in rules if each.rule.searches or not read.search or _is_aimed(judgement, each, read)]
        if read.recursive and read.files:
            _judge_tree(judgement, read, applying)
            continue
        for placed in applying:
            covered = any(placed.guards_read(path, read.recursive) for path in {read.location, read.named} if path)
            if covered and not (placed.rule.by_name and _is_merely_found(judgement, read)):
                _report(judgement, placed, read, read.location)


def _report(judgement: Judgement, placed: PlacedRule, read: Read, location: str) -> None:
    found: Iterable[tuple[Deed, Reason | None]] = [(Deed("search" if read.search else "read"), None)]
    if placed.rule.exposed:
        found = exposed.objections(judgement, placed, read, location)
    for deed, reason in found:
        directory = read.recursive and location == read.location
        judgement.broken(placed.rule, read, deed, reason)[judgement.book.places.relative(location)] = directory


def _is_aimed(judgement: Judgement, placed: PlacedRule, read: Read) -> bool:
    return placed.rule.exposed and read.search and exposed.is_aimed(judgement, placed, read)


def _is_merely_found(judgement: Judgement, read: Read) -> bool:
    """Whether the file came out of a search that names neither it nor the folder that it is in."""
    producers = judgement.forecast.producers(read.cause.word.runs)
    if not any(each.bin in _SEARCHES for each in producers):
        return False
    folder, name = read.location.split("/")[-2:]
    words = {part for each in producers for word in each.argv[1:] for part in word.split("/")}
    return not any(word == folder or matcher(word)(name) for word in words if word.strip("*") and word != ".")


def _judge_tree(judgement: Judgement, read: Read, rules: Sequence[PlacedRule]) -> None:
    """A `by_name` rule minds a whole directory only if it covers that directory itself."""
    named = [
        each
        for each in rules
        if not each.rule.by_name or each.guards_read(read.location, True) or _is_aimed(judgement, each, read)
    ]
    rules = [each for each in named if read.follows or each.may_cover_below(read.location)]
    if not (rules and read.files):
        return
    for location in read.files(lambda *entry: any(each.concerns(*entry) for each in rules)):
        for placed in rules:
            if placed.covers(location):
                _report(judgement, placed, read, location)


def judge_operands(judgement: Judgement) -> None:
    """`some-viewer .env` probably reads the file, although we can't know."""
    tree = judgement.tree
    for invocation, unknown in opaque_runs(judgement.forecast):
        for path in _operand_paths(invocation, judgement.forecast.cwd):
            if tree.kind(path) is Kind.ABSENT:
                continue
            location, directory = tree.physical(path), tree.kind(path, follow=True) is Kind.DIRECTORY
            judgement.book.visit(location.rpartition("/")[0])
            for placed in judgement.book.file_rules(reading=True):
                guarded = any(placed.guards_read(each, directory) for each in {location, posixpath.normpath(path)})
                if guarded and (not placed.rule.exposed or exposed.may_expose(judgement, placed, unknown, location)):
                    _may_read(judgement, placed, invocation)[judgement.book.places.relative(location)] = directory
        if invocation.gaps:
            _judge_partly_known(judgement, unknown, invocation)
        judgement.tree.tick()


def _judge_partly_known(judgement: Judgement, unknown: Unknown, invocation: Invocation) -> None:
    """`viewer "$FOLDER/.env"`. Any unknown word may be a guarded file, so only one that shows a name counts."""
    for word in invocation.words:
        _, slash, name = values.suffix(word).rpartition("/")
        for placed in judgement.book.file_rules(reading=True) if slash and name and not isinstance(word, str) else ():
            guarded = placed.covers(posixpath.join(placed.policy.root, name))
            if guarded and (not placed.rule.exposed or exposed.may_expose(judgement, placed, unknown, f"…/{name}")):
                _may_read(judgement, placed, invocation, f"…/{name}")


def _may_read(judgement: Judgement, placed: PlacedRule, invocation: Invocation, target: str = "") -> Paths:
    if is_described(invocation, placed.policy):
        return {}
    deed = Deed("read", target, certain=False)
    return judgement.doubted(placed.rule, placed.policy, invocation, deed, (Why.OPAQUE_OPERAND, invocation.bin))


def judge_moves(judgement: Judgement) -> None:
    """A move reads nothing, but one that takes a file from under a rule lets the next line read it."""
    for step in judgement.forecast.steps:
        if not (step.moved_to and step.existed):
            continue
        directory = step.is_directory
        for placed in judgement.book.file_rules(reading=True):
            # Below a directory, only a pattern for all that it holds is looked at.
            old, new = (f"{path}/\0" if directory else path for path in (step.location, step.moved_to))
            if not placed.rule.by_name and placed.covers(old) and not placed.covers(new):
                paths = judgement.doubted(placed.rule, placed.policy, step, Deed("move"), (Why.MOVED_OUT,))
                paths[step.path] = directory


def _operand_paths(invocation: Invocation, start: str) -> Iterator[str]:
    """Also the file in `--env-file=.env`, `key=@.env` and `-v .env:/app/.env`."""
    directory = posixpath.join(start, invocation.cwd or ".").removesuffix("/.") or "/"
    for before, word in dict.fromkeys(pairwise(invocation.argv)):
        if invocation.bin in _KEY_USERS and (before == "-i" or invocation.bin == "ssh-add"):
            continue
        if len(word) > _LONGEST_PATH or not word.isprintable():
            continue
        for name in dict.fromkeys((word, word.rpartition("=")[2].removeprefix("@"), word.partition(":")[0])):
            if name:
                yield posixpath.join(directory, name)
