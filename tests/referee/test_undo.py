"""A short run of `python -m tests.referee.undo`."""

import itertools
import tempfile

import pytest

from tests.referee.__main__ import distinct_lines
from tests.referee.scratch import Scratch
from tests.referee.undo import UndoReferee


@pytest.mark.parametrize("hidden", [False, True])
def test_generated_lines_are_undone(hidden):
    with tempfile.TemporaryDirectory(prefix="referee-") as folder:
        scratch = Scratch(folder)
        if not scratch.has_gnu_tools():
            pytest.skip("needs bash 5.2 and GNU tools")
        referee, lines = UndoReferee(scratch), itertools.islice(distinct_lines("line", 0), 30)
        outcomes = [(*referee.try_out(line.text, hidden=hidden), line.text) for line in lines]
    assert [each for each in outcomes if each[0] == "FAULT"] == []
    assert sum(each[0] == "undone" for each in outcomes) >= 15
