"""Programs with commands, such as `gh pr view`, declared as a table with a row for each.

    table("gh", "-R --repo=NAME", group("repo", reads("view", "--json=FIELDS"), deletes("delete", loss="{}")))

A command takes the options of the groups above it too. It is complete only if it has a row and all its options are
declared, so one that opens a browser or an editor is left out. A command with no row is known by its verb alone.

Beside the usual roles, a value may be `SEND` (text that leaves the machine), `SEND_FILE`, `UPLOAD` (a file or
a folder), `SOURCE` (its own file, or the URL of one), `FORGE` (a host), `REPOSITORY` (maybe with its host), `JQ`
(a filter for the output) or `CONFIG` (settings, which can name a program to run).
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import Any

from attrs import frozen

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs import roles, verbs
from commandmod.programs.building import note_build
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.notation import operand_roles
from commandmod.programs.omissions import may_be_option
from commandmod.programs.scanner import Arguments, scan
from commandmod.programs.sending import print_credential, send

_ENVIRONMENT = re.compile(r"(?<![\w.])env\b|\.\.env\b|\bENV\b")
_OFF = ("false", "f", "none", "0")
# In a URL, in `git@HOST:OWNER/NAME`, or in `HOST/OWNER/NAME`.
_FORGE = re.compile(r"(?:\w+://)?(?:[^/@]*@)?([^/:]*)(?::|/[^/]*/)")
_OWN_SETTINGS = frozenset("config configure auth context alias cache components extension plugin plugins".split())
_CREDENTIALS = ("token", "password", "secret value", "secret access", "connection string", "credentials")


@frozen
class Row:
    """What a command does. In its texts, `{}` stands for the operands."""

    does: Does | None  # None: it leaves the service alone
    resource: str = ""  # by default the group's name, or else the command's
    loss: str = ""  # what is then gone or given away for good
    prints: str = ""  # the store of a credential that it prints
    when: str = ""  # `loss` and `prints` need one of these options (`force`, `visibility=public`) and no `!option`
    beyond: str = ""  # what else it does, if that changes no file of ours
    opaque: bool = False  # it may change files
    switches: bool = False  # it checks out another git branch
    kind: ActionKind = ActionKind.SERVICE
    target: str = ""  # in place of the program and its resource

    def __call__(self, call: Call, resource: Value = "") -> Outcome:
        if "--help" in call.words[-1:] and call.options.has("help"):
            return None
        data, trees = _follow_roles(call)
        names = " ".join(map(values.show, call.operands or call.options.values("name")))
        holds = _holds(call.options, self.when)
        does, loss = self.does, " ".join(self.loss.replace("{}", names).split()) if holds else ""
        if does and is_on(call.options, "dry-run"):
            does, loss = Does.READ, ""
        for target in self._targets(call, self.resource or resource) if does else ():
            send(call, self.kind, does or Does.READ, target, data, trees=trees, loss=loss)
        if self.switches:
            from commandmod.programs.git.state.git_call import switched

            switched(call, call.options.value("branch") or values.UNKNOWN)
        if self.prints and holds:
            print_credential(call, self.prints.replace("{}", names).strip())
        if self.beyond:
            call.incomplete(f"{call.name} {self.beyond}")
        return call.opaque() if self.opaque else None

    def _targets(self, call: Call, resource: Value) -> Sequence[Value]:
        if self.target == "{}":
            return call.operands or [values.UNKNOWN]
        return [self.target or values.concat(call.name, " ", resource)]


def row(does: Does | None, names: str, options: str = "", operands: str = "", **facts: Any) -> Program:
    """`facts` are the fields of `Row`."""
    return Program(names, options, operands, run=Row(does, **facts))


reads = partial(row, Does.READ)
creates = partial(row, Does.CREATE)
modifies = partial(row, Does.MODIFY)
deletes = partial(row, Does.DELETE)
local = partial(row, None)


def group(names: str, *commands: Program, options: str = "") -> Program:
    return Program(names, options, subcommands=commands)


def table(
    names: str, options: str, *commands: Program, otherwise: Callable[[Call], Outcome] | None = None, summary: str = ""
) -> Program:
    """`otherwise` stands for the commands that have no row, in place of the reading of verbs."""
    run = partial(follow_table, otherwise=otherwise)
    summary = summary or "Its commands are known by their verbs, and stay opaque."
    return Program(names, options, subcommands=commands, run=run, lenient=True, summary=summary)


def follow_table(call: Call, otherwise: Callable[[Call], Outcome] | None = None) -> Outcome:
    command, declared, path = call.program, call.program.options, list[str]()
    known = _is_declared(call.options, call.words)
    while chosen := _next_command(call, command):
        command, declared = chosen, f"{declared},{chosen.options}"
        path.append(chosen.name.split()[0] if chosen.subcommands else str(call.operands[0]))
        options = scan(_with_options(chosen, declared), call.operands[1:])
        known = known and _is_declared(options, call.operands)
        call.options, call.operands = _after(call.options, options), options.operands
    call.program = command
    has_row = bool(path) and not command.subcommands
    leading = list(takewhile(lambda word: not values.prefix(word).startswith("-"), call.operands))
    if not has_row:  # the scanner has stopped at the first operand
        options = scan(Program(command.name, declared), call.operands)
        call.options, call.operands = _after(call.options, options), options.operands
    if _asks_for_help(call, has_row):
        return None if has_row or not call.operands else call.opaque()
    if not has_row:
        (otherwise or partial(_read_verbs, path=path, leading=len(leading)))(call)
        return call.opaque()
    if command.builds:
        note_build(call)
    outcome = command.run(call, path[0]) if isinstance(command.run, Row) else command.run and command.run(call)
    if command.opaque:
        return call.opaque()
    if not known:
        return call.opaque(f"an option of {call.name} {' '.join(path)} is not known")
    if command.order != "first" and any(map(may_be_option, call.operands[: call.options.separator])):
        call.incomplete(f"unknown words may be options of {call.name}")
    return outcome


def _next_command(call: Call, command: Program) -> Program | None:
    """An option that we don't know may have taken the first word as its value."""
    if not call.operands or command.subcommand(call.operands[0]):
        return command.subcommand(call.operands[0]) if call.operands else None
    last = call.options.given[-1] if call.options.given else None
    if last is None or last.declared or last.value is not None or last.position or not command.subcommands:
        return None
    rest = scan(_with_options(command, command.options), call.operands[1:]).operands
    if chosen := command.subcommand(rest[0]) if rest else None:
        call.operands = rest
    return chosen


