"""What each subcommand does. A module is imported only when one of its commands is walked."""

from typing import TYPE_CHECKING

# isort: off
if TYPE_CHECKING:
    from commandmod.programs.git.commands import apply, clean, config, grep, history, merging, push  # noqa: F401
    from commandmod.programs.git.commands import queries, refs, remotes, restore, rewriting, staging  # noqa: F401
    from commandmod.programs.git.commands import stash, submodules, switch, tracked, trees, unmodelled  # noqa: F401
