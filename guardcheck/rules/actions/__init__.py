"""`[[action]]`: rules on what a line does to anything but local files."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filemod.model import Forecast
    from guardcheck.rules.judgement import Part


def parts(forecast: Forecast) -> Iterator[Part]:
    if forecast.actions:
        from guardcheck.rules.actions.judging import judge_actions

        yield judge_actions