def is_on(options: Arguments, name: str) -> bool:
    """A switch can be given and yet be off, as in `--dry-run=none`."""
    value = options.value(name)
    return options.has(name) and (value is None or (isinstance(value, str) and value.lower() not in _OFF))


@cache
def _with_options(command: Program, options: str) -> Program:
    return Program(command.name, options, order=command.order, subcommands=command.subcommands)


def _after(earlier: Arguments, later: Arguments) -> Arguments:
    both = Arguments()
    for option in (*earlier.given, *later.given):
        both.add(option)
    both.operands, both.separator = later.operands, later.separator
    return both


def _is_declared(options: Arguments, words: Sequence[Value]) -> bool:
    """In full: these programs take no abbreviation, so `--all` is not short for `--all-namespaces`."""
    written = {values.prefix(word).partition("=")[0].lstrip("-") for word in words}
    return all(each.declared and (len(each.spelling) == 1 or each.spelling in written) for each in options.given)


def _asks_for_help(call: Call, has_row: bool) -> bool:
    if not (has_row or call.operands) and list(call.words) in (["--version"], ["-v"], ["-V"]):
        return True
    if call.operands[0 if has_row else -1 :] == ["help"] and call.name == "aws":
        return True
    # An option that is not declared, such as `-refresh`, is scanned as letters.
    asked = [option for option in call.options.given if option.name == "help"]
    if any(each.value is not None for each in asked):  # `--help=false`
        return False
    if not any(f"-{each.spelling}" in call.words or f"--{each.spelling}" in call.words for each in asked):
        return False
    if set(call.options.undeclared) - {"help"} or call.words[-1] not in ("-h", "-help", "--help"):
        call.incomplete(f"{call.name} may take the request for help for another option, or for its value")
    return True


