"""Resident mode gives the same answers as a process of its own, whatever becomes of the server."""

import fcntl
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import guardcheck
from guardcheck.harnesses.settings import CLIENT, LIGHT_CLIENT, PERL, parse_settings, registrations
from guardcheck.resident.worker import SIGNATURE
from tests.support.hooks import FORBIDDEN, HARMLESS, HARNESSES, QUESTIONABLE, HookedProject, decision

PACKAGES = Path(guardcheck.__file__).parent.parent


class Resident(HookedProject):
    def __init__(self, folder, runtime, through_perl):
        super().__init__(folder)
        self.folder = Path(runtime, f"guard-check-{os.geteuid()}")
        self.env |= {"XDG_RUNTIME_DIR": runtime, "GUARD_CHECK_DEBUG": "1"}
        self.packages, self.through_perl, self.python = PACKAGES, through_perl, sys.executable

    def ask(self, payload, **variables):
        """The reply, and whether it came from the server."""
        text = payload if isinstance(payload, str) else json.dumps(payload)
        light = [*PERL, self.packages / LIGHT_CLIENT] if self.through_perl else []
        done = self.run(*light, self.python, "-P", "-S", self.packages / CLIENT, "hook", stdin=text, **variables)
        errors, signature, _ = done.stderr.partition(SIGNATURE)
        return (done.returncode, done.stdout, errors), bool(signature)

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


@pytest.fixture(params=["perl", "python"])
def resident(tmp_path, request):
    if request.param == "perl" and not os.path.exists(PERL[0]):
        pytest.skip("there is no Perl")
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as runtime:  # a socket's path is short
        project = Resident(tmp_path, runtime, request.param == "perl")
        yield project
        if server := project.server():
            with suppress(ProcessLookupError):
                os.killpg(server, signal.SIGKILL)


def test_the_answers_are_the_same_both_ways_also_32_at_once(resident):
    resident.start()
    lines = (FORBIDDEN, QUESTIONABLE, HARMLESS)
    payloads = [*(json.dumps(resident.shell_payload(each, line)) for each in HARNESSES for line in lines), "no JSON"]
    no_log = {"XDG_STATE_HOME": "/dev/null", "TMPDIR": "/dev/null"}  # or an answer would depend on those before it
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
    resident.cli("install", "claude")
    assert re.search("starts cold: .* is not a private folder", resident.cli("doctor", "claude").stdout)
    assert not any(folder.iterdir())


def test_an_upgrade_ends_the_server(resident, tmp_path):
    for package in ("commandmod", "filemod", "grounding", "guardcheck"):
        shutil.copytree(PACKAGES / package, tmp_path / "copy" / package)
    resident.packages = tmp_path / "copy"
    resident.env["PYTHONPATH"] += f":{tmp_path}/copy"
    old = resident.start()
    markers = tmp_path / "copy/guardcheck/messages/markers.py"
    markers.write_text(markers.read_text().replace("[guard-check: ", "[upgraded: "))
    assert "[upgraded: deny" in resident.ask(resident.shell_payload("claude", FORBIDDEN))[0][1]
    assert resident.start() != old


one_client = pytest.mark.parametrize("resident", ["perl"], indirect=True)


@one_client
def test_an_idle_server_ends_and_removes_its_socket(resident):
    resident.folder.mkdir(mode=0o700)
    program = f"from guardcheck.resident.server import serve; serve('{resident.folder}/socket', 0.05)"
    subprocess.run([sys.executable, "-c", program], env=resident.env, check=True, timeout=120)
    assert os.listdir(resident.folder) == ["socket.pid"]


@one_client
def test_a_worker_that_is_killed_or_stopped_lets_nothing_pass(resident):
    server = resident.start()
    for signal_name in ("KILL", "STOP"):
        [worker] = children(resident, server)
        resident.run("sh", "-c", f"kill -{signal_name} {worker}")
        assert resident.verdict()[0] == "deny"
        assert resident.start() == server


