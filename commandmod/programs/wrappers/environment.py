"""env, and the `NAME=value` words that other wrappers take too."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow


def split_assignments(words: Sequence[Value]) -> tuple[dict[str, Value | None], Sequence[Value]]:
    """The variables that the first words set, and the command after them."""
    found: dict[str, Value | None] = {}
    for index, word in enumerate(words):
        name, equals, _ = values.prefix(word).partition("=")
        if not equals:
            return found, words[index:]
        found[name] = values.drop_prefix(word, len(name) + 1)
    return found, ()


def _env(call: Call) -> Outcome:
    options = call.options
    if (text := options.value("split-string")) is not None:
        if not isinstance(text, str) or any(character in text for character in "\\$#"):
            return call.unknown_program("the command in env's -S is not known")
        import shlex

        try:
            return follow(call, call.program, [*shlex.split(text), *call.operands])
        except ValueError:
            return False
    cleared = call.operands[:1] == ["-"]
    assigned, command = split_assignments(call.operands[cleared:])
    if not command:
        return True
    if (folder := options.value("chdir")) is not None and call.enter(folder) is False:
        return False
    if options.undeclared:
        call.unknown_program("an option of env is not known, so neither is what it runs")
    removed = dict.fromkeys(map(values.show, options.values("unset")))
    return call.run(command, env={**removed, **assigned}, clear_env=cleared or options.has("ignore-environment"))


PROGRAMS = (
    Program(
        "env",
        "-i --ignore-environment, -0 --null, -u --unset=NAME, -C --chdir=DIRECTORY, -S --split-string=WORDS,"
        "-v --debug, -P=PATH, -a --argv0=NAME, --block-signal[=SIGNAL], --default-signal[=SIGNAL],"
        "--ignore-signal[=SIGNAL], --list-signal-handling",
        "COMMAND",
        order="first",
        run=_env,
        summary="Runs a command, with its variables and directory.",
    ),
)
