"""Programs that open a bare connection. What they send may mean anything to the other end."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.actions import Action, ActionKind, Does
from commandmod.model.causes import Cause
from commandmod.model.event import Omission
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.hosts import host_of
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.sending import send
from commandmod.shell.access import Access

_CONNECTING = ("tcp", "udp", "ssl", "openssl", "sctp")


def open_socket(access: Access, path: Value, *, sends: bool) -> None:
    """A redirection to or from `/dev/tcp/HOST/PORT`, which bash opens itself."""
    host = host_of(values.drop_prefix(path, len("/dev/tcp/")))
    does = Does.MODIFY if sends else Does.READ
    if not sends:
        access.context.omit(Omission("a socket can be written to as well", access.span, Cause(access.own_run)))
    access.context.act(
        Action(ActionKind.NETWORK, does, host, access.state.certain, access.span, "", Cause(access.own_run))
    )


def _connect(call: Call, host: Value, *, sends: bool) -> None:
    data = [call.stdin(partly=True)] if sends else []
    send(call, ActionKind.NETWORK, Does.MODIFY if sends else Does.READ, host, data)


def _netcat(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    if not call.operands and not options.has("listen"):
        return None
    elsewhere = options.has("listen", "U")
    sends = options.has("exec", "sh-exec") or (call.has_stdin and not options.has("z", "d"))
    _connect(call, values.UNKNOWN if elsewhere else host_of(call.operands[0]), sends=sends)
    if options.has("exec", "sh-exec") or options.undeclared:
        return call.opaque(f"{call.name} may run a program for the other end")
    if elsewhere:
        call.incomplete(f"who is at the other end of {call.name} is not known")
    return None


def _socat(call: Call) -> Outcome:
    for address in call.words:
        kind, colon, _ = values.prefix(address).lower().partition(":")
        if colon and kind.startswith(_CONNECTING) and "listen" not in kind:
            _connect(call, host_of(values.drop_prefix(address, len(kind) + 1)), sends=True)
    return None


def _transfer(call: Call) -> Outcome:
    if call.operands:
        _connect(call, host_of(call.operands[-1]), sends=True)
    return None


PROGRAMS = (
    Program(
        "nc ncat netcat telnet",
        "-4, -6, -C, -d, -k --keep-open, -l --listen, -N, -n --nodns, -u --udp, -U, -v --verbose, -z, -G=SECONDS,"
        "-i=SECONDS, -p=PORT, -q=SECONDS, -s=ADDRESS, -w --wait=SECONDS, -o --output=WRITE, -e --exec=PROGRAM,"
        "-c --sh-exec=CODE, --ssl, --send-only, --recv-only",
        "HOST PORT",
        run=_netcat,
        lenient=True,
        summary="Connects to the host, and sends its input.",
    ),
    Program("socat", order="none", run=_socat, opaque=True, summary="Sends data to the hosts of its addresses."),
    Program(
        "sftp ftp lftp",
        "-b=READ, -c=TEXT, -e=TEXT, -F=FILE, -i=FILE, -J=HOST, -o=SETTING, -P=PORT, -u=USER",
        run=_transfer,
        opaque=True,
        summary="May send files to the host.",
    ),
)
