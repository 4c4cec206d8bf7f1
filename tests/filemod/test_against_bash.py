"""The lines in fixtures/lines, forecast and then run by real bash."""

from pathlib import Path

import pytest

from tests.support.real_programs import trial  # noqa: F401

LINES = Path(__file__).parents[2] / "fixtures/lines"


def lines(name):
    found = [line for line in (LINES / name).read_text().splitlines() if line and not line.startswith("#")]
    return [pytest.param(line, id=line) for line in found]


@pytest.mark.parametrize("line", lines("exact.txt"))
def test_the_forecast_is_exact(trial, line):  # noqa: F811
    trial.assert_exact(line.replace("⏎", "\n"))


@pytest.mark.parametrize("line", lines("sound.txt"))
def test_the_forecast_admits_doubt(trial, line):  # noqa: F811
    assert trial.assert_sound(line)
