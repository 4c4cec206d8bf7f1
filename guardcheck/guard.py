"""The front door: load a policy, and check lines against it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from commandmod.model.platform import SHELLS, TOOLS, Platform, Shell, Tools
from commandmod.model.tuples import NamedTuple
from guardcheck.policy.errors import PolicyError
from guardcheck.rulebook.discovery import Choice, PolicySet, discover
from guardcheck.verdict import LEVELS, Level

if TYPE_CHECKING:  # a hook event that judges nothing loads a guard too, and must not pay for these
    from commandmod.programs.declaration import Program
    from commandmod.walk.kept_shell import KeptShell
    from filemod.model import Forecast
    from guardcheck.judge import Judge, PythonRule
    from guardcheck.remote.guard import RemoteGuard
    from guardcheck.report import Report
    from guardcheck.rulebook.book import Rulebook
    from guardcheck.session import ShellSession
    from guardcheck.state.conversation import Source

Path: TypeAlias = str | os.PathLike[str]


class _Extras(NamedTuple):
    rules: tuple[PythonRule, ...]
    programs: tuple[Program, ...]
    cross_check: bool
    platform: Platform
    approve: Level | None


class Guard:
    """Checks lines against the policies of a project. It never changes, so threads may share it.

    Each check reads the policy files anew, so it sees an edit at once, and raises `PolicyError` if one is broken.
    """

    __slots__ = ("_choice", "_cwd", "_env", "_extras", "_found")

    def __init__(self, choice: Choice, cwd: str, env: Mapping[str, str], extras: _Extras) -> None:
        """Use `Guard.load`."""
        self._choice, self._cwd, self._env, self._extras = choice, cwd, env, extras
        self._found = self._discover(cwd)

    @classmethod
    def load(
        cls,
        cwd: Path = ".",
        policy: Path | None = None,
        *,
        policy_text: str | None = None,
        policy_ref: str | None = None,
        root: Path | None = None,
        rules: Iterable[PythonRule] = (),
        programs: Iterable[Program] = (),
        env: Mapping[str, str] | None = None,
        cross_check: bool = False,
        shell: Shell = "bash",
        tools: Tools | None = None,
        approve: Level | None = None,
    ) -> Guard:
        """Find and read the policies. Raises `PolicyError` if one can't be used.

        `policy` is a file to use in place of the project's, `policy_text` what such a file would hold, and
        `policy_ref` a commit to read them from.
        `root` is a project whose policies apply wherever a line runs. `rules` are functions from a forecast to
        findings, and `programs` declare programs of your own. `env` stands in for the process's environment.
        `shell` reads the lines, and `tools` says whose `cp` and `sed` they find: by default, those that PATH leads to.
        `approve` is the level up to which a report is `approved`, in place of that in the user's own policy.
        """
        if shell not in SHELLS:
            raise ValueError(f"shell must be 'bash' or 'zsh', not {shell!r}")
        if tools not in (*TOOLS, None):
            raise ValueError(f"tools must be 'gnu' or 'bsd', not {tools!r}")
        if approve not in (*LEVELS, None):
            raise ValueError(f"approve must be 'reads', 'edits' or 'builds', not {approve!r}")
        if policy_text is not None and (policy is not None or not isinstance(policy_text, str)):
            raise TypeError("policy_text must be a str, and takes the place of policy")
        extras = _Extras(tuple(rules), tuple(programs), cross_check, Platform((shell,), tools), approve)
        for program in extras.programs:
            program.validate()
        file = None if policy is None else _with_physical_folder(policy)
        choice = Choice(
            os.path.realpath(cwd if root is None else root), root is not None, file, policy_ref, policy_text
        )
        return cls(choice, os.path.abspath(cwd), os.environ if env is None else dict(env), extras)

    @staticmethod
    def remote(argv: Sequence[str], *, timeout: float = 30, **options: Any) -> RemoteGuard:
        """The same methods, answered by the `guard-check` that `argv` starts, as in a container or through ssh.

        `options` are those of `load`, but for Python's rules and programs. A check that gets no answer within
        `timeout` seconds is a refusal.
        """
        from guardcheck.remote.connection import Connection
        from guardcheck.remote.guard import RemoteGuard

        if isinstance(argv, str) or not argv:
            raise TypeError('argv must be a list of words, such as ["docker", "exec", "-i", "box", "guard-check"]')
        if {"rules", "programs"} & set(options):
            raise TypeError("rules and programs in Python can't be sent. Write them in a policy, as policy_text")
        return RemoteGuard(Connection([os.fspath(word) for word in argv], options, timeout))

    @property
    def root(self) -> str:
        """The project's root."""
        return self._found.root

    def check(
        self,
        line: str,
        cwd: Path | None = None,
        *,
        transcript: Source = None,
        messages: Iterable[str | Mapping[str, Any]] | None = None,
        seconds: float | None = None,
    ) -> Report:
        """Judge a line, as if it ran in `cwd`. Citations are looked for in the `transcript` or the `messages`."""
        return self._check(line, cwd, None, transcript=transcript, messages=messages, seconds=seconds)

    def session(self, cwd: Path | None = None) -> ShellSession:
        """For a shell that starts in `cwd` and stays open, so that each line finds what earlier ones left."""
        from guardcheck.session import ShellSession

        return ShellSession(self._check, os.path.join(self._cwd, cwd or ""))

    def check_tool(
        self,
        name: str,
        arguments: Mapping[str, object] | str | None,
        cwd: Path | None = None,
        *,
        transcript: Source = None,
        messages: Iterable[str | Mapping[str, Any]] | None = None,
    ) -> Report:
        """Judge an agent's call of a shell or file tool. A tool of any other kind gets no objection."""
        from attrs import evolve

        from guardcheck.harnesses.tools import ShellCall, ToolError, is_known, pending
        from guardcheck.report import Report

        try:
            call = pending(name, arguments, self._found.tools)
        except ToolError as error:
            return self._unreadable_call(name, error)
        if call is None:
            return Report(name)
        if isinstance(call, ShellCall):
            directory = os.path.join(cwd or "", call.directory)
            report = self.check(call.line, directory, transcript=transcript, messages=messages)
        else:

            def forecast(directory: str, judge: Judge) -> Forecast:
                book = judge.book
                found = call.forecast(directory, root=book.found.root, env=self._env, withhold=book.withholds)
                return _doubting_absent(directory, found, call.summary)

            report = self._report(call.summary, cwd, forecast, _source(transcript, messages))
        # What an MCP tool or one of `[tools]` does is a guess or a policy's word: enough to refuse, but not to approve.
        return report if is_known(name) else evolve(report, clearance=None)

    @contextmanager
    def saving(self, report: Report) -> Iterator[bool]:
        """Run the checked call inside this, and `undo` can reverse it. Gives whether all that it names was saved.

        Raises `OSError` before the block if the state folder can't be used.
        """
        from guardcheck.undo.around import saved

        with saved(report, self._found) as whole:
            yield whole

    def undo(self, number: int | None = None, *, paths: Iterable[Path] = (), force: bool = False) -> dict[str, Any]:
        """Reverse the latest call that changed something, or that one. Gives what `guard-check undo --json` prints.

        Raises `LookupError` if there is nothing to undo.
        """
        from guardcheck.undo.limits import limits_of
        from guardcheck.undo.summaries import outcome
        from guardcheck.undo.undoing import Undoer, locations_of

        undoer = Undoer(self.root, limits_of(self._found), self._found.home)
        return outcome(*undoer.undo(number, locations_of(paths, self._cwd), force=force))

    def _check(self, line: str, cwd: Path | None, kept: KeptShell | None, **options: Any) -> Report:
        if not isinstance(line, str):
            raise TypeError(f"the line must be a str, not {type(line).__name__}")
        reading: dict[str, Any] = {
            "cross_check": self._extras.cross_check,
            "seconds": options.get("seconds"),
            "kept": kept,
        }

        def forecast(directory: str, judge: Judge) -> Forecast:
            return _doubting_absent(directory, judge.forecast(line, directory, **reading), line)

        def disturbed(directory: str, judge: Judge, seconds: float) -> Forecast:
            return judge.forecast(line, directory, seconds=seconds, kept=kept and kept.again(), disturbed=True)

        return self._report(line, cwd, forecast, _source(options.get("transcript"), options.get("messages")), disturbed)

    def _discover(self, directory: str) -> PolicySet:
        known = self._choice.directory  # physical, and far cheaper to compare than to work out again
        try:
            same = directory == known or os.path.samefile(directory, known)
        except OSError:
            same = False
        return discover(self._choice, known if same else os.path.realpath(directory), self._env)

    def _report(
        self,
        line: str,
        cwd: Path | None,
        forecast: Callable[[str, Judge], Forecast],
        transcript: Source,
        disturbed: Callable[[str, Judge, float], Forecast] | None = None,
    ) -> Report:
        from commandmod.model.faults import failure
        from guardcheck.judge import Judge, unknown_findings
        from guardcheck.report import Report
        from guardcheck.rulebook.book import Rulebook

        policies = self._found.policies
        try:
            directory = os.path.join(self._cwd, cwd) if cwd else self._cwd
            found = self._discover(directory)
            judge, policies = (
                Judge(
                    Rulebook(found, self._env),
                    self._extras.rules,
                    self._extras.programs,
                    platform=self._extras.platform,
                    approve=self._extras.approve,
                ),
                found.policies,
            )
            again = (lambda seconds: disturbed(directory, judge, seconds)) if disturbed else None
            return judge.report(line, forecast(directory, judge), transcript, again)
        except PolicyError:
            raise
        except Exception as error:
            return Report(line, unknown_findings([failure(error, line)], policies))

    def _unreadable_call(self, name: str, error: Exception) -> Report:
        from commandmod.model.event import Unknown, UnknownKind
        from guardcheck.judge import unknown_findings
        from guardcheck.report import Report

        unknown = Unknown(UnknownKind.PROGRAM, str(error), (0, len(name)))
        return Report(name, unknown_findings([unknown], self._found.policies))


