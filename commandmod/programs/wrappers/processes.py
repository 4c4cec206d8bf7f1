"""Programs that run a command under some condition: a priority, a time limit, a lock."""

from __future__ import annotations

import re

from attrs import evolve

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import act, follow_option_roles, follow_roles
from commandmod.programs.wrappers.shells import run_code


def _timeout(call: Call) -> Outcome:
    if not any("sleep" in values.prefix(word) for word in call.operands):
        return follow_roles(call)
    with call.context.entering(doubtful=True):  # what follows a sleep may be cut off
        follow_roles(call)
    return None


def _reporting(call: Call) -> Outcome:
    """It reports on the command, on standard error or in a file."""
    if (path := call.options.value("output")) is not None:
        act(call, "APPEND" if call.options.has("append") else "WRITE", path)
    call.complain()
    return follow_roles(call)


def _setsid(call: Call) -> Outcome:
    outcome = follow_roles(call)
    return None if call.options.has("fork") and not call.options.has("wait") else outcome


def _flock(call: Call) -> Outcome:
    if len(call.operands) < 2:  # a descriptor
        return None
    path, *command = call.operands
    if not call.stat(path).exists and call.write(path, "", existing="skip") is False:
        return False
    if command[0] in ("-c", "--command"):
        return run_code(call, "bash", command[1]) if len(command) == 2 else False
    return call.run(command)


def _watch(call: Call) -> Outcome:
    # Two rounds show what repeating does; it ends only by a signal.
    for doubtful in (call.context.frame.doubtful, True):
        mark = call.world.mark()
        with call.context.entering(doubtful=doubtful):
            if call.options.has("exec"):
                call.run(call.operands)
            else:
                call.run_shell(values.join(" ", call.operands))
        if call.world.mark() == mark:
            break
    call.out(None)
    return None


def _script(call: Call) -> Outcome:
    follow_option_roles(call)
    act(call, "APPEND" if call.options.has("append") else "WRITE", call.operands[0] if call.operands else "typescript")
    if (code := call.options.value("command")) is not None:
        call.run_shell(code)
    else:
        call.run(call.operands[1:] or ["sh"])
    call.out(None)
    return None


def _bsd_script(call: Call) -> Outcome:
    if not call.options.has("p", "T"):
        return _script(call)
    call.read(call.operands[0] if call.operands else "typescript")  # it plays the record back
    return None


def _each_command(call: Call) -> Outcome:
    follow_option_roles(call)
    with call.state.any_order():
        for code in [*call.options.values("setup", "prepare"), *call.operands, *call.options.values("cleanup")]:
            if isinstance(code, str):
                with call.maybe():
                    call.run_shell(re.sub(r"^(npm|pnpm|yarn|bun):", r"\1 run ", code))  # concurrently's short form
    return None


def _wrapper(name: str, options: str = "", operands: str = "COMMAND", omits: str = "") -> Program:
    return Program(name, options, operands, order="first", omits=omits, summary="Runs a command.")


