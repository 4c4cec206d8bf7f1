"""What the adapters share: a framework's tool call goes in, and a ruling comes out, whatever goes wrong."""

from __future__ import annotations

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from commandmod.model.tuples import NamedTuple
from guardcheck.frameworks import rulings
from guardcheck.guard import Guard, Path
from guardcheck.harnesses import tools
from guardcheck.hooks.failures import blocked_by_failure
from guardcheck.hooks.ruling import ASK_THE_USER, Ruling, rule_on
from guardcheck.messages.markers import marker
from guardcheck.remote.guard import RemoteGuard, RemoteSession, connection_of
from guardcheck.remote.reports import RemoteReport
from guardcheck.report import Report, clearance
from guardcheck.state import Session
from guardcheck.verdict import Verdict

if TYPE_CHECKING:
    from guardcheck.session import ShellSession

AnyGuard: TypeAlias = Guard | RemoteGuard
# How to judge a tool of your own: like the known tool of this name, as the shell line that this function makes
# of its arguments, or not at all.
Like: TypeAlias = str | Callable[[Mapping[str, Any]], str] | None

_NOT_VOUCHED = f"{marker('error')} This call is no longer approved, or could not be saved for undo. {ASK_THE_USER}"


class Call(NamedTuple):
    name: str
    arguments: Any
    id: str = ""
    conversation: str = ""
    messages: Sequence[Any] | None = None  # where citations are looked for
    cwd: str | None = None
    like: str = ""  # the known tool that the adapter has found it to be
    shell: ShellSession | RemoteSession | None = None  # in which it runs, if that stays open


class Gate:
    def __init__(
        self, framework: str, guard: AnyGuard | None, cwd: Path | None, own: Mapping[str, Like] | None
    ) -> None:
        """Raises `PolicyError` or `ValueError` now, so that a mistake shows before the agent starts."""
        self._framework, self.own = framework, dict(own or {})
        for name, like in self.own.items():
            if isinstance(like, str) and not tools.is_known(like):
                raise ValueError(f'{name} can\'t be judged like "{like}", which is no tool that guard-check knows')
        self.is_remote = isinstance(guard, RemoteGuard)
        self._cwd = None if cwd is None else os.fspath(cwd) if self.is_remote else os.path.abspath(cwd)
        self.guard = guard or Guard.load(self._cwd or ".")

    def judges(self, name: str) -> bool:
        """Whether a tool of this name may get an objection. If a remote guard can't say, it may."""
        if name in self.own:
            return self.own[name] is not None
        if isinstance(self.guard, Guard):
            return rulings.knows(self.guard, name)
        try:
            return tools.may_judge(name) or connection_of(self.guard).ask("knows", name=name) is not False
        except (OSError, ValueError):
            return True

    def notes(self, call: Call) -> Session:
        """Where an adapter keeps what must outlast its process. That is always on this machine."""
        return Session("/" if self.is_remote else self.guard.root, call.conversation, harness=self._framework)

    def preview(self, call: Call) -> Ruling:
        """Leaves no record, and uses up no decision."""
        return self._rule(call, final=False, can_ask=True)

    def decide(self, call: Call, *, can_ask: bool = True) -> Ruling:
        """For a call that runs next unless it is refused."""
        return self._rule(call, final=True, can_ask=can_ask)

    @contextmanager
    def unasked(self, call: Call) -> Iterator[str]:
        """Around a call whose approval step was skipped. Gives the reason if it must not run after all."""
        with ExitStack() as stack:
            yield self._vouch(call, stack)

    @asynccontextmanager
    async def unasked_async(self, call: Call) -> AsyncIterator[str]:
        stack = ExitStack()
        try:
            yield await asyncio.to_thread(self._vouch, call, stack)
        finally:
            await asyncio.to_thread(stack.close)

    def _vouch(self, call: Call, stack: ExitStack) -> str:
        """Earlier calls may have changed the tree since the preview."""
        try:
            report = self._report(call)
            _, approved, edits = clearance(report)
            saved = approved and (not edits or stack.enter_context(self.guard.saving(report)))
        except Exception as error:
            return blocked_by_failure(error)
        return "" if saved else _NOT_VOUCHED

    def _rule(self, call: Call, *, final: bool, can_ask: bool) -> Ruling:
        if not (call.like or self.judges(call.name)):
            return Ruling(Verdict.ALLOW)
        how: dict[str, Any] = {"final": final, "can_ask": can_ask, "framework": self._framework}
        how |= {"conversation": call.conversation, "tool": call.name, "call": call.id}
        try:
            report = self._report(call)
            if isinstance(self.guard, Guard):
                return rulings.ruling_on(self.guard, report, **how)
            if not isinstance(report, RemoteReport):
                return rule_on(report, can_ask=can_ask)
            verdict, text = connection_of(self.guard).ask("rule", report=report.handle, **how)
            return Ruling(Verdict(verdict), text, report)
        except Exception as error:
            return Ruling(Verdict.DENY, blocked_by_failure(error))

    def _report(self, call: Call) -> Report:
        like = call.like or self.own.get(call.name) or call.name
        name, arguments = (like, call.arguments) if isinstance(like, str) else ("sh", {"command": like(call.arguments)})
        pending = tools.pending(name, arguments)  # arguments that can't be read are an error, not a question
        if call.shell and isinstance(pending, tools.ShellCall):
            return call.shell.check(pending.line, call.cwd, messages=call.messages)
        return self.guard.check_tool(name, arguments, call.cwd or self._cwd, messages=call.messages)


def is_approved(ruling: Ruling) -> bool:
    """Whether the framework's own approval step may be skipped. Then run the call inside `Gate.unasked`."""
    return ruling.verdict is Verdict.ALLOW and ruling.report is not None and ruling.report.approved
