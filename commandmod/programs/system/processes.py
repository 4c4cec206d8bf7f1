"""kill, pkill and killall. Ending one process is everyday work; ending all of a runtime ends the user's too."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.event import Invocation
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments, scan

# Programs that run many unrelated things: runtimes, shells, terminals, editors, browsers and agents.
_SHARED = re.compile(
    r"node(?:js)?|bun|deno|npm|python[\d.]*|java|ruby|php|perl|dotnet|electron|(?:ba|z|fi|da)?sh|tmux|screen|sshd?"
    r"|terminal|iterm2?|code|cursor|n?vim|emacs|(?:google )?chrome|firefox|safari|claude|codex|gemini|docker"
    r"|systemd|launchd|xorg|windowserver|loginwindow",
    re.IGNORECASE,
)
_EVERYTHING = "every process of the user, with its unsaved work"
_NOT_ENDING = frozenset("HUP 1 STOP TSTP CONT USR1 USR2 WINCH INFO".split())
_SIGNAL = re.compile(r"-(?:\d+|(?:SIG)?[A-Z]{3,6}[12]?|(?:sig)?(?:kill|term|int|hup|quit|stop|cont|usr[12]))")
_NARROWING = ("newest", "oldest", "parent", "pgroup", "session", "terminal", "pidfile", "older-than", "younger-than")


def kill(call: Call) -> Outcome:
    words = list(call.words)
    if words[:1] in (["-l"], ["-L"], ["--help"]):
        return None
    words = [word for word in words if word != "--help"]
    signal: Value = "TERM"
    if words[:1] in (["-s"], ["-n"], ["--signal"]) and words[1:]:
        signal, words = words[1], words[2:]
    elif words and words[0] != "--" and values.prefix(words[0]).startswith("-"):
        signal, words = values.drop_prefix(words[0], 1), words[1:]
    for process in words[words[:1] == ["--"] :]:
        _signal(
            call, signal, process, _EVERYTHING if process in ("-1", "1") else _listed_loss(call.producers([process]))
        )
    return None


def _listed_loss(producers: Sequence[Invocation]) -> str:
    """For `kill $(pgrep node)` and `ps aux | grep node | awk … | xargs kill`."""
    names = [each.bin for each in producers]
    if "head" in names or "tail" in names:
        return ""
    patterns: list[Value] = []
    for each in producers:
        if each.bin in ("pgrep", "pidof", "grep", "egrep", "rg"):
            found = scan(_PKILL if each.bin == "pgrep" else _SEARCH, each.words[1:])
            if found.has(*_NARROWING):
                return ""
            patterns += [] if found.has("v") else found.operands[:1]
    losses = [_loss(pattern) for pattern in patterns]
    return losses[0] if losses and all(losses) and not {"ps", "pgrep", "pidof"}.isdisjoint(names) else ""


def _by_name(call: Call) -> Outcome:
    signals = [word for word in call.words[:2] if isinstance(word, str) and _SIGNAL.fullmatch(word)]
    options: Arguments = scan(call.program, [word for word in call.words if word not in signals[:1]])
    if options.has("help", "version", "list"):
        return None
    signal = options.value("signal") or (signals[0][1:] if signals else "TERM")
    narrowed = options.has(*_NARROWING)
    for pattern in options.operands:
        _signal(call, signal, pattern, "" if narrowed else _loss(pattern))
    if not options.operands and (options.given or call.name == "killall5"):
        _signal(call, signal, values.UNKNOWN, "" if narrowed or options.undeclared else _EVERYTHING)
    return None


def _loss(pattern: Value) -> str:
    if not isinstance(pattern, str):
        return ""
    for choice in pattern.split("|"):
        name = re.sub(r"\.[*+]|[][()^$]", "", choice).strip()
        if name in ("", "."):
            return _EVERYTHING
        if _SHARED.fullmatch(name):
            return f"every {name} process on this machine, whoever started it"
    return ""


def _signal(call: Call, signal: Value, process: Value, loss: str) -> None:
    name = values.show(signal).upper().removeprefix("SIG")
    if name == "0":
        call.act(ActionKind.PROCESS, Does.READ, process)
    elif name in _NOT_ENDING:  # a hangup ends what does not expect it
        hangs_up = name in ("HUP", "1") and process != "1"
        call.act(ActionKind.PROCESS, Does.MODIFY, process, loss=loss if hangs_up and loss == _EVERYTHING else "")
    else:
        call.act(ActionKind.PROCESS, Does.DELETE, process, loss=loss)


def _fuser(call: Call) -> Outcome:
    for user_of in call.operands if call.options.has("kill") else ():
        call.act(ActionKind.PROCESS, Does.DELETE, user_of)
    return None


_SEARCH = Program("grep", "-v, -i, -E, -w")
_PKILL = Program(
    "pkill",
    "--signal=NAME, -f --full, -x --exact, -i --ignore-case, -e --echo, -c --count, -l, -a, -n --newest, -o --oldest,"
    "-P --parent=PID, -g --pgroup=ID, -s --session=ID, -t --terminal=NAME, -F --pidfile=FILE, -u --euid=USER,"
    "-U --uid=USER, -NUM, -h --help, -V --version",
    run=_by_name,
    lenient=True,
    summary="Signals the processes that match.",
)

PROGRAMS = (
    _PKILL,
    Program(
        "killall killall5",
        "-s --signal=NAME, -u --user=USER, -q --quiet, -v --verbose, -w --wait, -r --regexp, -e --exact, -l --list,"
        "-o --older-than=TIME, -y --younger-than=TIME, -NUM, -V --version, --help",
        run=_by_name,
        lenient=True,
        summary=_PKILL.summary,
    ),
    Program(
        "fuser",
        "-k --kill, -n --namespace=NAME, -v --verbose, -s --silent",
        run=_fuser,
        lenient=True,
        summary="With `-k`, ends the processes that use a file or port.",
    ),
)
