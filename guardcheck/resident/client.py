"""The hook in resident mode: `python -P -S client.py hook [OPTIONS]`.

It hands the call to the resident process. If that is missing, slow or killed, it makes the check itself.
Start-up is the whole cost here, so it runs without `site` and imports only modules that are written in C.

The server greets first, and nothing is sent before that, so a server that wakes late has nothing to act on.
Then one request and one reply follow, each marshalled and ended by closing that direction.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import posix
import sys

GREETING = b"+"
GREETING_SECONDS = 1.0
REPLY_SECONDS = 10.0  # just past the server's own deadline
_BASE_BYTES = 72  # a socket's whole path may have about 100
_PRIVATE_FOLDER = 0o040700
_PAYLOAD_SECONDS = 8
_PAYLOAD_BYTES = 64 * 1024 * 1024  # as in the runner, which reports a larger one


def socket_path(environment: dict[bytes, bytes]) -> bytes:
    """One for each installation and interpreter, in a folder that only this user can enter. Raises OSError if not."""
    named = (environment.get(b"XDG_RUNTIME_DIR", b""), environment.get(b"TMPDIR", b""))
    usable = (
        each for each in named if each[:1] == b"/" and len(each) <= _BASE_BYTES and posix.access(each, posix.W_OK)
    )
    base = next(usable, b"/tmp")
    folder = b"%s/guard-check-%d" % (base, posix.geteuid())
    try:
        status = posix.lstat(folder)
    except FileNotFoundError:
        posix.mkdir(folder, 0o700)
        status = posix.lstat(folder)
    if status.st_mode & 0o170777 != _PRIVATE_FOLDER or status.st_uid != posix.geteuid():
        raise PermissionError(f"{folder.decode(errors='replace')} is not a private folder")
    identity = int.from_bytes(f"{sys.executable}\0{__file__}".encode(errors="surrogateescape"))
    return b"%s/%x" % (folder, identity % (2**31 - 1))


def ask(path: bytes, words: list[str], payload: bytes) -> tuple[int, bytes, bytes]:
    """The exit status, standard output and standard error."""
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(GREETING_SECONDS)
        connection.connect(path)
        if connection.recv(1) != GREETING:
            raise ConnectionRefusedError("the resident process has ended")
        connection.settimeout(REPLY_SECONDS)
        connection.sendall(marshal.dumps((words, posix.getcwd(), posix.environ, payload)))
        connection.shutdown(_socket.SHUT_WR)
        status, output, errors = marshal.loads(b"".join(iter(lambda: connection.recv(1 << 16), b"")))
    finally:
        connection.close()
    return status, output, errors


def _start_server(path: bytes) -> None:
    """In a session of its own and without our pipes, or the harness would wait for it and then end it."""
    nowhere = [(posix.POSIX_SPAWN_OPEN, descriptor, "/dev/null", posix.O_RDWR, 0) for descriptor in range(3)]
    command: list[str | bytes] = [
        sys.executable,
        "-EP" if sys.flags.ignore_environment else "-P",
        "-Xutf8",
        "-m",
        "guardcheck.resident.server",
        path,
    ]
    posix.posix_spawn(sys.executable, command, posix.environ, file_actions=nowhere, setsid=True)


def _read_payload() -> bytes:
    def give_up(number: int, frame: object) -> None:
        raise TimeoutError("the payload did not arrive")

    _signal.signal(_signal.SIGALRM, give_up)
    _signal.alarm(_PAYLOAD_SECONDS)
    payload = sys.stdin.buffer.read(_PAYLOAD_BYTES + 1)
    _signal.alarm(0)
    return payload


def _check_here(words: list[str], payload: bytes) -> None:
    import site

    site.main()
    from guardcheck.hooks.runner import print_and_exit, run_hook

    run_hook(words, lambda: payload, print_and_exit)


def _reply_from_server(words: list[str], payload: bytes) -> tuple[int, bytes, bytes] | None:
    try:
        path = socket_path(posix.environ)
        try:
            return ask(path, words, payload)
        except (FileNotFoundError, ConnectionError):
            _start_server(path)
    except (OSError, EOFError, ValueError, TypeError, NotImplementedError):
        return None
    return None


def _main() -> None:
    words, payload = sys.argv[2:], _read_payload()
    reply = _reply_from_server(words, payload)
    if reply is None:
        return _check_here(words, payload)
    for stream, data in ((sys.stdout.buffer, reply[1]), (sys.stderr.buffer, reply[2])):
        stream.write(data)
        stream.flush()
    posix._exit(reply[0])


if __name__ == "__main__":
    try:
        _main()
    except BaseException as error:
        sys.stderr.write(f"guard-check could not check this call, so it is blocked: {error!r}. Tell the user.\n")
        sys.stderr.flush()
        posix._exit(2)
