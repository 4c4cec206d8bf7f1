"""The small programs that set up an environment for another."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.running import manager, run_command, run_words, runner
from commandmod.programs.packages.rows import adds, removes
from commandmod.programs.wrappers.environment import split_assignments


def _direnv_exec(call: Call) -> Outcome:
    outcome = run_words(call, call.operands[1:])
    call.own_run.builds = False
    call.opaque("what the .envrc of direnv does is not modelled")
    return values.failing_with(outcome)


def _dotenv(call: Call) -> Outcome:
    """Two programs have this name. One takes the command after `run`, and has subcommands that show the file."""
    first = call.operands[0] if call.operands else ""
    if first in ("list", "get") or call.options.has("p"):
        call.read(call.options.value("file") or ".env")
    if first in ("set", "unset"):
        call.write(call.options.value("file") or ".env", None)
    if first in ("list", "get", "set", "unset", ""):
        return None
    return run_words(call, [word for word in call.operands[first == "run" :] if word != "--"])


def _cross_env(call: Call) -> Outcome:
    env, words = split_assignments(call.words)
    return call.run(words, env=env) if words else True


PROGRAMS = (
    manager(
        "bundle bundler",
        "",
        runner("exec exe ex e", "--gemfile=FILE, --keep-file-descriptors", run_command),
        adds("add", "-v --version=VERSION, -g --group=NAME"),
        removes("remove"),
        summary="`exec` runs the program that it is given. All else is opaque.",
    ),
    manager(
        "direnv",
        "",
        runner("exec", "", _direnv_exec),
        summary="`exec` runs the program that it is given. All else is opaque.",
    ),
    runner(
        "dotenv", "-e -f --file=FILE, -v=CODE, -p=NAME, -o --override", _dotenv, "Runs the program that it is given."
    ),
    Program(
        "cross-env", order="none", run=_cross_env, summary="Runs the program that it is given, with those variables."
    ),
)
