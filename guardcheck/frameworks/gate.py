"""What the adapters share: a framework's tool call goes in, and a ruling comes out, whatever goes wrong."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from commandmod.model.tuples import NamedTuple
from guardcheck.guard import Guard, Path
from guardcheck.harnesses import tools
from guardcheck.hooks.failures import blocked_by_failure
from guardcheck.hooks.ruling import Ruling, rule_on, rule_on_record, with_diff
from guardcheck.state import Session
from guardcheck.verdict import Verdict

# How to judge a tool of your own: like the known tool of this name, as the shell line that this function makes
# of its arguments, or not at all.
Like: TypeAlias = str | Callable[[Mapping[str, Any]], str] | None


class Call(NamedTuple):
    name: str
    arguments: Any
    id: str = ""
    conversation: str = ""
    messages: Iterable[Any] | None = None  # where citations are looked for
    cwd: str | None = None


class Gate:
    def __init__(self, framework: str, guard: Guard | None, cwd: Path | None, own: Mapping[str, Like] | None) -> None:
        """Raises `PolicyError` or `ValueError` now, so that a mistake shows before the agent starts."""
        self._framework, self._own = framework, dict(own or {})
        for name, like in self._own.items():
            if isinstance(like, str) and not tools.is_known(like):
                raise ValueError(f'{name} can\'t be judged like "{like}", which is no tool that guard-check knows')
        self._cwd = None if cwd is None else os.path.abspath(cwd)
        self._guard = guard or Guard.load(self._cwd or ".")

    def judges(self, name: str) -> bool:
        return self._own[name] is not None if name in self._own else tools.is_known(name)

    def session(self, call: Call) -> Session:
        return Session(self._guard.root, call.conversation, harness=self._framework)

    def preview(self, call: Call) -> Ruling:
        """Leaves no record, and uses up no decision."""
        return self._rule(call, final=False, can_ask=True)

    def decide(self, call: Call, *, can_ask: bool = True) -> Ruling:
        """For a call that runs next unless it is refused."""
        return self._rule(call, final=True, can_ask=can_ask)

    def _rule(self, call: Call, *, final: bool, can_ask: bool) -> Ruling:
        if not self.judges(call.name):
            return Ruling(Verdict.ALLOW)
        try:
            name, arguments = self._as_known(call)
            tools.pending(name, arguments)  # arguments that can't be read are an error, not a question for the user
            cwd = call.cwd or self._cwd
            report = self._guard.check_tool(name, arguments, cwd, messages=call.messages)
            if not final:
                return with_diff(rule_on(report, can_ask=can_ask), self._guard)
            where, session = report.forecast.cwd if report.forecast else cwd or "", self.session(call)
            ruling = rule_on_record(report, session, tool=call.name, cwd=where, can_ask=can_ask, call=call.id)
            return with_diff(ruling, self._guard)
        except Exception as error:
            return Ruling(Verdict.DENY, blocked_by_failure(error))

    def _as_known(self, call: Call) -> tuple[str, Any]:
        like = self._own.get(call.name) or call.name
        return (like, call.arguments) if isinstance(like, str) else ("bash", {"command": like(call.arguments)})
