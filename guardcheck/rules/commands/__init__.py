"""`[[command]]`: rules on the programs that a line runs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.rules.judgement import Part


def parts(forecast: Forecast) -> Iterator[Part]:
    if forecast.invocations:
        from guardcheck.rules.commands.invocations import judge_commands

        yield judge_commands
