"""The fine print of a file target: how a program treats links, directories and what is already there."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from commandmod.model.tuples import NamedTuple


class Manner(NamedTuple):
    """The defaults are those of `> file` for a write, of `rm` for a removal and of `cp` for a copy."""

    optional: bool = False  # the step may or may not be taken
    # A new file takes the name, as with `sed -i` and `tar x`: a link there is replaced, not written through.
    replace: bool = False
    # If the path is taken. "clobber-guard" is noclobber, which spares regular files alone; "maybe" is `cp -i`.
    existing: Literal["overwrite", "skip", "fail", "clobber-guard", "maybe"] = "overwrite"
    missing: Literal["default", "skip"] = "default"  # "skip" does nothing and succeeds: `rm -f`, `touch -c`
    from_start: bool = False  # `<>`: it is opened as for an append, but written over from its start
    parents: bool = False  # make the missing directories above it
    follow: bool = True  # for metadata: act on what a link leads to
    # The permission bits of the result, from its present ones and whether it is a directory.
    mode: Callable[[int, bool], int | None] | None = None
    backup: str | None = None  # what is replaced is first renamed with this suffix; "#" numbers it
    keeps_numbering: bool = False  # the backup is numbered if there is one such already

    # Removals
    empty_directory: Literal["refuse", "too", "only"] = "refuse"  # `rm`, `rm -d`, `rmdir`
    discard: bool = False  # throws changes away wholesale, as `git reset --hard` does; also for writes
    moved: bool = False  # the source of a move, which the target with `into` has carried out already

    # Targets with `into`
    transfer: Literal["copy", "move", "hardlink", "symlink"] = "copy"
    destination: Literal["either", "directory", "name", "unfollowed"] = "either"  # by default, -t, -T and `ln -n`
    directories: bool = False  # copy directories too
    dereference: Literal["always", "operands", "never"] = "always"
    full_path: bool = False  # land at the source's whole path, not its base name: `cp --parents`

    racing: range = range(0)  # the numbers of the reads by earlier stages of its pipeline, which may still go on
    unexpanded: bool = False  # the path holds a glob or `~` that there was no tree to expand


PLAIN = Manner()
