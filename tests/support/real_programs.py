"""Runs a test's own line with the real programs in the referee's sample tree, and compares the forecast."""

import shutil
import tempfile

import pytest

import commandmod
import filemod
from tests.referee.judge import claims_of, judge, snapshot
from tests.referee.scratch import Scratch


class Trial:
    def __init__(self, scratch):
        self.scratch = scratch

    def forecast(self, line, setup=None):
        """Only the setup is run."""
        scratch = self.scratch
        scratch.lay_out(repository=False)
        if setup:
            scratch.hand_over()
            assert scratch.run(setup, scratch.project) == 0, scratch.output
        forecast = filemod.resolve(commandmod.parse(line), scratch.project, root=scratch.project, env=scratch.env)
        assert not [each.reason for each in forecast.unknowns if each.kind == "internal"]
        return forecast

    def changes(self, line, setup=None):
        return {f"{change.kind} {change.path}" for change in self.forecast(line, setup).changes}

    def reads(self, line, setup=None):
        """The files that it reads, with those in directories listed."""
        found, start = set(), f"{self.scratch.project}/"
        for read in self.forecast(line, setup).reads:
            found.update(read.files(None) if read.recursive and read.files else [read.location])
        return {location.removeprefix(start) for location in found}

    def unknown_targets(self, line, setup=None):
        targets = (each.target for each in self.forecast(line, setup).unknowns if each.target)
        return {commandmod.values.show(each.path).removeprefix(f"{self.scratch.project}/") for each in targets}

    def ruling(self, line, setup=None):
        """An opaque step excuses nothing here, so what is reported besides must account for every change."""
        scratch = self.scratch
        forecast = self.forecast(line, setup)
        for program in {
            each.bin for each in forecast.invocations if each.bin and each.reached and "/" not in each.argv[0]
        }:
            if not (shutil.which(program, path=scratch.env["PATH"]) or commandmod.programs.catalog.is_builtin(program)):
                pytest.skip(f"{program} is not installed")
        before, claims = snapshot(scratch.top), claims_of(forecast)
        scratch.hand_over()
        assert scratch.run(line, scratch.project) is not None
        unknowns = [each for each in forecast.unknowns if each.kind != "opaque"]
        return judge(claims, unknowns, before, snapshot(scratch.top))

    def assert_exact(self, line, setup=None, *, unknown_texts=0):
        ruling = self.ruling(line, setup)
        assert ruling.grade == "exact", f"{ruling.reason}\n{self.scratch.output}"
        assert ruling.texts - ruling.texts_known == unknown_texts

    def assert_sound(self, line, setup=None):
        ruling = self.ruling(line, setup)
        assert ruling.grade in ("exact", "hedged"), f"{ruling.reason}\n{self.scratch.output}"
        return ruling


@pytest.fixture(scope="module")
def trial():
    # Not under pytest's own folder, which another user can't enter.
    with tempfile.TemporaryDirectory(prefix="guard-check-") as folder:
        yield Trial(Scratch(folder))