# These serve the hooks and the command line. They are not methods, so that `Guard` has only what is public.


def in_force(guard: Guard) -> PolicySet:
    """The policies as they were when the guard was loaded."""
    return guard._found


def rulebook_of(guard: Guard) -> Rulebook:
    from guardcheck.rulebook.book import Rulebook

    return Rulebook(guard._found, guard._env)


def judge_of(guard: Guard) -> Judge:
    from guardcheck.judge import Judge

    return Judge(rulebook_of(guard), guard._extras.rules, guard._extras.programs, platform=guard._extras.platform)


def seen_from(guard: Guard, cwd: Path) -> Guard:
    """The same guard in another directory, where other policies may apply."""
    return type(guard)(guard._choice, os.path.join(guard._cwd, cwd), guard._env, guard._extras)


def on_platform(guard: Guard, platform: Platform) -> Guard:
    """The same guard for a harness's shell. What was chosen when it was loaded stays."""
    chosen = guard._extras.platform
    platform = platform._replace(tools=chosen.tools or platform.tools)
    return _with_extras(guard, guard._extras._replace(platform=chosen if "zsh" in chosen.shells else platform))


def approving(guard: Guard, level: Level) -> Guard:
    """The same guard with the level of a hook's entry."""
    return _with_extras(guard, guard._extras._replace(approve=level))


