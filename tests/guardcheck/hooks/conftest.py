"""Here the project has a policy, and each hook is a process of its own."""

import pytest

from tests.support.hooks import HookedProject


@pytest.fixture
def project(tmp_path):
    return HookedProject(tmp_path)
