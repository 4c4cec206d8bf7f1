"""`guard-check diff`: hold commits, the index or the work tree to the file rules of their base."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing

from filemod.git import GitError, find_top_level, layout
from filemod.git.diffs import Differ
from filemod.git.listing import Listing
from filemod.git.ranges import Range, Revision, Revisions
from guardcheck.cli import reviews
from guardcheck.cli.check import EXIT_STATUS
from guardcheck.cli.failures import UsageError
from guardcheck.cli.options import parser_for
from guardcheck.cli.terminal import Style
from guardcheck.diff.policies import TeamRulebook
from guardcheck.diff.review import Review, Reviewer
from guardcheck.guard import Guard, in_force
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import POLICY_NAME

_REFETCH = "`git fetch --refetch --no-filter` gets what it lacks."


def run(arguments: list[str]) -> int:
    options = _parse(arguments)
    try:
        review = _review(options)
    except UsageError as error:
        if options.format == "github":
            print(reviews.annotation("error", str(error), title="guard-check"))
        raise
    if options.format == "json":
        print(json.dumps(reviews.as_data(review)))
    elif options.format == "github":
        print(*reviews.as_annotations(review), sep="\n")
    else:
        for line in reviews.as_text(review, Style.of(sys.stdout), quiet=options.pre_commit):
            print(line)
    return EXIT_STATUS[review.verdict]


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = parser_for("diff", "Hold changes to the file rules and `changed` requirements of their base.")
    parser.epilog = "exit status: 0 allow, 1 deny, 3 ask, 2 error"
    ranges = "as for git diff: main...HEAD, A..B, COMMIT^!, or a commit to compare the work tree with (default: HEAD)"
    parser.add_argument("range", nargs="?", metavar="RANGE", help=ranges)
    parser.add_argument("head", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("--staged", "--cached", action="store_true", help="judge the index, not the work tree")
    parser.add_argument("--pre-commit", action="store_true", help="judge the range that pre-commit names, or the index")
    parser.add_argument("--format", choices=("text", "json", "github"), default="text", help="default: text")
    parser.add_argument("--json", action="store_const", const="json", dest="format", help="the same as --format json")
    options = parser.parse_intermixed_args(arguments)
    if options.range == "" or options.head == "":  # as from a variable that is not set
        parser.error("the range is empty")
    if options.head is not None:
        options.range += f"..{options.head}"
    if options.pre_commit and options.range is None:
        base, head = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
        options.range, options.staged = (f"{base}...{head}", False) if base and head else (None, True)
    return options


def _review(options: argparse.Namespace) -> Review:
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: no such directory")
    top = find_top_level(options.cwd)
    if top is None:
        raise UsageError(f"{os.path.abspath(options.cwd)} is not in a git work tree, so there is nothing to compare")
    with closing(Differ(top, index=_index_of_hook(top))) as differ:
        try:
            compared = Revisions(differ).range(options.range, staged=options.staged)
            source = _policy_source(differ, compared, options)
        except GitError as error:
            raise UsageError(str(error)) from None
        try:
            return _judged(differ, compared, source, options)
        except (GitError, PolicyError) as error:
            raise UsageError(_explained(error, differ, source)) from None


def _judged(differ: Differ, compared: Range, source: Revision | None, options: argparse.Namespace) -> Review:
    listing = source and Listing(differ, source.id)
    start = options.cwd if options.policy else differ.root
    book = TeamRulebook(in_force(Guard.load(start, options.policy, policy_ref=source and source.id)), listing)
    review = Reviewer(differ, compared, book).review()
    return review._replace(notes=[*_policy_notes(book, source), *review.notes])


def _explained(error: Exception, differ: Differ, source: Revision | None) -> str:
    if isinstance(error, GitError) or isinstance(error.__context__, GitError):
        partial = any(key.endswith(".promisor") for key in differ.git.settings)
        return f"{str(error).rstrip('.')}.{f' This is a partial clone. {_REFETCH}' if partial else ''}"
    return f"in {source.name}, {error} --policy-ref takes the policy from another commit." if source else str(error)


def _policy_source(differ: Differ, compared: Range, options: argparse.Namespace) -> Revision | None:
    """None for the work tree. A first commit has no base, and is held to the policy that it brings."""
    if options.policy_ref is not None:
        return Revisions(differ).commit(options.policy_ref)
    return None if options.policy else compared.base or compared.head


def _policy_notes(book: TeamRulebook, source: Revision | None) -> Iterator[str]:
    if not book.policy_files and not any(policy.files for policy in book.taken_in()):
        lacking = f"{source.name} has no {POLICY_NAME}" if source else f"There is no {POLICY_NAME}"
        yield f"{lacking}, so no rule of the project's was checked. --policy FILE tries one that is not committed."


def _index_of_hook(top: str) -> str:
    """For `git commit -a` or `git commit PATH`, git gives its hooks the index that it is about to commit."""
    index = os.environ.get("GIT_INDEX_FILE")
    located = os.path.realpath(os.path.join(top, index)) if index else ""
    return located if os.path.dirname(located) == layout.git_directory(top) else ""