def may_approve(guard: Guard) -> bool:
    """False if no call can be approved, which is far cheaper to tell than what a call needs."""
    policies = (policy for policy in guard._found.policies if guard._found.is_users(policy))
    own = (policy.approve or any(rule.approves for rule in policy.rules) for policy in policies)
    return bool(guard._extras.approve) or any(own)


def _with_extras(guard: Guard, extras: _Extras) -> Guard:
    other = Guard.__new__(type(guard))
    other._choice, other._cwd, other._env, other._found = guard._choice, guard._cwd, guard._env, guard._found
    other._extras = extras
    return other


def judge_forecast(guard: Guard, forecast: Forecast) -> Report:
    return guard._report("", forecast.cwd, lambda *_: forecast, None)


def _doubting_absent(directory: str, forecast: Forecast, line: str) -> Forecast:
    """Such a call most often runs in a container, among files that we can't see."""
    if os.path.isdir(directory):
        return forecast
    from attrs import evolve

    from commandmod.model.event import Unknown, UnknownKind

    reason = f"there is no directory {os.path.normpath(directory)} on this machine"
    return evolve(forecast, unknowns=(*forecast.unknowns, Unknown(UnknownKind.DIRECTORY, reason, (0, len(line)))))


def _with_physical_folder(path: Path) -> str:
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def _source(transcript: Source, messages: Iterable[str | Mapping[str, Any]] | None) -> Source:
    if transcript is not None and messages is not None:
        raise TypeError("give a transcript or messages, not both")
    if messages is None:
        return transcript
    return [messages] if isinstance(messages, str) else list(messages)
