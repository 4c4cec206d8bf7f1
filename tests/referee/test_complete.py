"""No `complete` forecast misses a system call. For many more lines: `python -m tests.referee --trace --rule reach`."""

import itertools
from unittest import mock

import pytest

from filemod.forecast import resolution
from tests.referee.approval import ApprovalReferee
from tests.referee.judge import FAULTS
from tests.referee.lines import distinct_lines
from tests.referee.tracing import can_trace
from tests.referee.trial import Referee


@pytest.fixture(scope="module")
def referee(trial):
    if not (trial.scratch.has_gnu_tools() and can_trace(trial.scratch)):
        pytest.skip("needs strace, bash 5.2 or later, and GNU's tools")
    return Referee(trial.scratch, traced=True)


def test_a_complete_forecast_names_all_that_its_line_does(referee):
    rulings = {line.text: referee.try_out(line.text) for line in itertools.islice(distinct_lines("reach", 0), 60)}
    assert {line: ruling.reason for line, ruling in rulings.items() if ruling.grade in FAULTS} == {}
    assert sum(ruling.grade == "exact" for ruling in rulings.values()) > 15


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("uname", "starts uname"),
        ("read -r x < b.txt", "reads project/b.txt"),
        ("perl -e 'open F, q(>gone); unlink q(gone)'", "writes project/gone"),
        ("perl -e 'socket(S, 2, 1, 0)'", "opens a socket"),
    ],
)
def test_the_referee_sees_what_a_forecast_leaves_out(referee, line, fault):
    forecast = resolution.forecast
    with mock.patch.object(resolution, "forecast", lambda _, *place, **more: forecast("perl -v", *place, **more)):
        assert referee.try_out(line)[:2] == ("missed", f"it is complete, but it {fault}")


def test_a_line_that_is_approved_as_reads_only_reads(referee):
    approving = ApprovalReferee(referee.scratch)
    rulings = {line.text: approving.try_out(line.text) for line in itertools.islice(distinct_lines("reach", 1), 80)}
    assert {line: ruling.reason for line, ruling in rulings.items() if ruling.grade in FAULTS} == {}
    assert sum(ruling.grade == "exact" for ruling in rulings.values()) > 10


@pytest.mark.parametrize(("line", "fault"), [("touch new", "writes"), ("cat ~/notes.txt", "reads")])
def test_the_referee_sees_an_approval_that_is_too_bold(referee, line, fault):
    with mock.patch("guardcheck.report.Report.approved", new=True):
        assert ApprovalReferee(referee.scratch).try_out(line).reason.startswith(f"it is approved, but it {fault} ")
