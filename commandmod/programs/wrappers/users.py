"""Programs that run a command as another user."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import act
from commandmod.programs.wrappers.environment import split_assignments
from commandmod.shell import directory


def _sudo(call: Call) -> Outcome:
    options = call.options
    if options.has("edit"):
        for path in call.operands:
            act(call, "WRITE", path)
        return None
    if options.has("list", "validate", "version", "help"):
        return None
    assigned, command = split_assignments(call.operands)
    if options.has("login", "chroot"):
        call.cwd = directory.LOST
    if (folder := options.value("chdir")) is not None and call.enter(folder) is False:
        return False
    if options.undeclared:
        call.unknown_program(f"an option of {call.name} is not known, so neither is what it runs")
    if not command and not options.has("shell", "login"):
        return None
    return _as_other_user(call, command or ["sh"], assigned)


def _su(call: Call) -> Outcome:
    if call.options.has("login") or "-" in call.operands:
        call.cwd = directory.LOST
    if call.options.has("user"):
        return _as_other_user(call, call.operands, {})
    code = call.options.value("command", "session-command")
    return _as_other_user(call, ["bash"] if code is None else ["bash", "-c", code], {})


def _as_other_user(call: Call, command: Sequence[Value], assigned: dict[str, Value | None]) -> Outcome:
    scope = call.state.scope
    outer, scope.outer = scope.outer, {}  # whose home it is, is no longer known
    outcome = call.run(command, env=assigned)
    call.state.scope.outer = outer
    return outcome


PROGRAMS = (
    Program(
        "sudo",
        "-A --askpass, -b --background, -B --bell, -C --close-from=N, -D --chdir=DIRECTORY, -E, --preserve-env[=NAMES],"
        "-e --edit, -g --group=GROUP, -H --set-home, --help, -h --host=HOST, -i --login, -K --remove-timestamp,"
        "-k --reset-timestamp, -l --list, -N --no-update, -n --non-interactive, -P --preserve-groups,"
        "-p --prompt=TEXT, -R --chroot=DIRECTORY, -r --role=ROLE, -S --stdin, -s --shell, -t --type=TYPE,"
        "-T --command-timeout=TIME, -U --other-user=USER, -u --user=USER, -V --version, -v --validate",
        "COMMAND",
        order="first",
        run=_sudo,
        summary="Runs a command, with its variables and directory.",
    ),
    Program(
        "doas", "-a=STYLE, -C=FILE, -L, -n, -s --shell, -u=USER", order="first", run=_sudo, summary="Runs a command."
    ),
    Program(
        "su runuser",
        "-c --command=CODE, --session-command=CODE, -f --fast, -g --group=GROUP, -G --supp-group=GROUP, -l --login,"
        "-m -p --preserve-environment, -P --pty, -s --shell=SHELL, -u --user=USER, -w --whitelist-environment=NAMES",
        run=_su,
        summary="Runs a command or shell code.",
    ),
)
