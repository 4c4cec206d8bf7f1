"""Forecasts for BSD's programs, against what the real ones were seen to do."""

import pytest

from commandmod.model.platform import Platform
from filemod.forecast import resolution
from tests.referee import recording
from tests.referee.judge import claims_of, judge
from tests.referee.trial import Referee


@pytest.fixture(scope="module")
def before(trial):
    trial.scratch.lay_out(repository=False)
    return recording.tree_of(trial.scratch)


@pytest.mark.parametrize("row", recording.rows(), ids=lambda row: row["line"])
def test_the_forecast_is_what_was_recorded(trial, before, row):
    scratch, project = trial.scratch, str(trial.scratch.project)
    forecast = resolution.forecast(row["line"], project, root=project, env=scratch.env, platform=Platform(tools="bsd"))
    claims = claims_of(forecast, [scratch.env["TMPDIR"]])
    ruling = judge(claims, forecast.unknowns, before, recording.replay(scratch, before, row["changes"]))
    assert ruling.grade == ("hedged" if row.get("hedged") else "exact"), ruling.reason
    assert row.get("hedged") or "tar" in row["line"] or ruling.texts == ruling.texts_known


@pytest.mark.parametrize(
    "line",
    [
        "bsdtar xf pack.tgz '*.txt'",
        "bsdtar xjf pack.tgz -k || touch failed",
        "bsdtar -cf new.tar -C sub a.txt -C deep e.txt && bsdtar xf new.tar -C hollow",
        "bsdtar cf new.tar ../outside a.txt && bsdtar xf new.tar -C hollow || touch failed",
        "echo a.txt > list; bsdtar -cf - -I list | bsdtar xf - -C hollow",
    ],
)
def test_the_forecast_is_what_bsdtar_does(trial, line):
    if not trial.scratch.has("bsdtar"):
        pytest.skip("needs bsdtar")
    assert Referee(trial.scratch).try_out(line)[:2] == ("exact", "")
