"""The shell that reads a line, and whose tools the line finds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal, TypeAlias

from commandmod.model.tuples import NamedTuple

Shell: TypeAlias = Literal["bash", "zsh"]
Tools: TypeAlias = Literal["gnu", "bsd"]
SHELLS: tuple[Shell, ...] = ("bash", "zsh")
TOOLS: tuple[Tools, ...] = ("gnu", "bsd")


class Platform(NamedTuple):
    shells: tuple[Shell, ...] = ("bash",)  # one of these reads the line
    tools: Tools | None = None  # None: whichever PATH leads to, program by program
    zsh_options: Mapping[str, bool | None] = {}  # that the line starts with, as `Scope.options` holds them


DEFAULT = Platform()
