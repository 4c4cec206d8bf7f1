"""ssh, scp and ssh-keygen. A key that is used to log in is shown to no one, so that is not counted as a read."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Hole, Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.copying import copy_between_machines
from commandmod.programs.network.hosts import host_of
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.scanner import scan
from commandmod.programs.sending import send
from commandmod.shell.context import Machine

_LOCAL_COMMANDS = ("proxycommand", "localcommand", "knownhostscommand")


def _ssh(call: Call) -> Outcome:
    """It only reads from the host if it is given no input, and its line there is known to change nothing."""
    follow_option_roles(call)
    _run_local_commands(call)
    options = call.options
    stdin = content.EMPTY if options.has("n", "f") else call.stdin(partly=True)
    if not call.operands or options.has("G", "O", "V"):
        return None
    host, *command = call.operands
    if command:  # options may follow the host too
        command = scan(call.program, command).operands
    machine = host_of(host)
    call.incomplete(f"the programs on {values.show(machine)} are not known")
    only_reads = not options.has("N", "W") and call.run_on(
        Machine(machine, stdin, ".", {}), values.join(" ", command) if command else ["sh"]
    )
    sends = (call.has_stdin and not options.has("n", "f")) or options.has("L", "R", "D")
    does = Does.READ if only_reads and not sends else Does.MODIFY
    send(call, ActionKind.NETWORK, does, machine, [*command, *([stdin] if sends else [])])
    return None


def _run_local_commands(call: Call) -> None:
    for setting in call.options.values("o"):
        name = values.prefix(setting).replace("=", " ").partition(" ")[0]
        if name.lower() in _LOCAL_COMMANDS:
            with call.maybe():
                call.run_shell(values.drop_prefix(setting, len(name) + 1))


def _scp(call: Call) -> Outcome:
    _run_local_commands(call)
    outcome = copy_between_machines(call, recursive=call.options.has("r"), over_network=True)
    if call.options.has("S", "D", "F"):
        return call.opaque("scp is given a program to run, or settings that can name one")
    return outcome


def _keygen(call: Call) -> Outcome:
    options = call.options
    given, home = options.value("f"), call.variable("HOME") or values.UNKNOWN
    if options.has("l", "F", "y", "B", "e", "i", "L"):
        return None
    if options.has("s", "Y", "k", "A", "M", "K"):
        return call.opaque()
    if options.has("R", "H"):
        hosts = given or values.concat(home, "/.ssh/known_hosts")
        paths = [hosts, values.concat(hosts, ".old")]
    else:
        key = given or values.concat(home, "/.ssh/id_", options.value("t") or Hole.NAME)
        paths = [key] if options.has("p") else [key, values.concat(key, ".pub")]
    for path in paths:
        call.write(path, None, optional=True)
    return None


def _with_values(letters: str) -> str:
    return ", ".join(f"-{letter}=TEXT" for letter in letters)


PROGRAMS = (
    Program(
        "ssh",
        "-E=APPEND, -n, -f, -N, -G, -V, -4, -6, -A, -a, -C, -q, -T, -t, -v, -x,"
        f"{_with_values('BbcDeFIiJLlmOoPpQRSWw')}",
        "HOST WORD...",
        order="first",
        run=_ssh,
        lenient=True,
        summary="Walks the line that it runs on the other machine. Runs a `ProxyCommand` given with `-o`.",
    ),
    Program(
        "scp",
        f"-r, -p, -q, -v, -C, -3, -4, -6, -A, -B, -O, -R, -s, -T, {_with_values('cDFiJloPSX')}",
        "SOURCE... DESTINATION",
        run=_scp,
        summary="Reads what it uploads, may write what it downloads, and copies local files as `cp` does.",
    ),
    Program(
        "ssh-keygen",
        ", ".join(f"-{letter}" for letter in "ABceHhiKkLlopqUuvy") + f", {_with_values('abCDEFfIMmNnOPRrstVwYZz')}",
        run=_keygen,
        omits="*",
        summary="May write a key pair, or rewrite the known hosts.",
    ),
    Program("ssh-keyscan", order="none", omits="*", summary="Changes no file."),
)
