"""What every test stands on: an environment of its own, and deadlines that a busy machine can't reach."""

import os
import runpy
import tempfile
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from tests.referee.scratch import Scratch
from tests.support.environment import STARTUP, environment
from tests.support.real_programs import Trial

settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    runpy.run_path(str(STARTUP / "sitecustomize.py"))
    pytest_variables = {name: value for name, value in os.environ.items() if name.startswith("PYTEST_")}
    with mock.patch.dict(os.environ, environment(tmp_path_factory.mktemp("home")) | pytest_variables, clear=True):
        yield


@pytest.fixture(scope="session")
def trial():
    """Compares forecasts with real programs."""
    # Not under pytest's own folder, which another user can't enter.
    with tempfile.TemporaryDirectory(prefix="guard-check-") as folder:
        yield Trial(Scratch(folder))