PROGRAMS = (
    _wrapper("nice", "-n --adjustment=N, -NUM"),
    _wrapper("nohup unbuffer busybox shx", omits="*"),
    _wrapper("stdbuf", "-i --input=MODE, -o --output=MODE, -e --error=MODE"),
    evolve(_wrapper("setsid", "-c --ctty, -f --fork, -w --wait"), run=_setsid),
    _wrapper("ionice", "-c --class=CLASS, -n --classdata=N, -p --pid=PID, -t --ignore", omits="pid"),
    _wrapper("taskset", "-a --all-tasks, -c --cpu-list", "MASK COMMAND"),
    _wrapper("chrt", "-b --batch, -f --fifo, -i --idle, -o --other, -r --rr, -R --reset-on-fork", "PRIORITY COMMAND"),
    _wrapper("tini dumb-init winpty ccache", "-s, -g, -v", omits="*"),
    _wrapper("arch", "-arm64, -arm64e, -x86_64, -i386, -32, -64, -arch=NAME"),
    _wrapper("sandbox-exec", "-f=FILE, -n=NAME, -p=PROFILE, -D=SETTING", omits="*"),
    _wrapper("prlimit", "-n --nofile[=N], -v --as[=N], -t --cpu[=N], -u --nproc[=N], -s --stack[=N], -c --core[=N]"),
    _wrapper("numactl", "-N --cpunodebind=NODES, -m --membind=NODES, -C --physcpubind=CPUS, -i --interleave=NODES, -l"),
    _wrapper("faketime", "-f, -m", "TIME COMMAND", omits="*"),
    Program(
        "xcrun",
        "--sdk -sdk=NAME, --toolchain -toolchain=NAME, -r --run, -l --log, -v --verbose, -n --no-cache,"
        "-f --find -find, --show-sdk-path, --show-sdk-version",
        "COMMAND",
        order="first",
        run=lambda call: None if call.options.has("find") else follow_roles(call),
        omits="*",
        summary="Runs a command.",
    ),
    Program(
        "hyperfine",
        "-w --warmup=N, -r --runs=N, -m --min-runs=N, -M --max-runs=N, -N, -i --ignore-failure, -n --command-name=NAME,"
        "-p --prepare=CODE, -s --setup=CODE, -c --cleanup=CODE, -S --shell=NAME, --style=HOW, --export-json=WRITE,"
        "--export-markdown=WRITE, --export-csv=WRITE, -L --parameter-list=NAME=VALUES, -P --parameter-scan=NAME=N=N",
        run=_each_command,
        opaque=True,
        summary="May run each piece of shell code that it is given.",
    ),
    Program(
        "concurrently",
        "-n --names=NAMES, -c --prefix-colors=COLORS, -p --prefix=TEXT, -k --kill-others, --kill-others-on-fail,"
        "-s --success=WHICH, -m --max-processes=N, -r --raw, -g --group",
        run=_each_command,
        opaque=True,
        summary="May run each piece of shell code that it is given.",
    ),
    _wrapper("chronic", "-e, -v"),
    _wrapper("caffeinate", "-d, -i, -m, -s, -u, -t=SECONDS, -w=PID"),
    _wrapper(
        "xvfb-run",
        "-a --auto-servernum, -d --auto-display, -e --error-file=APPEND, -f --auth-file=WRITE, -l --listen-tcp,"
        "-n --server-num=N, -p --xauth-protocol=NAME, -s --server-args=WORDS, -w --wait=SECONDS",
        omits="*",
    ),
    Program(
        "timeout gtimeout",
        "-f --foreground, -k --kill-after=TIME, -p --preserve-status, -s --signal=SIGNAL, -v --verbose",
        "DURATION COMMAND",
        order="first",
        run=_timeout,
        summary="Runs a command. If that sleeps, its effects are only possible.",
    ),
    Program(
        "time",
        "-a --append, -f --format=FORMAT, -l, -h, -o --output=FILE, -p --portability, -q --quiet, -v --verbose",
        "COMMAND",
        order="first",
        run=_reporting,
        summary="Runs a command, and writes `-o`.",
    ),
    Program(
        "strace ltrace",
        "-A --append, -c, -C, -e=EXPRESSION, -f --follow-forks, -o --output=FILE, -p=PID, -P=PATH, -q, -r, -s=SIZE, -t,"
        "-T, -v, -x, -y, -z, -Z, --trace=CALLS",
        "COMMAND",
        omits="*",
        order="first",
        run=_reporting,
        summary="Runs a command, and writes `-o`.",
    ),
    Program(
        "flock",
        "-s --shared, -x -e --exclusive, -u --unlock, -n --nonblock --nb, -w --timeout --wait=SECONDS,"
        "-E --conflict-exit-code=N, -o --close, -F --no-fork, --verbose",
        order="first",
        run=_flock,
        summary="Creates its lock file, and runs a command or shell code.",
    ),
    Program(
        "watch",
        "-b --beep, -c --color, -d --differences[=MODE], -e --errexit, -g --chgexit, -n --interval=SECONDS,"
        "-p --precise, -q --equexit=N, -t --no-title, -w --no-wrap, -x --exec",
        order="first",
        run=_watch,
        summary="Runs shell code again and again.",
    ),
    Program(
        "script",
        "-a --append, -c --command=CODE, -e --return, -f --flush, -q --quiet, -T --log-timing=WRITE",
        run=_script,
        bsd=Program(
            "script",
            "-a (append), -d, -e, -F, -k, -p, -q, -r, -T=FORMAT, -t=SECONDS",
            "RECORD COMMAND",
            order="first",
            run=_bsd_script,
            omits="*",
        ),
        omits="*",
        summary="Runs shell code, and writes its record.",
    ),
)
