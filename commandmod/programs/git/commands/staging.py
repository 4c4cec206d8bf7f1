"""add and commit. They change no file of the work tree, and what they do to git is worked out only on demand."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from functools import cache

from commandmod.globs.ignore import IgnoreRules
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.content import UNKNOWN_CONTENT
from commandmod.model.flows import Staging
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import is_on, pathspec_words
from commandmod.programs.git.state.git_call import GitCall
from commandmod.programs.git.state.ledger import UNBORN, Commit, find_stored, with_files
from commandmod.programs.git.state.pathspec import EVERYTHING, Item, Pathspec, above
from commandmod.programs.git.state.steps import change_records, forget_index
from commandmod.programs.git.state.untracked import Choice, find_untracked, rules_in
from commandmod.programs.git.state.worktree import WorkTree
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import Kind
from commandmod.world.repository import SUBMODULE, GitError, Index, Stored, Tree


def add(call: Call) -> Outcome:
    options, words = call.options, pathspec_words(call, call.operands)
    if options.has("dry-run", "refresh") or not (words or options.has("all", "update", "patch", "interactive")):
        return None
    if options.has("patch", "interactive", "edit", "intent-to-add", "chmod", "renormalize"):
        if options.has("intent-to-add", "chmod", "force"):
            call.incomplete("which new files git add stages is not worked out")
        forget_index(call)
        return None
    return change_records(call, lambda git: _add(git, words))


def _add(git: GitCall, words: Sequence[Value]) -> Outcome:
    options, work, before = git.call.options, git.work, git.ledger.staged
    pathspec = git.pathspec(words)

    def after() -> Index:
        index = before()
        changes = updates(work, index, pathspec)
        if options.has("no-all"):
            changes = {path: version for path, version in changes.items() if version}
        if not options.has("update"):
            choice = Choice("too" if options.has("force") else "no", repositories=True)
            for path, is_directory, _ in find_untracked(work, index.files, pathspec, choice):
                changes[path] = Stored(SUBMODULE, "") if is_directory else work.version(path)
        unmatched = pathspec.unmatched([*index.files, *changes])
        return index if any(_kind(work, item) is Kind.ABSENT for item in unmatched) else with_files(index, changes)

    staged, top = cache(after), git.repository.root.rstrip("/") + "/"
    git.ledger = git.ledger._replace(staged=staged)

    def adds(location: str) -> bool:
        path = location.removeprefix(top)
        return path in staged().files and path not in before().files

    if not options.has("update"):
        places = [work.absolute("" if item.pattern else item.text.rstrip("/")).rstrip("/") for item in pathspec.items]
        staging = Staging(
            git.call.own_run,
            git.call.span,
            git.repository.root,
            places or [git.repository.root],
            options.has("force"),
            adds,
        )
        git.call.context.flows.stagings.append(staging)
    if not git.call.tested or options.has("update"):
        return None
    return all(_add_accepts(work, item, options.has("force")) for item in pathspec.items) or None


def updates(work: WorkTree, index: Index, pathspec: Pathspec) -> dict[str, Stored | None]:
    """What `git add --update` would put in the index."""
    paths = (
        path
        for path in pathspec.select(index.files)
        if path not in index.assume_unchanged and path not in index.skip_worktree
    )
    return {path: work.version(path) for path in paths}


def _kind(work: WorkTree, item: Item) -> Kind:
    return work.stat(item.text.removesuffix("/")).kind if item.text else Kind.DIRECTORY


def _add_accepts(work: WorkTree, item: Item, forced: bool) -> bool:
    """Whether git surely accepts a pathspec, as far as that can be told without starting it."""
    path, kind = item.text.removesuffix("/"), _kind(work, item)
    if item.pattern or kind is Kind.ABSENT or (item.text != path and kind is not Kind.DIRECTORY):
        return False
    if forced or not path:
        return True
    if work.repository.may_set("excludesfile"):
        return False
    try:
        rules = IgnoreRules(ignore_case=work.repository.may_set("ignorecase")).extended(work.repository.excludes())
        for directory in ["", *reversed(list(above(path)))]:
            rules = rules_in(work, rules, directory)
    except GitError:
        return False
    return not rules.ignores(path, kind is Kind.DIRECTORY)


def commit(call: Call) -> Outcome:
    follow_option_roles(call)
    if call.options.has("dry-run", "short", "porcelain", "long"):
        return None
    if call.options.has("patch", "interactive"):
        change_records(call, lambda git: git.act(Does.MODIFY, git.head_ref, optional=True))
        forget_index(call)
        return None
    words = pathspec_words(call, call.operands)
    committed: list[Callable[[str], bool]] = []
    gits: list[GitCall] = []

    def act(git: GitCall) -> Outcome:
        gits.append(git)
        committed.append(_commit(git, words))
        git.refusable = _may_be_refused(git)
        return None

    def keep() -> None:
        call.keep(gits[0].repository.root, lambda location: all(holds(location) for holds in committed))

    outcome = change_records(call, act)
    if gits and len(committed) == len(gits) and all(git.known and not git.may_fail for git in gits):
        if any(git.refusable for git in gits):
            call.on_success(keep)
        else:
            keep()
    return outcome


def _may_be_refused(git: GitCall) -> bool:
    """By a hook, or for want of a message, an author or a signature. The line may then go on with the work unsaved."""
    call, options = git.call, git.call.options
    if not git.known or options.has("edit", "date", "reuse-message", "fixup") or not _has_message(call):
        return True
    if "<" not in values.show(options.value("author") or "<") or is_on(call, "gpg-sign", git.is_set("commit.gpgsign")):
        return True
    checks = ("pre-commit", "commit-msg") if is_on(call, "verify", True) else ()
    if git.hooks(*checks, "prepare-commit-msg", "reference-transaction"):
        return True
    if call.stat(git.repository.git_directory() + "/index.lock").kind is Kind.FILE:
        return True
    named = git.repository.may_set("email") or call.variable("GIT_COMMITTER_EMAIL")
    return not (named or git.setting("user.email"))


def _has_message(call: Call) -> bool:
    texts, file = call.options.values("message"), call.options.value("file")
    if file is not None:
        texts.append((call.invocation.input or UNKNOWN_CONTENT).text() if file == "-" else call.peek(file).text())
    parts = (part for text in texts for part in values.parts_of(text))
    reused = not texts and call.options.has("amend") and call.options.has("no-edit")
    return reused or any(isinstance(part, str) and part.strip() for part in parts)


def _commit(git: GitCall, words: Sequence[Value]) -> Callable[[str], bool]:
    """Note the commit, and give a test of whether it holds a file as that is now."""
    options, work, ledger = git.call.options, git.work, git.ledger
    pathspec = git.pathspec(words) if words and git.known else EVERYTHING

    @cache
    def changes() -> dict[str, Stored | None]:
        index = ledger.staged()
        if words and pathspec.unmatched([*index.files, *ledger.head().files()]):
            raise GitError("a commit names a file that git doesn't have")
        unstaged = [path for path in pathspec.select(ledger.head().files()) if path not in index.files] if words else []
        if any(not pathspec.exact or work.stat(path).exists is not False for path in unstaged):
            raise GitError("a commit may take a file back into the index")
        return {**dict.fromkeys(unstaged), **updates(work, index, pathspec)} if words or options.has("all") else {}

    @cache
    def head() -> Commit:
        parent, index = ledger.head(), with_files(ledger.staged(), changes())
        if index.conflicts:
            raise GitError("a commit finds unmerged files")
        if options.has("only") or (words and not options.has("include")):
            files = with_files(index._replace(files=parent.files()), changes()).files
        else:
            files = _without_intent_to_add(work, index)
        if options.has("amend"):
            return Commit(lambda: files, parent=_parent(work, parent))
        empty = not (options.has("allow-empty") or work.differences(parent.files(), files))
        return parent if empty else Commit(lambda: files, parent=parent)

    def holds(location: str) -> bool:
        path = posixpath.relpath(location, work.repository.root)
        try:
            version = head().files().get(path)
            return bool(version and work.holds(path, version))
        except GitError:
            return False

    git.set_ref(git.head_ref, head)
    git.ledger = git.ledger._replace(staged=cache(lambda: with_files(ledger.staged(), changes())))
    return holds


def _without_intent_to_add(work: WorkTree, index: Index) -> Tree:
    original, intent_to_add = work.repository.index().files, work.repository.status().intent_to_add
    return {path: each for path, each in index.files.items() if path not in intent_to_add or each is not original[path]}


def _parent(work: WorkTree, commit: Commit) -> Commit:
    return (find_stored(work.repository, commit.id + "^") if commit.id else commit.parent) or UNBORN
