"""rtk, which runs a command and shortens its output. A subcommand that is not listed here is the command itself."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import scan

_REPORTS = ("gain", "cc-economics", "discover", "session", "rewrite", "deps")
_ADMINISTRATION = ("init", "config", "learn", "hook", "hook-audit", "trust", "untrust", "verify", "telemetry", "format")
_FILE_READER = Program("read", "-l --level=NAME, -m --max-lines=N, --tail-lines=N, -n, -d --depth=N, --model=NAME")
_FIND = Program("find", "-m --max=N, -t --file-type=TYPE")
_LINTERS = ("eslint", "biome", "stylelint", "ruff", "pylint", "mypy", "flake8")
_FORMATTERS = {"prettier": ["prettier"], "biome": ["biome"], "black": ["black", "--check"], "ruff": ["ruff", "format"]}
# Before any other word, rtk puts `run`.
_NPM_COMMANDS = frozenset(
    """run install i ci uninstall remove rm update up list ls outdated init create publish unpublish pack link audit
    exec explain view info show search config cache prune dedupe version test t start stop restart rebuild
    owner""".split()
)


def _rtk(call: Call) -> Outcome:
    if not call.operands:
        return None
    if call.options.undeclared:
        call.opaque("an option of rtk is not known")
    name, *words = call.operands
    if name == "proxy":
        return _proxy(call, words[words[:1] == ["--"] :])
    if name in _REPORTS:
        call.incomplete(f"what rtk {name} reads is not modelled")
        return None
    if (command := _command(name, words)) is None:
        return call.opaque()
    if not call.output_used:
        outcome = call.run(command)
    else:
        with call.capturing() as printed:
            outcome = call.run(command)
        call.out(content.derive(lambda _: None, printed[0]))
    return values.failing_with(outcome) if command[0] == name else None  # if not, it only has the same effects


def _proxy(call: Call, words: Sequence[Value]) -> Outcome:
    """It splits a lone word as a shell would, but gives no operator a meaning."""
    if len(words) == 1 and isinstance(words[0], str):
        try:
            words = shlex.split(words[0])
        except ValueError:
            return call.unknown_program("the command of rtk proxy is not understood")
    return call.run(words)


def _command(name: Value, words: list[Value]) -> Sequence[Value] | None:
    """What the subcommand runs, or a command with the same effects."""
    match [name, *words]:
        case ["run", "-c" | "--command", code]:
            return ["sh", "-c", code]
        case ["err" | "test" | "summary" | "run", *_]:
            return ["sh", "-c", values.join(" ", words[words[:1] == ["--"] :])]
        case ["read" | "smart" | "json" | "log", *_]:
            return ["cat", "--", *scan(_FILE_READER, words).operands]
        case ["grep", *_]:
            return _search(words)
        case ["find", *_] if (found := scan(_FIND, words)).operands and not found.undeclared:
            pattern, *places = found.operands
            return ["find", *(places or ["."]), "-name", pattern]
        case ["env", *_] if all(values.prefix(word).startswith("-") for word in words[:1]):
            return ["env"]
        case ["format", str(formatter), *rest] if formatter in _FORMATTERS:
            return [*_FORMATTERS[formatter], *rest]
    return None if name in _ADMINISTRATION else _completed(name, words)


def _search(words: list[Value]) -> Sequence[Value]:
    """It tries rg, with `\\|` made `|`. If rg is missing or refuses an option, `grep -r` searches every file."""
    if any(re.match(r"-[a-zA-Z]*[rRE]|--(?:in|ex)clude", values.prefix(word)) for word in words):
        return ["grep", "-r", *words]
    return ["rg", "-uu", *(word.replace("\\|", "|") if isinstance(word, str) else word for word in words)]


def _completed(name: Value, words: list[Value]) -> Sequence[Value]:
    """The command, with the words that rtk fills in."""
    match [name, *words]:
        case ["git", "add"]:
            return ["git", "add", "."]
        case ["npm", str(first), *_] if first not in _NPM_COMMANDS and not first.startswith("-"):
            return ["npm", "run", *words]
        case ["lint", *_]:
            return words if words and words[0] in _LINTERS else ["eslint", *words]
        case ["kubectl", "pods" | "services", *_]:
            return ["kubectl", "get", *words]
        case ["prisma", "db-push", *rest]:
            return ["prisma", "db", "push", *rest]
    implied = {"next": ("build",), "ruff": ("check", "format", "version"), "golangci-lint": ("run", "config", "fmt")}
    if (subcommands := implied.get(values.show(name))) and not (words and words[0] in subcommands):
        return [name, subcommands[0], *words]
    return [name, *words]


PROGRAMS = (
    Program(
        "rtk",
        "-v --verbose, -u --ultra-compact, --skip-env",
        "COMMAND",
        order="first",
        run=_rtk,
        lenient=True,
        summary="Runs the command that it stands for. The output and the status are not known.",
    ),
)
