"""Fixtures for the end-to-end suite. Start it with `e2e/run`."""

import pytest

from e2e import network
from e2e.agents import AGENTS, Claude, Codex, Copilot, Gemini, OpenCode, Pi


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    if not network.raise_loopback():
        pytest.exit("this suite needs a network namespace of its own: start it with e2e/run", returncode=2)


@pytest.fixture(params=AGENTS, ids=lambda agent: agent.name)
def agent(request, tmp_path):
    return request.param(tmp_path)


@pytest.fixture
def claude(tmp_path):
    return Claude(tmp_path)


@pytest.fixture
def codex(tmp_path):
    return Codex(tmp_path)


@pytest.fixture
def gemini(tmp_path):
    return Gemini(tmp_path)


@pytest.fixture
def copilot(tmp_path):
    return Copilot(tmp_path)


@pytest.fixture
def opencode(tmp_path):
    return OpenCode(tmp_path)


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)
