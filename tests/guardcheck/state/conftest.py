"""The least project that can have a state folder."""

import pytest

from tests.support.records import bare_project


@pytest.fixture
def root(tmp_path):
    return bare_project(tmp_path / "project")
