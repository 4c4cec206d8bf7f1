"""Runs a test's own line with the real programs in the referee's sample tree, and compares the forecast."""

import shutil

import pytest

import commandmod
import filemod
from commandmod.programs import catalog
from tests.referee.judge import claims_of, judge, snapshot


class Trial:
    def __init__(self, scratch):
        self.scratch = scratch
        self._has_gnu_tools = scratch.has_gnu_tools()

    def forecast(self, line, setup=None):
        """Only the setup is run."""
        scratch = self.scratch
        scratch.lay_out(repository=False)
        if setup:
            self._skip_unless_installed(commandmod.parse(setup).invocations)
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
        return {commandmod.model.values.show(each.path).removeprefix(f"{self.scratch.project}/") for each in targets}

    def ruling(self, line, setup=None):
        """An opaque step excuses nothing here, so what is reported besides must account for every change."""
        scratch = self.scratch
        forecast = self.forecast(line, setup)
        self._skip_unless_installed(forecast.invocations)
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

    def _skip_unless_installed(self, invocations):
        if not self._has_gnu_tools:
            pytest.skip("needs bash 5.2 or later, and GNU's coreutils, sed, findutils and tar")
        for program in {each.bin for each in invocations if each.bin and each.reached and "/" not in each.argv[0]}:
            if not (catalog.is_builtin(program) or shutil.which(program, path=self.scratch.env["PATH"])):
                pytest.skip(f"{program} is not installed")
