"""The other programs that a git command may run: hooks, pagers, editors, diff drivers, filters and their like.

A forecast is complete only if there is none. The pager, editor, ssh, credential helper and signer that users have
set up for all their repositories count as a part of their git. Those that the line or the repository names don't.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from commandmod.model import values
from commandmod.model.event import UnknownKind
from commandmod.model.paths import child, upwards
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.programs.git.common import global_options, is_on, overrides, title
from commandmod.programs.git.state.git_call import GitCall, git_calls, guessed_git_calls
from commandmod.programs.git.state.place import locate
from commandmod.shell.directory import Directory
from commandmod.world.protocols import Kind
from commandmod.world.repository import GitError

_REMOTE = frozenset({"fetch", "push", "ls-remote", "remote"})
_DIFFS = frozenset({"diff", "log", "show", "whatchanged", "blame", "annotate", "stash", "reflog", "range-diff"})
_WRITING_INDEX = frozenset(
    {"add", "stage", "commit", "checkout", "switch", "restore", "reset", "rm", "mv", "stash", "apply"}
)
_READING_FILES = _WRITING_INDEX | {
    *("status", "diff", "diff-files", "diff-index", "ls-files", "blame", "annotate", "clean", "describe", "grep"),
    *("worktree", "archive", "hash-object", "checkout-index", "read-tree", "check-ignore", "submodule"),
}
# The last part of each key that names a program: the commands that may run it, and whether the user's own is trusted.
_PROGRAM_SETTINGS: dict[str, tuple[frozenset[str] | None, bool]] = {
    **dict.fromkeys(("pager", "program", "defaultkeycommand", "cmd", "alternaterefscommand"), (None, True)),
    **dict.fromkeys(
        ("sshcommand", "askpass", "helper", "gitproxy", "uploadpack", "receivepack", "vcs"), (_REMOTE, True)
    ),
    **dict.fromkeys(("external", "textconv"), (_DIFFS, False)),
    **dict.fromkeys(("fsmonitor", "clean", "smudge", "process"), (_READING_FILES, False)),
    "command": (_DIFFS | {"commit", "archive"}, False),
}
_NAMES_PROGRAM = (*_PROGRAM_SETTINGS, "editor", "driver", "hookspath")
_HARMLESS_PROGRAM = re.compile(r"|cat|true|false|:|/dev/null")
_USUAL_PROGRAM = re.compile(r"|cat|true|false|less(?: -[a-z]+)*|git-lfs (?:clean|smudge|filter-process)[\w %-]*")
_HARMLESS_SETTING = re.compile(
    r"(?:color|advice|user|author|committer|column|i18n|status|grep|log|push|pull|pretty|versionsort)\..*"
    r"|init\.defaultbranch"
    r"|core\.(?:quotepath|abbrev|autocrlf|safecrlf|filemode|whitespace|ignorecase|commentchar)|(?:commit|tag)\.gpgsign"
    r"|diff\.(?:renames|renamelimit|noprefix|mnemonicprefix|algorithm|context|colormoved)|gc\.auto|alias\..*"
)
_CONFIGURATION_FILES = ("/.git/config", "/.gitconfig", "/git/config", "/config.worktree")
_SETTING_REFS = frozenset({"commit", "checkout", "switch", "reset", "stash", "fetch", "push", "update-ref"})


class Helpers:
    """Made before a command is followed, since that may change the state, and reported after it."""

    def __init__(self, call: Call, command: str, start: Directory) -> None:
        self._call, self._command, self._start = call, command, start
        self._place = place = locate(call)
        self._gits = (git_calls(call, place) or guessed_git_calls(call, place)) if place.repository else []
        self._reconfigured = any(path.endswith(_CONFIGURATION_FILES) for path in call.world.changed())

    def report(self) -> bool:
        """Whether the command's outcome still stands."""
        call = self._call
        if self._is_given_program():
            call.opaque("an option may make git run another program")
            return False
        try:
            reason = next(self._doubts(), None)
            hooks = dict.fromkeys(hook for git in self._gits for hook in git.hooks(*self._hook_names()))
        except GitError as error:
            reason, hooks = str(error), {}
        if reason:
            call.incomplete(reason)
        for hook in hooks:
            reason = f"{title(call)} runs the repository's {hook} hook"
            call.context.unknown(
                UnknownKind.OPAQUE, reason, call.span, call.state, invocation=call.invocation, hook=hook
            )
        self._read_other_repository()
        return not hooks

    def _is_given_program(self) -> bool:
        call = self._call
        if global_options(call).undeclared or any(option.role == "PROGRAM" for option in call.options.given):
            return True
        named = (value for key, value in overrides(call).items() if _names_program(key))
        return not all(isinstance(value, str) and _HARMLESS_PROGRAM.fullmatch(value) for value in named)

    def _doubts(self) -> Iterator[str]:
        call = self._call
        if global_options(call).has("exec-path", "paginate"):
            yield "an option may make git run another program"
        if global_options(call).has("config-env"):
            yield "git may show the variable that it takes a setting from"
        for key in overrides(call):
            if not (_names_program(key) or _HARMLESS_SETTING.fullmatch(str(key))):
                yield f"what the setting {values.show(key)} makes git do is not known"
        if self._opens_editor() and not call.variable("GIT_EDITOR"):
            yield f"{title(call)} starts an editor"
        if self._command in _WRITING_INDEX | {"clean"} and call.program.name != "list show" and _asks(call):
            yield f"{title(call)} asks what to do, and an answer may start an editor"
        if self._reconfigured or self._is_in_bare_repository() or (self._place.top is not None and not self._gits):
            yield "git's configuration is not known at this step"
        for git in self._gits[:1]:
            yield from (f"git runs the program that its setting {key} names" for key in self._configured_programs(git))

    def _is_in_bare_repository(self) -> bool:
        """A clone can bring one as a plain folder, with a configuration of its own that git then goes by."""
        call, cwd = self._call, self._call.cwd.physical
        below_top = takewhile(lambda each: each != self._place.top, upwards(cwd)) if isinstance(cwd, str) else ()
        return any(call.stat(child(each, "HEAD"), follow=False).kind in (Kind.FILE, Kind.SYMLINK) for each in below_top)

    def _opens_editor(self) -> bool:
        options = self._call.options
        if self._command == "tag":
            return options.has("annotate", "sign", "local-user") and not options.has("message", "file")
        given = ("message", "file", "reuse-message", "no-edit", "fixup", "dry-run", "short", "porcelain", "long")
        if self._command == "commit":
            rewords = options.has("reedit-message") or ":" in values.show(options.value("fixup") or "")
            return options.has("edit") or not options.has(*given) or (rewords and not options.has("no-edit"))
        return options.has("edit") or self._command == "help"

    def _configured_programs(self, git: GitCall) -> Iterator[str]:
        """The files' text is searched first, so that git is started only if they name some program."""
        repository = git.repository
        if self._command in _REMOTE and repository.may_set("ext::"):
            yield "remote.*.url"
        if repository.may_set("[pager", locally=True):
            yield "pager.*"
        for name, (commands, trusted) in _PROGRAM_SETTINGS.items():
            written = (
                repository.written_values(name, locally=trusted) if not commands or self._command in commands else ()
            )
            if written is None or not all(map(_USUAL_PROGRAM.fullmatch, written)):
                keys = (key for key in repository.settings() if key.endswith("." + name))
                yield from (key for key in keys if self._is_in_use(git, key))

    def _is_in_use(self, git: GitCall, key: str) -> bool:
        section, _, rest = key.partition(".")
        driver, _, name = rest.rpartition(".")
        if section in ("alias", "hook", "difftool", "mergetool") or _USUAL_PROGRAM.fullmatch(
            git.repository.settings()[key].lower()
        ):
            return False
        if section == "diff" and not self._shows_patch(name):
            return False
        if section in ("diff", "filter") and driver:  # it serves only the files whose attributes name it
            return values.encode(f"{section}={driver}") in git.repository.attributes()
        return True

    def _shows_patch(self, by: str) -> bool:
        if by == "textconv":
            return not self._call.options.has("no-textconv")
        return self._command in ("diff", "stash") and not self._call.options.has("no-ext-diff")

    def _hook_names(self) -> Iterator[str]:
        call, command = self._call, self._command
        if call.program.name.startswith("list") or (call.options.has("dry-run") and command != "push"):
            return
        verifies = is_on(call, "verify", default=True)
        if command == "commit":
            yield from ("pre-commit", "commit-msg") if verifies else ()
            yield from ("prepare-commit-msg", "post-commit", *["post-rewrite"] * call.options.has("amend"))
        if command == "push" and verifies:
            yield "pre-push"
        if command in ("checkout", "switch", "restore"):
            yield "post-checkout"
        if command in _WRITING_INDEX or command == "status":
            yield "post-index-change"
        if command in _SETTING_REFS or (
            command in ("branch", "tag") and call.operands and not call.options.has("list")
        ):
            yield "reference-transaction"

    def _read_other_repository(self) -> None:
        """One that an option leads to counts as read, since the line's directory does not show it."""
        call, repository = self._call, self._place.repository
        start = self._start.physical
        if repository and call.cwd != self._start and locate(call, start).top != repository.root:
            call.read(repository.git_directory() + "/HEAD")


def _asks(call: Call) -> bool:
    return call.options.has("patch", "interactive")


def _names_program(key: Value) -> bool:
    return not isinstance(key, str) or key.endswith(_NAMES_PROGRAM) or key.startswith("pager.")
