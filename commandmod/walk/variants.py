"""Chooses between GNU's program and BSD's, where they are declared apart."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.platform import TOOLS, Tools
from commandmod.model.values import Value
from commandmod.programs.declaration import Program
from commandmod.programs.makers import is_meant_for_gnu
from commandmod.shell.frame import Frame
from commandmod.shell.state import State


def in_force(program: Program, name: str, words: Sequence[Value], frame: Frame, state: State) -> tuple[Tools, ...]:
    """Whose program a command stands for. Both, if that can't be told."""
    if program.bsd is None or name not in program.bsd.name.split():  # `gsed` is GNU's wherever it is
        return ("gnu",)
    makers = _installed(name, posixpath.dirname(values.suffix(words[0])), frame, state)
    # An alias, a function or a start-up file that we don't see may lead to GNU's, and BSD's gains options in time.
    return TOOLS if makers == ("bsd",) and is_meant_for_gnu(program, program.bsd, words[1:]) else makers


def _installed(name: str, folder: str, frame: Frame, state: State) -> tuple[Tools, ...]:
    if name.startswith("bsd"):
        return ("bsd",)
    folders = [folder] if folder else _set_by_the_line(state)
    if frame.tools == "bsd" and any(posixpath.basename(each) == "gnubin" for each in folders):
        return ("gnu",) if folder else TOOLS  # Homebrew has such a folder for each of its GNU packages
    return (frame.tools,) if frame.tools else state.world.makers(name, folders)


def _set_by_the_line(state: State) -> list[str]:
    """The folders that it has put at the front of PATH."""
    variable = state.scope.variables.get("PATH")
    path = variable.held if variable else None
    if isinstance(path, str):
        return path.split(":")
    return path.prefix.split(":")[:-1] if isinstance(path, values.Partial) else []
