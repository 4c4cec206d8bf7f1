"""Resident mode gives the same answers as a process of its own, whatever becomes of the server."""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import guardcheck
from tests.support.hooks import FORBIDDEN, HARMLESS, HARNESSES, QUESTIONABLE, HookedProject, decision

PACKAGES = Path(guardcheck.__file__).parent.parent


class Resident(HookedProject):
    def __init__(self, folder, runtime):
        super().__init__(folder)
        self.folder = Path(runtime, f"guard-check-{os.geteuid()}")
        self.env["XDG_RUNTIME_DIR"] = runtime
        self.client = PACKAGES / "guardcheck/resident/client.py"

    def ask(self, payload, **variables):
        """The reply, and whether it came from the server. A client that checks by itself imports the runner."""
        text = payload if isinstance(payload, str) else json.dumps(payload)
        done = self.run(sys.executable, "-P", "-S", "-X", "importtime", self.client, "hook", stdin=text, **variables)
        errors = "".join(line for line in done.stderr.splitlines(keepends=True) if not line.startswith("import time"))
        return (done.returncode, done.stdout, errors), "guardcheck.hooks.runner" not in done.stderr

    def verdict(self, line=FORBIDDEN, **variables):
        (_, output, _), served = self.ask(self.shell_payload("claude", line), **variables)
        return decision(json.loads(output))[0] if output else "allow", served

    def start(self):
        """Returns the server's process id."""
        wait_until(lambda: self.verdict(HARMLESS)[1])
        return self.server()

    def server(self):
        """The id of the process that holds the lock, if one does."""
        for path in self.folder.glob("*.pid"):
            with path.open() as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                except BlockingIOError:
                    return int(lock.read() or 0) or None
        return None


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def resident(tmp_path):
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as runtime:  # a socket's path is short
        project = Resident(tmp_path, runtime)
        yield project
        if server := project.server():
            with suppress(ProcessLookupError):
                os.killpg(server, signal.SIGKILL)


def test_the_answers_are_the_same_both_ways_also_32_at_once(resident):
    resident.start()
    lines = (FORBIDDEN, QUESTIONABLE, HARMLESS)
    payloads = [*(json.dumps(resident.shell_payload(each, line)) for each in HARNESSES for line in lines), "no JSON"]
    no_log = {"XDG_STATE_HOME": "/dev/null"}  # or each refusal would have its own number
    alone = [resident.cli("hook", stdin=payload, **no_log) for payload in payloads]
    with ThreadPoolExecutor(32) as pool:
        replies = list(pool.map(lambda payload: resident.ask(payload, **no_log), payloads * 2))
    assert [reply for reply, _ in replies] == [(done.returncode, done.stdout, done.stderr) for done in alone] * 2
    assert any(served for _, served in replies)


def test_each_call_sees_the_policy_the_tree_and_its_environment_as_they_are(resident):
    resident.start()
    assert resident.verdict("echo x > migrations/002.sql")[0] == "allow"
    resident.write({"migrations/002.sql": ""})
    assert resident.verdict("echo x > migrations/002.sql")[0] == "deny"
    assert resident.verdict("rm ~/002.sql", HOME=str(resident.root / "migrations"))[0] == "deny"
    assert resident.verdict("rm ~/002.sql")[0] == "allow"
    resident.write({".guard-check.toml": "version = 1\n"})
    assert resident.verdict()[0] == "allow"


def test_the_client_checks_by_itself_if_the_server_is_missing_stopped_or_killed(resident):
    assert resident.verdict() == ("deny", False)
    server = resident.start()
    os.killpg(server, signal.SIGSTOP)
    assert resident.verdict() == ("deny", False)
    os.killpg(server, signal.SIGKILL)
    wait_until(lambda: resident.server() is None)
    assert resident.verdict() == ("deny", False)
    assert resident.start() != server


@pytest.mark.parametrize("fault", ["open", "link", "foreign"])
def test_a_folder_that_is_not_private_is_not_used(resident, fault):
    if fault == "foreign" and os.geteuid():
        pytest.skip("only root can give a folder away")
    folder = resident.home / "elsewhere" if fault == "link" else resident.folder
    folder.mkdir(mode=0o700)
    if fault == "link":
        resident.folder.symlink_to(folder)
    elif fault == "open":
        folder.chmod(0o755)
    else:
        os.chown(folder, 12345, -1)
    assert resident.verdict() == ("deny", False)
    resident.cli("install", "claude", "--resident")
    assert "not a private folder" in resident.cli("doctor", "claude").stdout
    assert not any(folder.iterdir())


def test_an_upgrade_ends_the_server(resident, tmp_path):
    for package in ("commandmod", "filemod", "grounding", "guardcheck"):
        shutil.copytree(PACKAGES / package, tmp_path / "copy" / package)
    resident.client = tmp_path / "copy/guardcheck/resident/client.py"
    resident.env["PYTHONPATH"] += f":{tmp_path}/copy"
    old = resident.start()
    markers = tmp_path / "copy/guardcheck/messages/markers.py"
    markers.write_text(markers.read_text().replace("[guard-check: ", "[upgraded: "))
    assert "[upgraded: deny" in resident.ask(resident.shell_payload("claude", FORBIDDEN))[0][1]
    assert resident.start() != old


def test_an_idle_server_ends_and_removes_its_socket(resident):
    resident.folder.mkdir(mode=0o700)
    program = f"from guardcheck.resident.server import serve; serve('{resident.folder}/socket', 0.05)"
    subprocess.run([sys.executable, "-c", program], env=resident.env, check=True, timeout=120)
    assert os.listdir(resident.folder) == ["socket.pid"]
