"""merge, pull, rebase, cherry-pick, revert and am.

What they do to files is opaque. It is known which branch they move, and what giving one up throws away.
"""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.unmodelled import run_at
from commandmod.programs.git.common import title
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.ledger import Commit, Dropped, Tip
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.steps import in_each_state, opaque
from commandmod.programs.git.state.writer import writer
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import Kind
from commandmod.world.repository import SUBMODULE, GitError

_IN_PROGRESS = {
    "merge": ("MERGE_HEAD",),
    "cherry-pick": ("CHERRY_PICK_HEAD", "sequencer"),
    "revert": ("REVERT_HEAD", "sequencer"),
    "rebase": ("rebase-merge", "rebase-apply"),
    "am": ("rebase-apply",),
}


def merge(call: Call) -> Outcome:
    follow_option_roles(call)
    for code in (option.value for option in call.options.given if option.role == "CODE"):
        run_at(call, locate(call).top or ".", code or "")
    return in_each_state(call, _merge, lambda place, reason: opaque(call))


def _merge(git: GitCall) -> Outcome:
    options, name = git.call.options, git.call.program.name
    git.unmodelled = f"what {title(git.call)} does to files is not modelled"
    if name == "rebase" and git.call.operands:
        _rebase(git)
    elif not options.has("squash", "no-commit", "quit"):
        git.act(Does.MODIFY, _branch_in_work(git), optional=options.has("abort"))
    if options.has("abort", "skip"):
        _give_up(git)
    elif name == "pull":
        git.ledger = git.ledger._replace(fetched=True)
    elif name in ("merge", "cherry-pick") and git.call.operands:
        brought = (git.ledger.find_later(each) if name == "merge" else _picked(git, each) for each in git.call.operands)
        git.ledger, git.refusable = git.ledger._replace(merged=(*git.ledger.merged, *brought)), True
    return None


def _branch_in_work(git: GitCall) -> Value:
    """A rebase detaches HEAD until it is over, and then goes back to its branch."""
    if git.call.program.name == "rebase" and git.known and git.ledger.branch is None:
        for folder in _IN_PROGRESS["rebase"]:
            name = git.call.peek(f"{git.repository.git_directory()}/{folder}/head-name").text()
            if isinstance(name, str) and name.startswith("refs/"):
                git.ledger, git.refusable = git.ledger._replace(branch=name.strip()), True
    return git.head_ref


def _picked(git: GitCall, word: Value) -> Tip:
    """The commit, if all of its history is on the current branch once it has been picked."""
    ledger = git.ledger

    def tip() -> Commit:
        start, dots, end = values.show(word).partition("..")
        base, head = ledger.find_later((start or "HEAD") if dots else start + "^")().id, ledger.head().id
        if not (base and head and (base == head or dots or git.repository.is_ancestor(base, head))):
            raise GitError("only a part of its history is picked")
        return ledger.find_later((end or "HEAD") if dots else start)()

    return tip


def _rebase(git: GitCall) -> None:
    """With `--onto`, the commits up to the upstream are left behind."""
    before, options, (upstream, *others) = git.ledger, git.call.options, git.call.operands
    if others and others[0] != "HEAD":
        branch = values.concat("refs/heads/", others[0])
        head, on_branch = before.guess_at(before.find_later(others[0])), not git.known or before.has_ref(branch)
        git.ledger = before._replace(branch=branch if on_branch else None, head=head, switched=True)
        git.refusable = True
    if isinstance(onto := options.value("onto"), str) and isinstance(upstream, str) and "..." not in onto:
        git.act(Does.MODIFY, git.head_ref, dropped=Dropped(git.head_ref, before.find_later(upstream)))
        git.ledger = git.ledger.with_ref(git.head_ref, before.guess_at(before.find_later(onto)))
    else:
        git.act(Does.MODIFY, git.head_ref)


def _give_up(git: GitCall) -> None:
    """The conflicts that were resolved by hand are discarded. A rebase discards every other edit too."""
    call, store = git.call, git.repository.git_directory()
    if all(call.stat(f"{store}/{mark}").kind is Kind.ABSENT for mark in _IN_PROGRESS.get(call.program.name, ())):
        return
    work, index = git.work, git.index()
    conflicts = {**git.repository.resolved_conflicts(), **git.repository.index().conflicts}
    doomed = [path for path, stages in conflicts.items() if not work.is_unresolved(path, stages)]
    if call.program.name == "rebase":
        others = ((path, staged) for path, staged in index.files.items() if path not in conflicts)
        doomed += (path for path, staged in others if staged.mode != SUBMODULE and not work.holds(path, staged))
    files = writer(git, discards=True)
    for path in doomed:
        if version := work.version(path):
            files.write(path, version.mode, None)