def children(resident, parent):
    rows = map(str.split, resident.run("ps", "-Ao", "pid=,ppid=").stdout.splitlines())
    return [pid for pid, ppid in rows if int(ppid) == parent]


def test_a_reply_that_is_cut_short_is_not_believed(resident):
    os.killpg(resident.start(), signal.SIGKILL)
    [path] = (each for each in resident.folder.iterdir() if each.is_socket())
    path.unlink()
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener, ThreadPoolExecutor(1) as pool:
        verdict = pool.submit(resident.verdict)
        with listener.accept()[0] as connection, connection.makefile("rb") as request:
            connection.sendall(b"+")
            request.read()
            connection.sendall(b"0 200 0\n{}")
        assert verdict.result() == ("deny", False)


@one_client
def test_a_call_is_blocked_if_python_is_gone(resident):
    resident.python = "/gone/python"
    (status, _, errors), _ = resident.ask(resident.shell_payload("claude", HARMLESS))
    assert (status, "so it is blocked" in errors) == (2, True)


def test_a_large_payload_arrives_whole(resident):
    resident.start()
    assert resident.verdict(f"cat > docs/new.md <<END\n{'é and more' * 100_000} TODO\nEND") == ("deny", True)


@one_client
@pytest.mark.parametrize("options", [[], ["--user"], ["--shared"]])
def test_install_gives_the_warm_path_and_doctor_measures_it(resident, options):
    resident.env["PATH"] += os.pathsep + os.path.dirname(sys.executable)
    resident.cli("install", "claude", *options)
    assert re.search(r"ok +a call costs \d+ ms, answered by the resident", resident.cli("doctor", "claude").stdout)
    resident.cli("install", "claude", "--no-resident", *options)
    assert re.search(r"note +a call costs \d+ ms, since each hook starts cold", resident.cli("doctor").stdout)


@one_client
def test_an_installation_that_is_gone_blocks_calls_but_lets_the_agent_stop(resident):
    resident.commit().cli("install", "claude")
    path = resident.root / ".claude/settings.local.json"
    path.write_text(path.read_text().replace(f"{PACKAGES}/guardcheck", "/gone/guardcheck"))
    commands = {each.event: each.command for each in registrations(parse_settings(path.read_bytes()))}
    assert [resident.run("sh", "-c", commands[event]).returncode for event in ("PreToolUse", "Stop")] == [2, 1]
    assert "client.py is gone. Run `guard-check install claude`" in resident.cli("doctor").stdout


@one_client
def test_perl_heeds_neither_a_missing_locale_nor_the_project_s_settings(resident):
    resident.write({"lib/Broken.pm": "die"}).commit().cli("install", "claude")
    gate = next(registrations(parse_settings((resident.root / ".claude/settings.local.json").read_bytes())))
    settings = {"LC_ALL": "xx_XX.UTF-8", "PERL5OPT": "-MBroken", "PERL5LIB": "lib", "PERL_UNICODE": "SDA"}
    payload = json.dumps(resident.shell_payload("claude", "echo TODO > docs/é.md"), ensure_ascii=False)
    for _ in ("cold", "warm"):
        done = resident.run("/bin/sh", "-c", gate.command, stdin=payload, **settings)
        assert ("docs/é.md" in decision(json.loads(done.stdout))[1], "perl" in done.stderr) == (True, False)
        resident.cli("doctor", "claude")  # which waits for the server


@one_client
def test_a_worker_remembers_no_repository_and_keeps_nothing_open(resident):
    server = resident.start()
    resident.write({"drafts/plan.md": "mine\n"})
    assert resident.verdict(FORBIDDEN) == ("deny", True)
    resident.commit()
    assert resident.verdict(FORBIDDEN) == ("deny", True)
    assert (resident.root / ".git/guard-check").is_dir()
    assert resident.verdict("rm -r drafts; ./job") == ("allow", True)
    [worker] = children(resident, server)
    assert children(resident, int(worker)) == []
    if sys.platform == "linux":
        assert not [path for path in Path(f"/proc/{worker}/fd").iterdir() if resident.root in path.resolve().parents]
