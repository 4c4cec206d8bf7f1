import pytest

from tests.support.hooks import HookedProject


@pytest.fixture
def project(tmp_path):
    return HookedProject(tmp_path)
