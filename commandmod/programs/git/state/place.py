"""Which repository a git command works on, from its directory, its global options and its environment."""

from __future__ import annotations

import posixpath

from commandmod.model.paths import upwards
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import global_options, overrides
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError, Repository

# With any of these, git sees another state than the one we can ask about.
_VARIABLES = (
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_CEILING_DIRECTORIES",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_PARAMETERS",
    "GIT_CONFIG_GLOBAL",
)
_SETTINGS = (
    "core.attributesfile",
    "core.autocrlf",
    "core.bare",
    "core.eol",
    "core.excludesfile",
    "core.filemode",
    "core.ignorecase",
    "core.sparsecheckout",
    "core.symlinks",
    "core.worktree",
    "filter.",
    "include",
)


class Place(NamedTuple):
    top: Value | None  # of the work tree; None if there is surely none
    repository: Repository | None = None  # None if its state can't be asked for
    prefix: str = ""  # from the top to the working directory, with a slash at its end
    settled: bool = False  # no opaque step may have changed it


def changes_state(key: Value) -> bool:
    """Whether a configuration key may change which files git sees, or what it sees in them."""
    return not isinstance(key, str) or key.lower().startswith(_SETTINGS)


def locate(call: Call, directory: Value | None = None) -> Place:
    """The place of this call, or of a plain git that runs in another physical directory."""
    cwd = directory or call.cwd.physical
    options = global_options(call)
    given_top = None if directory else options.value("work-tree") or call.variable("GIT_WORK_TREE")
    given_store = None if directory else options.value("git-dir") or call.variable("GIT_DIR")
    if call.world.blind or not isinstance(cwd, str):
        return Place(given_top or cwd)
    found, settled = _discover(call, cwd)
    if given_top or given_store:
        top = call.stat(given_top or ".").physical
        if top is None or not (given_store or top == found):
            return Place(top or given_top)
    elif found is None:
        return Place(None if settled else cwd)
    elif (cwd + "/").startswith(posixpath.join(found, ".git/")):
        return Place(None)
    else:
        top = found
    repository = call.world.repository(top)
    if not (repository and repository.root == top and _is_as_it_was(call, repository, given_store)):
        return Place(top)
    inside = top.rstrip("/") + "/"
    prefix = (cwd + "/")[len(inside) :] if cwd.startswith(inside) else ""
    return Place(top, repository, prefix, settled and not options.undeclared)


def _discover(call: Call, cwd: str) -> tuple[str | None, bool]:
    """The nearest directory with a `.git` in it, and whether that is certain."""
    sure = True
    for directory in upwards(cwd):
        marker = call.stat(posixpath.join(directory, ".git"))
        sure &= marker.sure
        if marker.kind is Kind.FILE or (marker.kind is Kind.DIRECTORY and _is_store(call, directory)):
            return directory, sure
    return None, sure


def _is_store(call: Call, directory: str) -> bool:
    return call.stat(posixpath.join(directory, ".git/HEAD"), follow=False).kind is not Kind.ABSENT


def _is_as_it_was(call: Call, repository: Repository, given_store: Value | None) -> bool:
    if any(call.variable(name) is not None for name in _VARIABLES) or any(map(changes_state, overrides(call))):
        return False
    try:
        store = repository.git_directory()
    except GitError:
        return False
    if given_store and call.stat(given_store).physical not in (store, posixpath.join(repository.root, ".git")):
        return False
    changed = call.world.changed()
    watched = (*upwards(store), *(f"{store}/{name}" for name in ("HEAD", "index", "info/exclude", "refs", "objects")))
    return not any(path in changed and (path.startswith(store + "/") or call.stat(path).edited) for path in watched)