def _holds(options: Arguments, condition: str) -> bool:
    needed = [term.partition("=") for term in condition.split() if term[0] != "!"]
    if any(is_on(options, term[1:]) for term in condition.split() if term[0] == "!"):
        return False
    return not needed or any(
        any(values.may_equal(wanted, _lower(given)) is not False for given in options.values(name))
        if wanted
        else options.has(name) and options.value(name) not in _OFF
        for name, _, wanted in needed
    )


def _lower(value: Value) -> Value:
    return value.lower() if isinstance(value, str) else value


def _follow_roles(call: Call) -> tuple[list[Content | Value], list[Value]]:
    """Acts on the files that its words name, and gives the data and the trees that it sends."""
    data: list[Content | Value] = []
    trees: list[Value] = []
    given = [(option.role, option.value) for option in call.options.given if option.value is not None]
    for role, value in (
        *given,
        *zip(operand_roles(call.program.operands, len(call.operands)), call.operands, strict=True),
    ):
        if role == "SEND":
            data.append(value)
        elif role == "SEND_FILE" or (role == "UPLOAD" and value == "-"):
            data.append(call.input(value)[1])
        elif role in ("UPLOAD", "SOURCE") and "://" in values.prefix(value):
            call.incomplete(f"{call.name} may fetch {values.show(value)}")
        elif role == "UPLOAD":
            trees.append(value)
        elif role in ("FORGE", "REPOSITORY") and not _is_usual_forge(value, named=role == "FORGE"):
            call.incomplete(f"{call.name} may be sent to another host, with its credentials")
        elif role == "CONFIG":
            call.incomplete(f"the settings that {call.name} is given can name a program to run")
        elif role == "JQ" and (not isinstance(value, str) or _ENVIRONMENT.search(value)):
            call.incomplete(f"the filter that {call.name} is given may print the environment")
        else:
            roles.act(call, role, value)
    return data, trees


def _is_usual_forge(word: Value, *, named: bool) -> bool:
    """If the host is not `named` by itself, the word is a repository, which may start with one."""
    if not isinstance(word, str):
        return False
    host = word if named else found[1] if (found := _FORGE.match(word)) and set(found[0]) & {".", ":"} else None
    return host in (None, "github.com", "gitlab.com")


def _read_verbs(call: Call, path: Sequence[str], leading: int) -> Outcome:
    """A command with no row, as in `doctl compute droplet delete web`. After the `leading` words come options."""
    data, _ = _follow_roles(call)
    words = [*path, *map(values.show, call.operands[: call.options.separator or None])]
    verb = verbs.find(words[len(path) :][:leading]) or verbs.find(words[len(path) :])
    if verb is None:
        _unknown_verb(call, path, words)
        return None
    position = len(path) + verb.position
    nouns = [*words[:position], *verb.nouns]
    target = f"{call.name} {nouns[0] if nouns else 'resources'}"
    does, loss = Does.READ if is_on(call.options, "dry-run") else verb.does, ""
    if does is Does.DELETE and not verbs.is_routine(nouns) and words[0] not in _OWN_SETTINGS:
        names = [*words[position + 1 :], *map(values.show, call.options.values("name"))][:3]
        loss = " ".join([f"{call.name}'s", *(nouns or ["resources"]), *names])
    send(call, ActionKind.SERVICE, does, target, [*data, *call.operands], loss=loss)
    lists = verbs.split(words[position])[0] in ("list", "ls", "describe")
    if does is Does.READ and not lists and " ".join(verbs.split(" ".join(nouns))).endswith(_CREDENTIALS):
        print_credential(call, target)
    return None


def _unknown_verb(call: Call, path: Sequence[str], words: Sequence[str]) -> None:
    if not call.operands:
        return
    target = values.concat(call.name, " ", path[0] if path else call.operands[0])
    rows = (each.run for each in call.program.subcommands if isinstance(each.run, Row))
    may_lose = not path or any(each.loss and not each.when for each in rows)
    if isinstance(call.operands[0], Partial) and not values.prefix(call.operands[0]) and may_lose:
        loss = f"whatever {call.name} {' '.join(words)} deletes"
        call.act(ActionKind.SERVICE, Does.DELETE, target, optional=True, loss=loss)
    else:
        call.act(ActionKind.SERVICE, Does.MODIFY, target, optional=True)
