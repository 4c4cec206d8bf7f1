"""The hook in resident mode: `python -P -S client.py hook [OPTIONS]`.

It hands the call to the resident process. If that is missing, slow or killed, it starts one and makes the check itself.
`client.py cold SOCKET [OPTIONS]` does only the second part, for client.pl.
Start-up is the whole cost here, so it runs without `site` and imports only modules that are written in C.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import posix
import sys

GREETING = b"+"
GREETING_SECONDS = 1.0
REPLY_SECONDS = 10.0  # just past the server's own deadline
_BASE_BYTES = 72  # a socket's whole path may have about 100
_PRIVATE_FOLDER = 0o040700
_MOST_DESCRIPTORS = 1024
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
    identity = int.from_bytes(f"{sys.executable}\0{__file__}\0{_mounts()}".encode(errors="surrogateescape"))
    return b"%s/%x" % (folder, identity % (2**31 - 1))


def _mounts() -> str:
    """A container or sandbox may share our folder and see other files, so it gets a process of its own."""
    try:
        return posix.readlink("/proc/self/ns/mnt")
    except OSError:
        return ""


def ask(path: bytes, words: list[str], payload: bytes) -> tuple[int, bytes, bytes]:
    """The exit status, standard output and standard error."""
    options = [word.encode(errors="surrogateescape") for word in words]
    fields = b"\0".join([posix.getcwdb(), *options, *map(b"=".join, posix.environ.items())])
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        connection.settimeout(GREETING_SECONDS)
        connection.connect(path)
        if connection.recv(1) != GREETING:
            raise ConnectionRefusedError("the resident process has ended")
        connection.settimeout(REPLY_SECONDS)
        connection.sendall(b"%d %d\n%s%s" % (len(words), len(fields), fields, payload))
        connection.shutdown(_socket.SHUT_WR)
        sizes, _, reply = b"".join(iter(lambda: connection.recv(1 << 16), b"")).partition(b"\n")
    finally:
        connection.close()
    status, output_bytes, error_bytes = map(int, sizes.split())
    if len(reply) != output_bytes + error_bytes:
        raise ConnectionResetError("the reply was cut short")
    return status, reply[:output_bytes], reply[output_bytes:]


def _start_server(path: str | bytes) -> None:
    """In a session of its own and without our pipes, or the harness would wait for it and then end it.

    Not by `posix_spawn`, which can't make a session in a Python that was built for an old C library, as conda's is.
    """
    flags = "-EP" if sys.flags.ignore_environment else "-P"
    try:
        if posix.fork():
            return
    except OSError:
        return
    try:
        posix.setsid()
        nowhere = posix.open("/dev/null", posix.O_RDWR)
        for descriptor in range(3):
            posix.dup2(nowhere, descriptor)
        posix.closerange(3, _MOST_DESCRIPTORS)
        posix.execv(sys.executable, (sys.executable, flags, "-Xutf8", "-m", "guardcheck.resident.server", path))
    finally:
        posix._exit(1)


def _read_payload() -> bytes:
    def give_up(number: int, frame: object) -> None:
        raise TimeoutError("the payload did not arrive")

    _signal.signal(_signal.SIGALRM, give_up)
    _signal.alarm(_PAYLOAD_SECONDS)
    payload = sys.stdin.buffer.read(_PAYLOAD_BYTES + 1)
    _signal.alarm(0)
    return payload


def _check_here(path: str | bytes, words: list[str], payload: bytes) -> None:
    if path:
        _start_server(path)
    if sys.flags.no_site:
        import site

        site.main()
    from guardcheck.hooks.runner import run_hook

    run_hook(words, lambda: payload)


def _hand_over(words: list[str], payload: bytes) -> None:
    path = b""
    try:
        path = socket_path(posix.environ)
        status, output, errors = ask(path, words, payload)
    except (OSError, ValueError):
        return _check_here(path, words, payload)
    for stream, data in ((sys.stdout.buffer, output), (sys.stderr.buffer, errors)):
        stream.write(data)
        stream.flush()
    posix._exit(status)


def main(arguments: list[str]) -> None:
    """Ends the process."""
    try:
        if arguments[0] == "cold":
            _check_here(arguments[1], arguments[2:], _read_payload())
        else:
            _hand_over(arguments[1:], _read_payload())
    except BaseException as error:
        sys.stderr.write(f"guard-check could not check this call, so it is blocked: {error!r}. Tell the user.\n")
        sys.stderr.flush()
        posix._exit(2)


if __name__ == "__main__":
    main(sys.argv[1:])
