"""Everything that a line can do to files: one class for each operation, with only its own options.

`rm -rf build` is `Step(Remove(recursive=True, missing_ok=True), "build")`. The defaults are those of `> file`, `rm`,
`cp`, `mv`, `ln` and `mkdir`. All else is an `Action` (actions.py), which no world carries out.
`FileTarget` and `ReadTarget` (event.py) are the public view of a step.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, TypeAlias

from commandmod.model.causes import NO_CAUSE, Cause
from commandmod.model.content import EMPTY, Content
from commandmod.model.tuples import NamedTuple

if TYPE_CHECKING:
    from grounding import FileCommand

# If the path is taken. "noclobber" spares regular files alone, and "maybe" is `cp -i`.
Existing: TypeAlias = Literal["overwrite", "skip", "fail", "noclobber", "maybe"]
# Whether sources land in the path or take its name: as `cp` decides, with `-t`, with `-T`, and as `ln -n` decides.
Destination: TypeAlias = Literal["either", "directory", "name", "unfollowed"]
Dereference: TypeAlias = Literal["always", "operands", "never"]  # `cp -L`, `-H` and `-P`
EmptyDirectory: TypeAlias = Literal["refuse", "too", "only"]  # `rm`, `rm -d` and `rmdir`
# New permission bits, if known, from the present ones and whether it is a directory.
Mode: TypeAlias = Callable[[int, bool], int | None]


class Backup(NamedTuple):
    """What would be replaced is renamed first."""

    suffix: str = "~"
    control: Literal["simple", "numbered", "existing"] = "simple"  # "existing" numbers it if there is one such already


class Read(NamedTuple):
    recursive: bool = False
    search: bool = False  # found by a recursive search such as `grep -r`, not asked for by name
    # For a recursive read: whether it takes an entry, given its path below and whether it is a directory.
    takes: Callable[[str, bool], bool] | None = None
    follows: bool = False  # it goes through the links that it meets


class Write(NamedTuple):
    data: Content = EMPTY
    append: bool = False
    from_start: bool = False  # `<>`: it is opened as for an append, but written over from its start
    create: bool = True  # if not, a missing file is passed over
    existing: Existing = "overwrite"
    replace: bool = False  # a new file takes the name, as with `sed -i`: a link is replaced, not written through
    parents: bool = False  # make the missing directories above it
    mode: Mode | None = None
    backup: Backup | None = None


class Touch(NamedTuple):
    """Sets the times of a file, or makes an empty one."""

    create: bool = True
    follow: bool = True
    parents: bool = False


class SetMetadata(NamedTuple):
    recursive: bool = False
    follow: bool = True  # act on what a link leads to
    mode: Mode | None = None


class Remove(NamedTuple):
    recursive: bool = False
    missing_ok: bool = False  # `rm -f`
    empty_directory: EmptyDirectory = "refuse"


class MakeDirectory(NamedTuple):
    parents: bool = False  # `mkdir -p`


class Move(NamedTuple):
    sources: tuple[str, ...] = ()
    destination: Destination = "either"
    existing: Existing = "overwrite"
    parents: bool = False
    backup: Backup | None = None
    careful: bool = True  # as GNU's programs do, it spares its own source, and a file that it has just made


class Copy(NamedTuple):
    sources: tuple[str, ...] = ()
    destination: Destination = "either"
    existing: Existing = "overwrite"
    parents: bool = False
    backup: Backup | None = None
    recursive: bool = False
    dereference: Dereference = "always"
    replace: bool = False  # `cp --remove-destination`
    full_path: bool = False  # land at the source's whole path, not its base name: `cp --parents`
    mode: Mode | None = None
    careful: bool = True


class Link(NamedTuple):
    """`ln`, and `cp -l` and `cp -s`, which give it the options of a copy."""

    sources: tuple[str, ...] = ()
    destination: Destination = "either"
    existing: Existing = "fail"
    parents: bool = False
    backup: Backup | None = None
    recursive: bool = False
    dereference: Dereference = "never"
    replace: bool = False
    full_path: bool = False
    symbolic: bool = False
    careful: bool = True


Transfer: TypeAlias = Copy | Move | Link
Edit: TypeAlias = Write | Touch | SetMetadata | Remove | MakeDirectory | Transfer
Operation: TypeAlias = Read | Edit


class Step(NamedTuple):
    """An operation on a path, and how the line came to it."""

    operation: Operation
    path: str  # as written, unquoted, not cleaned
    cwd: str | None = "."
    span: tuple[int, int] = (0, 0)
    cause: Cause = NO_CAUSE  # for a transfer, its word is that of the sources
    certain: bool = True  # False if the line may go another way, or the step is optional
    optional: bool = False  # even on its way of the line, it may not be taken
    discard: bool = False  # it throws changes away wholesale, as `git reset --hard` does
    grounded: FileCommand | None = None
    racing: range = range(0)  # the numbers of the reads by earlier stages of its pipeline, which may still go on
    unexpanded: bool = False  # a path holds a glob or `~` that there was no tree to expand
