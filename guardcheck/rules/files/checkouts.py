"""Other checkouts, whose copies of the guarded files are not the project's."""

from __future__ import annotations

from commandmod.model.paths import within
from commandmod.world.protocols import Kind
from filemod.model import Standing
from guardcheck.rules.judgement import Judgement


def is_spare_checkout(judgement: Judgement, directory: str) -> bool:
    """Another worktree, or a clone with no commit of its own."""
    git, tree = directory + "/.git", judgement.tree
    if within(judgement.forecast.root, directory) or tree.kind(git) is Kind.ABSENT:
        return False
    recovery = tree.recovery(judgement.book.places.home, [directory])
    return recovery.standing(git) is Standing.RECOVERABLE and not recovery.is_tracked(directory)
