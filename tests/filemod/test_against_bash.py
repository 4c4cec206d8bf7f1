"""The lines in fixtures/lines, forecast and then run by real bash."""

import pytest

from tests.support.checkout import FIXTURES


def lines(name):
    found = [
        line
        for line in (FIXTURES / "lines" / name).read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("#")
    ]
    return [pytest.param(line, id=line) for line in found]


@pytest.mark.parametrize("line", lines("exact.txt"))
def test_the_forecast_is_exact(trial, line):
    trial.assert_exact(line.replace("⏎", "\n"))


@pytest.mark.parametrize("line", lines("sound.txt"))
def test_the_forecast_admits_doubt(trial, line):
    trial.assert_sound(line)
