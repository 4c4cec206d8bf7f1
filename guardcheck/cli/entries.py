"""The shell commands that a harness runs for us: writing them, and telling which kind one is."""

from __future__ import annotations

import json
import os
import shlex
import sys

from commandmod.model.tuples import NamedTuple
from guardcheck.cli.hook import RESIDENT
from guardcheck.harnesses.base import Harness, Json
from guardcheck.harnesses.event import HookError
from guardcheck.harnesses.settings import CLIENT, LIGHT_CLIENT, NEVER_BLOCK, PERL, PERL_SETTING, own_words
from guardcheck.hooks.options import PLUGIN, PROJECT, SHARED, Options, read_options
from guardcheck.messages.text import printable

_MISSING = (
    "guard-check is not on the PATH, so this agent is NOT guarded. "
    "To get it, clone its repository and run: pipx install ./guard-check"
)
_GONE = (
    "guard-check was installed for {root}, which is gone. If it was moved, it is NOT guarded. "
    "Running guard-check install {harness}, there or in any other project, ends this notice."
)
_PACKAGES = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class Entry(NamedTuple):
    options: Options
    resident: bool = True
    program: tuple[str, ...] = ()  # the words before `hook`, in an entry that was read

    @classmethod
    def read(cls, command: str) -> Entry | None:
        """None unless the command does nothing but run our hook."""
        if (words := own_words(command)) is None:
            return None
        program, given = words
        try:
            options = read_options([word for word in given if word != RESIDENT])
        except HookError:
            options = Options()
        return cls(options, program[-1].endswith(CLIENT) or RESIDENT in given, tuple(program))

    @property
    def absolute(self) -> bool:
        """Whether it names the program by a path of one machine."""
        return any(map(os.path.isabs, self.program))

    @property
    def missing(self) -> str | None:
        """A file of the installation that it names, and that is gone."""
        return next((word for word in self.program if os.path.isabs(word) and not os.path.exists(word)), None)

    @property
    def is_orphan(self) -> bool:
        """Whether it is in the user's settings for a project that is gone."""
        return self.options.scope == PROJECT and not os.path.isdir(self.options.root or "/")

    def for_events(self, harness: type[Harness]) -> dict[str, Json]:
        return harness.entries(lambda event: self._command(harness({"hook_event_name": event})))

    def _command(self, caller: Harness) -> str:
        """Only `&&`, `||` and `;` join its parts, which any login shell reads alike."""
        is_of_tool = caller.event_name in caller.gates or caller.kind == "after_tool"
        ending = NEVER_BLOCK if self.resident and not is_of_tool else ""
        if self.options.scope in (SHARED, PLUGIN):
            # A teammate who lacks the program is told so, and can still work.
            notice = f"echo {_line(_MISSING)} >&2 && " if caller.event_name in caller.gates else ""
            missing = f"! command -v guard-check >/dev/null && {notice}{_excuse(caller, _MISSING)}"
            words = ["hook", *([RESIDENT] if self.resident else []), *self.options.words()]
            return f"{missing} && exit 0; PYTHONPATH= guard-check {_line(*words)}{ending}"
        command = f"{_line(*self._program(), 'hook', *self.options.words())}{ending}"
        if self.options.scope == PROJECT and self.options.root:
            # The program may have been removed with its project, and must not block the user's other projects then.
            gone = _GONE.format(root=printable(self.options.root), harness=caller.name)
            return f"! test -d {_line(self.options.root)} && {_excuse(caller, gone)} && exit 0; {command}"
        return command

    def _program(self) -> list[str]:
        """`-E` and `-P` keep a project's modules from standing in for ours. `-S` spares the client its start-up."""
        needs_path = _PACKAGES in map(os.path.abspath, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
        python = [sys.executable, "-P"] if needs_path else [sys.executable, "-E", "-P"]
        if not self.resident:
            return [*python, "-m", "guardcheck"]
        light = [PERL_SETTING, *PERL, os.path.join(_PACKAGES, LIGHT_CLIENT)] if os.access(PERL[0], os.X_OK) else []
        return [*light, *python, "-S", "-Xutf8", os.path.join(_PACKAGES, CLIENT)]


def _excuse(caller: Harness, warning: str) -> str:
    """A command that answers in the guard's place. It lets the call run, and warns when a session starts."""
    answer = caller.warning(warning) if caller.kind == "start" else caller.no_objection()
    return f"printf %s {_line(json.dumps(answer or {}))}"


def _line(*words: str) -> str:
    """Harnesses fill in `$NAME` before the shell sees any quote, so a `$` is kept apart from what follows it."""
    return shlex.join(words).replace("$", "$''")
