"""Which commits no ref would reach, and whether their edits were made again elsewhere."""

from __future__ import annotations

import codecs
from collections.abc import Iterator, Sequence

from commandmod.model import values
from commandmod.world.repository import Edit, Survivors
from filemod.git.process import Git

_PATCH = ("-r", "-p", "-U0", "--root", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv")
_MOST_COMPARED = 500  # commits, the nearest to the base first
_MOST_PATHSPECS = 100


def unreachable(git: Git, commit: str, survivors: Survivors) -> tuple[int, str | None]:
    listed = git.ask("rev-list", "--boundary", commit, "--not", *_tips(survivors), "--").decode().split()
    boundary = [each[1:] for each in listed if each.startswith("-")]
    if len(boundary) > 1:  # it has merged another branch, whose edits are not its own
        return len(listed) - len(boundary), git.ask("merge-base", commit, *boundary).decode().strip()
    return len(listed) - len(boundary), boundary[0] if boundary else None


def unique_edits(git: Git, base: str | None, commit: str, survivors: Survivors) -> dict[str, Edit]:
    start = base or git.ask("hash-object", "-t", "tree", "--stdin").decode().strip()
    edits = {path: edit for path, edit in _edits(git.ask("diff-tree", *_PATCH, start, commit)) if edit.new.strip("0")}
    blobs, lines = set(), {path: set[bytes]() for path in edits}
    for path, edit in _edits_since(git, base, survivors, list(edits)) if edits else ():
        blobs.add(edit.new)
        lines.get(path, set()).update(edit.lines)
    unmatched = ((path, edit) for path, edit in edits.items() if edit.new not in blobs)
    return {path: edit for path, edit in unmatched if not (edit.lines and edit.lines <= lines[path])}


def _tips(survivors: Survivors) -> list[str]:
    excluded = [f"--exclude={name}" for name in ("refs/stash", *survivors.changed)]
    return [*excluded, "--glob=refs/*", *survivors.commits]


def _edits_since(git: Git, base: str | None, survivors: Survivors, paths: Sequence[str]) -> Iterator[tuple[str, Edit]]:
    pathspecs = ["--", *paths] if len(paths) <= _MOST_PATHSPECS else ["--"]
    walk = ("rev-list", "--no-merges", "--full-history", *_tips(survivors), *([f"^{base}"] if base else []))
    commits = git.ask("--literal-pathspecs", *walk, *pathspecs).decode().split()[-_MOST_COMPARED:]
    # A stash is a merge, which is compared only with a parent that is named.
    parents = git.ask("rev-parse", *(f"{each}^" for each in survivors.stashes)).decode().split()
    commits += (f"{stash} {parent}" for stash, parent in zip(survivors.stashes, parents, strict=True))
    asked = "".join(each + "\n" for each in commits).encode()
    return _edits(git.ask("--literal-pathspecs", "diff-tree", "--stdin", *_PATCH, *pathspecs, stdin=asked))


def _edits(patch: bytes) -> Iterator[tuple[str, Edit]]:
    """An edit's lines are those that it adds, or else those that it removes. Blank ones tell nothing."""
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        header, _, hunks = section.partition(b"\n@@")
        blobs = header.partition(b"\nindex ")[2].split(maxsplit=1)
        if blobs:  # or only its mode changes
            old, new = blobs[0].decode().split("..")
            lines = [line for each in hunks.split(b"\n") if (line := each.rstrip())[1:]]
            added, removed = (frozenset(line for line in lines if line[0] == sign) for sign in b"+-")
            yield _path(header.partition(b"\n")[0]), Edit(old, new, added or removed)


def _path(names: bytes) -> str:
    """From `a/PATH b/PATH`, where each may be quoted."""
    first = names[: len(names) // 2]
    return values.decode(codecs.escape_decode(first[1:-1])[0] if first.startswith(b'"') else first)[2:]
