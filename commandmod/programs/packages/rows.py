"""Rows for the commands that add, remove or publish a package. They all stay opaque."""

from __future__ import annotations

import re
from functools import partial

from attrs import evolve

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.hosts import host_of, is_loopback
from commandmod.programs.packages.manifests import dependencies, python_name
from commandmod.programs.tables import Row, follow_table, is_on, table

_NAME = re.compile(r"(?:[^@]+@npm:|npm:|jsr:)?(@?[\w.+/-]+)(?:[@\[=<>~!; :](?!.*[/:]).*)?")
_LOCAL = re.compile(r"[./~]|(?:file|link|workspace):|.*@workspace:|(?!.*://).*\.(?:whl|tgz|tar\.gz|deb|rpm|zip|gem)$")
_PYTHON = ("pip", "uv", "poetry", "pdm", "pipenv", "rye")
_UPLOADING_GOAL = re.compile(r"deploy|publish(?!.*Local).*")
_REGISTRY = "package-registry"
_PUBLISHED = "a published version of the package"


def adds(names: str, options: str = "") -> Program:
    return Program(names, options, run=partial(change, Does.CREATE), opaque=True)


def removes(names: str, options: str = "") -> Program:
    return Program(names, options, run=partial(change, Does.DELETE), opaque=True)


def publishes(names: str, options: str = "") -> Program:
    return Program(names, options, run=publish, opaque=True)


def withdraws(names: str, options: str = "") -> Program:
    run = Row(Does.DELETE, _REGISTRY, "the published version {}, which others may depend on", when="!undo")
    return Program(names, options, run=run, opaque=True)


def registry_client(names: str, options: str, *commands: Program) -> Program:
    summary = "Which packages it adds, removes or publishes. It stays opaque."
    return table(names, options, *commands, otherwise=_unknown_command, summary=summary)


def follow_packages(call: Call) -> Outcome:
    """For a program that has such rows among its subcommands."""
    if call.operands and values.prefix(call.operands[0]).startswith("+"):  # a toolchain, to cargo
        call.operands = call.operands[1:]
    return follow_table(call, _unknown_command)


def publish(call: Call) -> Outcome:
    registry = call.options.value("registry", "repository-url", "publish-url") or ""
    return Row(Does.CREATE, _REGISTRY, "" if is_loopback(host_of(registry)) else _PUBLISHED)(call)


def with_publishing_goals(tool: Program) -> Program:
    """Maven and Gradle take several goals, each maybe of one module: `clean :core:publish`."""

    def run(call: Call) -> Outcome:
        goals = [values.show(word).rpartition(":")[2] for word in call.operands]
        if any(map(_UPLOADING_GOAL.fullmatch, goals)) and {"-m", "--dry-run", "-h", "--help"}.isdisjoint(call.words):
            publish(call)
        return tool.run(call) if tool.run else None

    return evolve(tool, run=run)


def _unknown_command(call: Call) -> Outcome:
    may_publish = any(each.run is publish for each in call.program.subcommands)
    if may_publish and call.operands and isinstance(call.operands[0], Partial) and not call.operands[0].prefix:
        call.act(ActionKind.SERVICE, Does.CREATE, f"{call.name} {_REGISTRY}", optional=True, loss=_PUBLISHED)
    return None


def change(does: Does, call: Call) -> Outcome:
    if is_on(call.options, "dry-run"):
        return None
    # The word after an option that we don't know may be its value.
    doubtful = {each.position for each in call.options.given if not each.declared and len(each.spelling) > 1}
    present = dependencies(call) if does is Does.CREATE and call.operands else ()
    editable = [word for word in call.options.values("editable") if "://" in values.prefix(word)]
    for position, word in enumerate([*call.operands, *editable]):
        if (name := _name(call, word)) is not None:
            call.act(ActionKind.PACKAGE, Does.MODIFY if name in present else does, name, optional=position in doubtful)
    return None


def _name(call: Call, word: Value) -> Value | None:
    """Without its version. A folder or a file here is no package from outside, and a URL is its own name."""
    text = values.show(word)
    if _LOCAL.match(text):
        return None
    found = _NAME.fullmatch(text)
    if found is None or (isinstance(word, Partial) and found[1] not in word.prefix[:-1]):
        return word
    return python_name(found[1]) if call.name.startswith(_PYTHON) else found[1]
