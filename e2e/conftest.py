"""Fixtures for the end-to-end suite. Start it with `e2e/run`."""

import fcntl
import socket
import struct

import pytest

from e2e.agents import AGENTS, Claude, Codex, Copilot, Gemini, OpenCode, Pi

_GET_FLAGS, _SET_FLAGS = 0x8913, 0x8914
_UP = 0x1
_INTERFACE = struct.Struct("16sH22x")


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    """The agents must have nothing to reach but the mock model."""
    with socket.socket() as probe:
        for _, name in socket.if_nameindex():
            flags = _INTERFACE.unpack(fcntl.ioctl(probe, _GET_FLAGS, _INTERFACE.pack(name.encode(), 0)))[1]
            if flags & _UP and name != "lo":
                pytest.exit("this suite needs a network namespace of its own: start it with e2e/run", returncode=2)
        fcntl.ioctl(probe, _SET_FLAGS, _INTERFACE.pack(b"lo", _UP))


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
