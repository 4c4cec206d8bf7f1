"""Finds the policies that apply to a directory. Each search reads the files again, so an edit counts at once."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import lru_cache

from commandmod.model.paths import upwards, within
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import encode
from filemod.git.ignoring import project_root
from filemod.git.layout import main_checkout
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import BUILT_IN, PACKS, POLICY_NAME, Policy
from guardcheck.rulebook.document import Inheritance, pack
from guardcheck.rulebook.sources import WORK_TREE, Commit, WorkTree

_GIVEN_TEXT = "<policy_text>"  # stands for a file's name


class Choice(NamedTuple):
    """How a guard was told to find its policies. Paths are absolute and physical."""

    directory: str
    pinned: bool = False  # the directory stays the project, wherever a line runs
    file: str | None = None  # in place of the project's own policies
    ref: str | None = None
    text: str | None = None  # a policy itself, in place of a file


class PolicySet(NamedTuple):
    root: str  # the project's
    home: str
    policies: tuple[Policy, ...]  # outermost first, then the user's, then the one that is always on
    searched: frozenset[str]  # the directories whose policy, if any, is accounted for
    user_files: tuple[str, ...]  # where the user's policy is looked for
    source: WorkTree

    @property
    def tools(self) -> list[tuple[str, str]]:
        """Every policy's `[tools]`. The first match counts, so the user's own come first."""
        ranked = sorted(self.policies, key=lambda policy: policy.source not in self.user_files)
        return [alias for policy in ranked for alias in policy.tools]

    def is_users(self, policy: Policy) -> bool:
        """Not if a variable such as XDG_CONFIG_HOME, which a project's settings can set, leads into the project."""
        return policy.source in self.user_files and not within(policy.source, self.root)

    def policy_in(self, directory: str) -> Policy | None:
        """The policy of a directory that was not searched, such as one above a changed path."""
        project = self.root if within(directory, self.root) else directory
        return _policy_in(directory, project, self.source, self.home)


_physical_home = lru_cache(maxsize=8)(os.path.realpath)


def discover(choice: Choice, cwd: str, env: Mapping[str, str]) -> PolicySet:
    """Raises `PolicyError` if any of them can't be used."""
    home = _physical_home(env.get("HOME") or os.path.expanduser("~"))
    source = WORK_TREE if choice.ref is None else Commit(choice.ref, choice.directory)
    if choice.file is None and choice.text is None:
        root, policies = _project(choice, cwd, source, home)
        searched = _at_and_above(choice.directory) | _at_and_above(cwd)
    else:
        policies = [_given(choice, source, home)]
        root, searched = policies[0].root, _at_and_above(choice.directory)
    user_files = _user_files(home, env.get("XDG_CONFIG_HOME", ""))
    for path in user_files:
        if _is_present(path, home) and (data := WORK_TREE.read(path)) is not None:
            policies.append(Inheritance(WORK_TREE, home, implied=()).policy(path, data, root, root))
    policies.append(_packed(BUILT_IN, root))
    return PolicySet(root, home, tuple(policies), searched, user_files, source)


@lru_cache(maxsize=64)
def _at_and_above(directory: str) -> frozenset[str]:
    return frozenset(upwards(directory))


def _is_present(path: str, home: str) -> bool:
    """A folder that was closed to the user must not pass for one without a policy."""
    try:
        os.lstat(path)
    except OSError as error:
        if isinstance(error, PermissionError) and os.access(home, os.X_OK):
            raise PolicyError("a folder above this can't be searched. Give it its permissions back.", path) from None
        return False
    return True


def _project(choice: Choice, cwd: str, source: WorkTree, home: str) -> tuple[str, list[Policy]]:
    """The project's root, and the policies above the guard's own directory and above the line's."""
    own = _chain(choice.directory, source, home)
    here = own if cwd == choice.directory else _chain(cwd, source, home)
    if not own and (choice.pinned or not here):
        start = choice.directory if choice.pinned else cwd
        own = [_packed(PACKS[0], _top_level(start, home))]
    first, second = (own, here) if choice.pinned or not here else (here, own)
    known = {(policy.source, policy.root) for policy in first}
    return first[0].root, [*first, *(policy for policy in second if (policy.source, policy.root) not in known)]


def _chain(directory: str, source: WorkTree, home: str) -> list[Policy]:
    """A linked worktree that lacks a policy borrows the main one's, which may never have been committed."""
    top = _top_level(directory, home)
    borrows = source is WORK_TREE and os.path.isfile(top + "/.git")
    found: list[Policy] = []
    for each in reversed(list(upwards(directory))):
        project = found[0].root if found else each
        policy = _policy_in(each, project, source, home)
        if not policy and borrows and within(each, top):
            policy = _policy_in(each, project, source, home, kept_in=main_checkout(each))
        if policy:
            found.append(policy)
    return found


def _policy_in(directory: str, project: str, source: WorkTree, home: str, kept_in: str = "") -> Policy | None:
    path = f"{(kept_in or directory).rstrip('/')}/{POLICY_NAME}"
    source = source.source_for(path)
    data = source.read(path)
    return None if data is None else Inheritance(source, home).policy(path, data, directory, project)


def _given(choice: Choice, source: WorkTree, home: str) -> Policy:
    """A file that was named, or text. Its patterns start at the project's root, wherever the file itself is kept."""
    directory = choice.directory
    path = choice.file or os.path.join(directory, _GIVEN_TEXT)
    data = source.read(path) if choice.text is None else encode(choice.text)
    if data is None:
        raise PolicyError(f"there is no such policy file{source.where}.", path)
    if os.path.basename(path) == POLICY_NAME and within(directory, os.path.dirname(path)):
        root = os.path.dirname(path)
    else:
        files = (os.path.join(each, POLICY_NAME) for each in reversed(list(upwards(directory))))
        outermost = next((file for file in files if source.source_for(file).read(file) is not None), None)
        root = os.path.dirname(outermost) if outermost else _top_level(directory, home)
    return Inheritance(source, home).policy(path, data, root, root)


def _top_level(directory: str, home: str) -> str:
    """The usual case is told by one look: checks most often start at the top of an ordinary repository."""
    return directory if os.access(directory + "/.git/HEAD", os.F_OK) else project_root(directory, home)


@lru_cache(maxsize=64)
def _packed(name: str, root: str) -> Policy:
    return Policy(name, root, root, pack(name).rules)


@lru_cache(maxsize=8)
def _user_files(home: str, configuration: str) -> tuple[str, ...]:
    folders = (os.path.join(home, ".config"), configuration)
    paths = (os.path.normpath(f"{folder}/guard-check/policy.toml") for folder in folders if folder.startswith("/"))
    return tuple(dict.fromkeys(paths))
