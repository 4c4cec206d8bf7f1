"""What each subcommand does. A module is imported only when one of its commands is walked."""

from typing import TYPE_CHECKING

# isort: off
if TYPE_CHECKING:
    from commandmod.programs.git.commands import apply, clean, config, grep, history, queries, refs  # noqa: F401
    from commandmod.programs.git.commands import restore, staging, stash, switch, tracked, trees, unmodelled  # noqa: F401
