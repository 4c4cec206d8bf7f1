"""Programs that start a command elsewhere or later. Its effects are only possible, and they stay opaque."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from commandmod.model import content, values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program

_PLAIN_FORMAT = re.compile(r"(?:[^#;]|#[IPSW]|#\{(?:session|window|pane)_[a-z_]+\})*")


def _start(call: Call, words: Sequence[Value], directory: Value | None = None) -> None:
    """A command whose name is unknown is left to the opaque program, as a script's would be."""
    if words and isinstance(words[0], str):
        with call.maybe():
            if directory is None or call.enter(directory) is not False:
                call.run(words, stdin=content.UNKNOWN_CONTENT)


def _start_code(call: Call, code: Value, directory: Value | None = None) -> None:
    if isinstance(code, str):
        _start(call, ["bash", "-c", code], directory)


def _tmux(call: Call) -> Outcome:
    """One word is shell code, and several are a command. After a `;` comes another command of tmux's own."""
    words = call.operands[: call.operands.index(";")] if ";" in call.operands else call.operands
    directory = call.options.value("c")
    if directory is not None and "#" in values.show(directory):  # a format, such as #{pane_current_path}
        directory = values.UNKNOWN
    if len(words) == 1:
        _start_code(call, words[0], directory)
    else:
        _start(call, words, directory)
    return None


def _ask_tmux(call: Call) -> Outcome:
    """In a format, `#(…)` runs a command and a name in capitals is a variable. After `;` comes another command."""
    words = call.invocation.words[1:]
    if words[0] not in call.program.name.split() or call.options.undeclared:
        return call.opaque()
    if not all(isinstance(word, str) and _PLAIN_FORMAT.fullmatch(word) for word in words):
        return call.opaque("a format of tmux may run a command")
    if call.program.name.startswith("display") and not call.options.has("p"):
        return call.opaque("tmux shows the message in a terminal")
    call.act(ActionKind.PROCESS, Does.READ, "tmux")
    return None


def _screen(call: Call) -> Outcome:
    if not call.options.has("X", "Q", "r", "x", "ls", "wipe"):  # with these, the words are for a running session
        _start(call, call.operands)
    return None


def _at(call: Call) -> Outcome:
    if not call.options.has("l", "d", "r", "c"):
        _start_code(call, call.input(call.options.value("f") or "-")[1].text())
    return None


def _unshare(call: Call) -> Outcome:
    if not call.options.has("root"):  # under another root, its paths are not ours
        _start(call, call.operands, call.options.value("wd"))
    return None


def _starter(name: str, options: str, run: Callable[[Call], Outcome], summary: str = "") -> Program:
    return Program(name, options, "COMMAND", order="first", run=run, opaque=True, summary=summary)


_NAMESPACES = "-m, -u, -i, -n, -p, -U, -C, -T, -f --fork, -r --map-root-user, -c --map-current-user"

PROGRAMS = (
    Program(
        "tmux",
        "-c=CODE, -f=FILE, -L=NAME, -S=PATH, -T=FEATURES",
        subcommands=(
            _starter("new-session new", "-c=DIRECTORY, -e=X, -f=X, -F=X, -n=X, -s=X, -t=X, -x=X, -y=X", _tmux),
            _starter("new-window neww split-window splitw", "-c=DIRECTORY, -e=X, -F=X, -l=X, -n=X, -p=X, -t=X", _tmux),
            Program(
                "list-sessions ls list-windows lsw list-panes lsp has-session", "-a, -s, -F=X, -t=X", run=_ask_tmux
            ),
            Program("display-message display", "-p, -F=X, -t=X", run=_ask_tmux),
        ),
        lenient=True,
        summary="Lists sessions, windows and panes, and may run the command of a new one. All else is opaque.",
    ),
    _starter(
        "screen",
        "-c=FILE, -e=KEYS, -h=N, -p=WINDOW, -S=NAME, -s=SHELL, -t=TITLE, -T=TERMINAL, -Logfile=FILE,"
        "-X, -Q, -r, -x, -ls -list, -wipe",
        _screen,
        "May run the command of a new session.",
    ),
    Program(
        "at batch",
        "-f=FILE, -q=QUEUE, -t=TIME, -l, -d, -r, -c",
        run=_at,
        opaque=True,
        summary="May run the script that it is given.",
    ),
    _starter(
        "unshare",
        f"{_NAMESPACES}, -R --root=DIRECTORY, -w --wd=DIRECTORY, -S --setuid=ID, -G --setgid=ID, --map-user=ID,"
        "--map-group=ID, --map-users=IDS, --map-groups=IDS, --propagation=HOW, --setgroups=HOW, --monotonic=N,"
        "--boottime=N, --mount[=FILE], --user[=FILE], --map-auto",
        _unshare,
        "May run its command.",
    ),
)
