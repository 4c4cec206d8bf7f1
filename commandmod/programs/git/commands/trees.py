"""init, clone and worktree, which make, move and remove whole work trees."""

from __future__ import annotations

import posixpath

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.remotes import check_address
from commandmod.programs.git.state.git_call import GitCall, git_calls
from commandmod.programs.git.state.pathspec import EVERYTHING
from commandmod.programs.git.state.place import given_location, locate
from commandmod.programs.git.state.steps import change_records
from commandmod.programs.git.state.untracked import Choice, find_untracked
from commandmod.shell.access import CREATE
from commandmod.shell.branches import DETACHED, remember_branches
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError


def init(call: Call) -> Outcome:
    directory = call.operands[0] if call.operands else "."
    store = given_location(call, "git-dir") or call.options.value("separate-git-dir")
    if store is None:
        store = directory if call.options.has("bare") else values.concat(directory, "/.git")
    call.incomplete("the files that git init makes are not listed")
    if call.stat(store).kind is Kind.FILE:
        return None
    if values.basename(store) != ".git":
        call.unknown_target(store, CREATE, recursive=True)
    # Its HEAD stands for all that git puts in it, and tells later steps that there is a repository.
    return call.write(values.concat(store, "/HEAD"), None, parents=True, existing="skip")


def clone(call: Call) -> Outcome:
    if not call.operands:
        return False
    bare = call.options.has("bare", "mirror")
    directory = call.operands[1] if call.operands[1:] else _directory_for(call.operands[0], bare)
    if _is_taken(call, directory):
        return False
    if isinstance(directory, str):
        head = directory + ("/HEAD" if bare else "/.git/HEAD")
        call.write(head, None, optional=True, parents=True, existing="skip")
    check_address(call, call.operands[0], Does.READ)
    return call.opaque("the files of a clone are not known")


def _directory_for(address: Value, bare: bool) -> Value:
    if not isinstance(address, str):
        return values.UNKNOWN_NAME
    name = address.rstrip("/").removesuffix("/.git").replace(":", "/").rpartition("/")[2]
    return name.removesuffix(".git").removesuffix(".bundle") + (".git" if bare else "")


def _is_taken(call: Call, directory: Value) -> bool:
    info, listing = call.stat(directory), call.listing(directory)
    return info.sure and not call.options.undeclared and bool(info.kind is Kind.FILE or (listing and listing.entries))


def add_worktree(call: Call) -> Outcome:
    """Its files are a copy of a commit, as a clone's are, and so are left to be opaque."""
    if not call.operands or _is_taken(call, call.operands[0]) or locate(call).top is None:
        return False
    change_records(call, _note_branch)
    if isinstance(directory := call.operands[0], str):
        call.write(directory + "/.git", None, optional=True, parents=True)
        if top := call.stat(directory).physical:
            remember_branches(call.state, top, [_branch_of_worktree(call)])
    return call.opaque("a new worktree gets the files of its commit")


def _branch_of_worktree(call: Call) -> Value:
    """A commit that is named may be a branch."""
    if call.options.has("detach") or (call.operands[1:] == ["HEAD"] and not call.options.has("b", "B")):
        return DETACHED
    return call.options.value("b", "B") or (
        call.operands[1] if call.operands[1:] else values.basename(call.operands[0])
    )


def _note_branch(git: GitCall) -> Outcome:
    options, operands = git.call.options, git.call.operands
    name = values.concat("refs/heads/", _branch_of_worktree(git.call))
    if options.has("b", "B") or not (operands[1:] or options.has("detach") or git.ledger.has_ref(name)):
        git.set_ref(name, git.ledger.find_later(operands[1] if operands[1:] else "HEAD"), drops=options.has("B"))
        git.refusable = True
    return None


def remove_worktree(call: Call) -> Outcome:
    directory, forced = _find_worktree(call), call.options.has("force")
    if directory is None:
        return False
    clean = _is_clean(call, directory) if isinstance(directory, str) else None
    if clean is False and not forced:
        return False
    loss = ""
    if forced and not clean and not call.stat(values.concat(directory, "/.git")).edited:
        loss = f"{'any' if clean is None else 'the'} uncommitted work in {values.show(call.operands[0])}"
    head = values.concat("worktrees/", values.basename(directory), "/HEAD")
    call.act(ActionKind.REF, Does.DELETE, head, loss=loss)
    if not isinstance(directory, str):
        return call.remove(directory, recursive=True)
    return call.remove(directory, recursive=True, optional=not (forced or clean) or _is_locked(call, directory))


def move_worktree(call: Call) -> Outcome:
    directory = _find_worktree(call)
    if directory is None or len(call.operands) != 2:
        return False
    optional = not isinstance(directory, str) or _is_locked(call, directory)
    return call.move([directory], call.operands[1], existing="fail", optional=optional)


def _find_worktree(call: Call) -> Value | None:
    """The linked worktree that the first operand names: by the end of its path if that is unique, or by its path."""
    if not call.operands or not isinstance(word := call.operands[0], str) or call.world.blind:
        return call.operands[0] if call.operands else None
    ending = [each for each in _linked_worktrees(call) if each.endswith("/" + word)]
    directory = ending[0] if len(ending) == 1 else call.stat(word).physical or word
    marker = call.stat(directory + "/.git")
    return None if marker.kind is Kind.DIRECTORY or marker.exists is False else directory


def _linked_worktrees(call: Call) -> list[str]:
    repository = locate(call).repository
    records = repository and repository.common_directory() + "/worktrees"
    listing = call.listing(records) if records else None
    markers = (call.peek(f"{records}/{entry.name}/gitdir").text() for entry in (listing.entries if listing else ()))
    return [posixpath.dirname(marker.rstrip("\n")) for marker in markers if isinstance(marker, str)]


def _is_locked(call: Call, directory: str) -> bool:
    store = values.prefix(call.peek(directory + "/.git").text()).removeprefix("gitdir: ").rstrip("\n")
    return not store or call.stat(posixpath.join(directory, store, "locked")).exists is not False


def _is_clean(call: Call, directory: str) -> Outcome:
    """Whether it has no changes and no untracked files. Ignored files don't count, and go with it."""
    gits = git_calls(call, locate(call, directory))
    if not gits or not gits[0].certain:
        return None
    work, ledger = gits[0].work, gits[0].ledger
    try:
        files = ledger.staged().files
        changes = [*work.differences(ledger.head().files(), files).values()]
        changes += (values.negate(work.holds(path, version)) for path, version in files.items())
        changes += (each.sure or None for each in find_untracked(work, files, EVERYTHING, Choice(repositories=True)))
    except GitError:
        return None
    return values.all_succeed(map(values.negate, changes))
