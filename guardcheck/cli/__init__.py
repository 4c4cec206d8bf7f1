"""The command line. Each command is a module with `run(arguments) -> int`, imported only when it is asked for."""

import os
import sys

COMMANDS = {
    "explain": "show all that a line will run, change and read",
    "init": "write a starting policy",
    "rules": "list the rules in force",
    "test": "run the rules' examples, and case files",
    "replay": "say what the policy would stop in a transcript or history",
    "diff": "hold commits, the index or the work tree to the file rules",
    "hook": "answer one event of an agent's harness",
    "install": "register the hook with a harness",
    "uninstall": "remove the hook from a harness",
    "doctor": "report what is and isn't active",
    "brief": "print the rules in plain words, for an agent",
    "undo": "reverse what a call did to files and local refs",
    "log": "show what the hooks refused",
    "decide": "lift a rule narrowly, on record",
    "decisions": "list and search the recorded decisions",
    "learn": "record a lasting fact, for agents to be told",
    "resume": "show what earlier conversations left open or owed",
}
USAGE_ERROR = 2
_VALUED = ("--cwd", "--policy", "--policy-ref", "--transcript")
_SWITCHES = ("--json", "--cross-check")
_REPORTING = (
    "explain",
    "rules",
    "replay",
    "diff",
    "undo",
    "log",
    "decisions",
)  # `--json test` is a line, since `test` has no --json


def main(arguments: list[str] | None = None) -> int:
    """Run `guard-check`, and return its exit status."""
    if arguments is None:
        _restart_in_utf8()
        _put_pythonpath_last()
    words = sys.argv[1:] if arguments is None else arguments
    name, rest = _choose(words)
    # The hook answers its own errors, in the form that its harness takes as a refusal.
    if name == "hook" and rest not in (["-h"], ["--help"]):
        return _run(name, rest)

    from guardcheck.cli.failures import reporting_failures

    return reporting_failures(lambda: _run(name, rest))


def _restart_in_utf8() -> None:
    """In another encoding, a file's name would be one text in a policy and another in an argument."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _put_pythonpath_last() -> None:
    """With `PYTHONPATH=src`, a project's `src/token.py` would stand in for the standard library's."""
    if (given := os.environ.get("PYTHONPATH")) and not sys.flags.ignore_environment:
        sys.path.sort(key={os.path.abspath(folder) for folder in given.split(os.pathsep)}.__contains__)


def _choose(words: list[str]) -> tuple[str, list[str]]:
    """The command and its arguments. Options may stand before it."""
    index, names = 0, tuple(COMMANDS)
    while index < len(words) and (option := words[index].partition("=")[0]) in _VALUED + _SWITCHES:
        index += 2 if words[index] in _VALUED else 1
        if option in _SWITCHES:
            names = _REPORTING
    if index < len(words) and words[index] in names:
        return words[index], words[:index] + words[index + 1 :]
    return "check", words


def _run(name: str, arguments: list[str]) -> int:
    status: int = __import__(f"{__name__}.{name}", fromlist=["run"]).run(arguments)
    return status
