"""Which repository a git command works on, from its directory, its global options and its environment."""

from __future__ import annotations

from typing import Literal

from commandmod.model.paths import child, upwards, within
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import global_options, overrides
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError, Repository

# With any of these, git sees another state than the one we can ask about.
_VARIABLES = """GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_NAMESPACE GIT_CEILING_DIRECTORIES
    GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS GIT_CONFIG_GLOBAL""".split()
_CORE = "attributesfile autocrlf bare eol excludesfile filemode ignorecase sparsecheckout symlinks worktree".split()
_SETTINGS = (*(f"core.{name}" for name in _CORE), "filter.", "include")


class Place(NamedTuple):
    top: Value | None  # of the work tree; None if there is surely none
    repository: Repository | None = None  # None if its state can't be asked for
    prefix: str = ""  # from the top to the working directory, with a slash at its end
    sure: bool = False  # no opaque step may have changed it


def changes_state(key: Value) -> bool:
    """Whether a configuration key may change which files git sees, or what it sees in them."""
    return not isinstance(key, str) or key.lower().startswith(_SETTINGS)


def locate(call: Call, directory: Value | None = None) -> Place:
    """The place of this call, or of a plain git that runs in another physical directory."""
    cwd = directory or call.cwd.physical
    given_top, given_store = (None, None) if directory else _given_locations(call)
    if call.world.blind or not isinstance(cwd, str):
        return Place(given_top or ("." if call.invocation.machine else cwd))
    top, sure = _discover(call, cwd)
    if given_top or given_store:
        found, top = top, call.stat(given_top or ".").physical
        if top is None or not (given_store or top == found):
            return Place(top or given_top)
    elif top is None:
        return Place(None if sure else cwd)
    elif within(cwd, child(top, ".git")):
        return Place(None)
    repository = call.world.repository(top)
    if not (repository and _is_as_it_was(call, repository, top, given_store)):
        return Place(top)
    return Place(top, repository, prefix_in(top, cwd), sure and not global_options(call).undeclared)


def _given_locations(call: Call) -> tuple[Value | None, Value | None]:
    return given_location(call, "work-tree"), given_location(call, "git-dir")


def given_location(call: Call, option: Literal["git-dir", "work-tree"]) -> Value | None:
    return global_options(call).value(option) or call.variable("GIT_DIR" if option == "git-dir" else "GIT_WORK_TREE")


def prefix_in(top: str, cwd: str) -> str:
    return (cwd + "/")[len(top.rstrip("/")) + 1 :] if cwd != top and within(cwd, top) else ""


def _discover(call: Call, cwd: str) -> tuple[str | None, bool]:
    """The nearest directory with a `.git` in it, and whether that is certain."""
    sure = True
    for directory in upwards(cwd):
        marker = call.stat(child(directory, ".git"))
        sure &= marker.sure
        head = marker.kind is Kind.DIRECTORY and call.stat(child(directory, ".git/HEAD"), follow=False)
        if marker.kind is Kind.FILE or (head and head.kind is not Kind.ABSENT):
            return directory, sure
    return None, sure


def _is_as_it_was(call: Call, repository: Repository, top: str, given_store: Value | None) -> bool:
    if any(call.variable(name) is not None for name in _VARIABLES) or any(map(changes_state, overrides(call))):
        return False
    try:
        store = repository.git_directory()
    except GitError:
        return False
    if repository.root != top or (given_store and call.stat(given_store).physical not in (store, child(top, ".git"))):
        return False
    changed = call.world.changed()
    watched = (*upwards(store), *(f"{store}/{name}" for name in ("HEAD", "index", "info/exclude", "refs", "objects")))
    return not any(path in changed and (path.startswith(store + "/") or call.stat(path).edited) for path in watched)
