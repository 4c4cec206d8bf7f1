"""push: which refs of the remote it sets or deletes, by its words, the configuration and the current branch."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.refs import set_upstream
from commandmod.programs.git.commands.remotes import check_address, split_refspec
from commandmod.programs.git.common import is_on
from commandmod.programs.git.state.git_call import GitCall, RefAction
from commandmod.programs.git.state.ledger import Dropped, Tip, short_name
from commandmod.programs.git.state.steps import change_records
from commandmod.programs.omissions import dashed
from commandmod.world.repository import GitError

_HEADS, _TAGS = "refs/heads/", "refs/tags/"
_MAIN_BRANCHES = ("main", "master")


class Update(NamedTuple):
    source: Value | None  # a full name or a revision; None deletes
    target: Value  # the full name on the remote
    forced: bool = False
    sure: bool = True


def push(call: Call) -> Outcome:
    outcome = change_records(call, lambda git: _Push(git).carry_out())
    asks = Does.READ if call.options.has("dry-run") else None
    if asks:
        call.incomplete("git push --dry-run logs in to the remote as a writer")
    check_address(call, call.operands[0] if call.operands else call.options.value("repo"), asks)
    return outcome


class _Push:
    """What the remote has is not asked: it is taken to be what its tracking branches say."""

    def __init__(self, git: GitCall) -> None:
        self._git, self._options, self._ledger = git, git.call.options, git.ledger
        self._remote = git.call.operands[0] if git.call.operands else self._default_remote()
        self._tracking = f"refs/remotes/{values.show(self._remote)}/"
        self._mirrors = self._options.has("mirror") or git.is_set(self._remote_key("mirror"))

    def carry_out(self) -> Outcome:
        git = self._git
        if self._options.has("dry-run"):
            git.actions.append(RefAction(ActionKind.PUSH, Does.READ, values.UNKNOWN))
            return None
        git.refusable = True
        try:
            updates = list(dict.fromkeys(self._updates()))
            if self._mirrors:
                updates += self._pruned("refs/*", {each.target for each in updates})
        except GitError:
            updates = [Update(values.UNKNOWN, values.UNKNOWN, sure=False)]
        for update in updates:
            git.call.world.tick()
            self._report(update)
            self._record(update)
        if not updates:  # git would refuse, unless it knows better than we do
            git.call.incomplete("git push finds nothing to push")
        return None

    # The configuration

    def _branch_setting(self, branch: Value | None, name: str) -> Value | None:
        return branch and self._git.setting(f"branch.{values.show(short_name(branch))}.{name}")

    def _remote_key(self, name: str) -> str:
        return f"remote.{values.show(self._remote)}.{name}"

    def _default_remote(self) -> Value:
        branch = self._ledger.branch
        chosen = self._options.value("repo") or self._branch_setting(branch, "pushremote")
        return chosen or self._git.setting("remote.pushdefault") or self._fetch_remote(branch)

    def _fetch_remote(self, branch: Value | None) -> Value:
        """Git takes the only remote there is, whatever its name."""
        if (configured := self._branch_setting(branch, "remote")) or not self._git.repository.may_set("[remote"):
            return configured or "origin"
        keys = (re.fullmatch(r"remote\.(.*)\.url", key) for key in self._git.repository.settings())
        names = [key[1] for key in keys if key]
        return names[0] if len(names) == 1 else "origin"

    # Which refs

    def _updates(self) -> Iterator[Update]:
        options, words = self._options, self._git.call.operands[1:]
        if self._mirrors and not (words or self._git.setting_values(self._remote_key("push"))):
            yield from self._expand("refs/*", "refs/*", forced=True)
            return
        if options.has("all"):
            yield from self._expand(_HEADS + "*", _HEADS + "*")
        if options.has("tags"):
            yield from self._expand(_TAGS + "*", _TAGS + "*")
        if words:
            yield from self._given(words)
        elif not options.has("all", "tags"):
            yield from self._configured()
        if is_on(self._git.call, "follow-tags", self._git.is_set("push.followtags")):
            yield Update(values.UNKNOWN, values.concat(_TAGS, values.UNKNOWN), sure=False)

    def _given(self, words: list[Value]) -> Iterator[Update]:
        for before, word in zip([None, *words], words, strict=False):
            if before == "tag":
                word = values.concat(_TAGS, word)
            if word != "tag":
                yield from self._refspec(values.concat(":", word) if self._options.has("delete") else word, mapped=True)

    def _configured(self) -> Iterator[Update]:
        if refspecs := self._git.setting_values(self._remote_key("push")):
            for refspec in refspecs:
                yield from self._refspec(refspec)
            return
        mode, branch = self._git.setting("push.default") or "simple", self._ledger.branch
        if mode == "matching":
            yield from self._matching(forced=False)
        elif not isinstance(mode, str):
            raise GitError("push.default is not known")
        elif branch and mode != "nothing":
            yield self._current(branch, mode)

    def _current(self, branch: Value, mode: str) -> Update:
        """Where git would refuse for want of a fitting upstream, the push to the same name is still possible."""
        upstream = self._branch_setting(branch, "merge")
        if mode in ("upstream", "tracking") and upstream:
            return Update(branch, upstream)
        elsewhere = self._remote != self._fetch_remote(branch)
        automatic = not upstream and self._git.is_set("push.autosetupremote")
        return Update(branch, branch, sure=mode == "current" or elsewhere or automatic or upstream == branch)

    def _refspec(self, word: Value, *, mapped: bool = False) -> Iterator[Update]:
        forced, source, target = split_refspec(word)
        if values.prefix(source).startswith("^"):
            return
        if source == target == "":
            yield from self._matching(forced)
        elif source == "" and target is not None:
            yield Update(None, self._remote_name(target, None))
        elif isinstance(source, str) and "*" in source:
            yield from self._expand(source, values.show(target or source), forced)
        else:
            full = self._local_name(source)
            named = self._remote_name(target, full) if target else self._mapped(full) if mapped else full
            yield Update(full, named, forced)

    def _local_name(self, source: Value) -> Value:
        if source in ("HEAD", "@"):
            return self._git.head_ref
        if not isinstance(source, str):
            return source
        is_revision = re.search(r"[~^]|@\{|^refs/|^[0-9a-f]{7,}$", source)
        return self._ledger.full_name(source) or (source if is_revision else _HEADS + source)

    def _remote_name(self, target: Value, source: Value | None) -> Value:
        if values.prefix(target).startswith("refs/"):
            return target
        if values.prefix(target).startswith(("heads/", "tags/")):
            return values.concat("refs/", target)
        if self._ledger.has_ref(values.concat(self._tracking, target)):
            return values.concat(_HEADS, target)
        is_tag = (
            values.prefix(source).startswith(_TAGS) if source else self._ledger.has_ref(values.concat(_TAGS, target))
        )
        return values.concat(_TAGS if is_tag else _HEADS, target)

    def _mapped(self, source: Value) -> Value:
        """Where a ref goes that is named with no destination. `HEAD` goes to its own name."""
        git = self._git
        if not isinstance(source, str) or (
            {"HEAD", "@", "+HEAD"} & set(git.call.operands[1:]) and source == git.head_ref
        ):
            return source
        for refspec in git.setting_values(self._remote_key("push")):
            _, pattern, target = split_refspec(refspec)
            if target and (found := _substitute(values.show(pattern), source, values.show(target))):
                return found
        follows = git.setting("push.default") in ("upstream", "tracking") and source.startswith(_HEADS)
        return (follows and self._branch_setting(source, "merge")) or source

    def _matching(self, forced: bool) -> Iterator[Update]:
        for name in self._names(_HEADS):
            yield Update(name, name, forced, sure=self._ledger.has_ref(self._tracking + name.removeprefix(_HEADS)))

    def _expand(self, pattern: str, target: str, forced: bool = False) -> Iterator[Update]:
        pairs = ((name, _substitute(pattern, name, target)) for name in self._names(pattern.partition("*")[0]))
        sent = {there: name for name, there in pairs if there}
        yield from (Update(name, there, forced or self._mirrors) for there, name in sent.items())
        if self._options.has("prune"):
            yield from self._pruned(target, sent)

    def _pruned(self, pattern: str, sent: Container[Value]) -> Iterator[Update]:
        """The remote's branches that fit the pattern, and to which nothing is sent."""
        theirs = (_HEADS + name.removeprefix(self._tracking) for name in self._names(self._tracking))
        lacking = (name for name in theirs if name not in sent and name != _HEADS + "HEAD")
        yield from (Update(None, name) for name in lacking if _substitute(pattern, name, pattern))
        self._git.call.incomplete("git push may delete refs of the remote that were never fetched")

    def _names(self, prefix: str) -> list[str]:
        if not self._git.known:
            raise GitError("the refs are not known")
        return self._ledger.ref_names(prefix)

    # What becomes of them

    def _tracking_ref(self, update: Update) -> str | None:
        is_branch = isinstance(update.target, str) and update.target.startswith(_HEADS)
        return self._tracking + str(update.target).removeprefix(_HEADS) if is_branch else None

    def _report(self, update: Update) -> None:
        tracking, name = self._tracking_ref(update), short_name(update.target)
        exists = bool(tracking and self._ledger.has_ref(tracking))
        does = Does.DELETE if update.source is None else Does.MODIFY if exists or not self._git.known else Does.CREATE
        loss = ""
        if update.source is None and tracking and self._is_main(name):
            loss = f"{values.show(name)}, the main branch of {values.show(self._remote)}"
        dropped = self._dropped(update, tracking) if tracking and exists else None
        action = RefAction(ActionKind.PUSH, does, update.target, loss, not update.sure, dropped, self._words(update))
        self._git.actions.append(action)

    def _is_main(self, name: Value) -> bool:
        default = self._git.repository.ref(self._tracking + "HEAD") or ""
        return name == default.removeprefix(self._tracking) if default.startswith("refs/") else name in _MAIN_BRANCHES

    def _dropped(self, update: Update, tracking: str) -> Dropped | None:
        """To rewrite a topic branch is everyday work. Not so to wind it back, replace it, or rewrite main."""
        dropped = self._git.dropping(tracking)
        if update.source is None:
            return dropped
        if not (update.forced or self._options.has("force", "force-with-lease")):
            return None
        is_own = update.target in (update.source, self._branch_setting(update.source, "merge"))
        if not is_own or self._is_main(short_name(update.target)):
            return dropped
        try:
            new, old = self._tip(update.source)().id, self._ledger.find_later(tracking)().id
            rewinds = new and old and not self._ledger.stale and self._git.repository.is_ancestor(new, old)
        except GitError:
            return None
        return dropped if rewinds else None

    def _tip(self, source: Value) -> Tip:
        return self._ledger.head if source == self._git.head_ref else self._ledger.find_later(source)

    def _words(self, update: Update) -> tuple[Value, ...]:
        """The arguments of a push that names just this ref."""
        given = (each for each in self._options.given if each.name not in ("all", "tags", "mirror", "repo"))
        flags = [values.concat(dashed(each.name), *(("=", each.value) if each.value else ())) for each in given]
        flags += ["--force"] * update.forced + ["--delete"] * (update.source is None)
        return "push", *flags, self._remote, short_name(update.target)

    def _record(self, update: Update) -> None:
        git, source = self._git, update.source
        if (tracking := self._tracking_ref(update)) and git.repository.may_set("[remote"):
            git.ledger = git.ledger.with_ref(tracking, None if source is None else self._tip(source))
        if source and self._options.has("set-upstream") and values.prefix(source).startswith(_HEADS):
            set_upstream(git, short_name(source), self._remote, update.target)


def _substitute(pattern: str, name: str, target: str) -> str | None:
    """The target for a name that fits one side of a refspec, which has at most one `*`."""
    start, star, end = pattern.partition("*")
    if not star:
        return target if name == pattern else None
    fits = name.startswith(start) and name[len(start) :].endswith(end)
    return target.replace("*", name[len(start) : len(name) - len(end)]) if fits else None
