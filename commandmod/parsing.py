"""Reads a whole line against a world."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from commandmod.model import limits
from commandmod.model.event import CommandEvent, Failing, Found, Unknown, UnknownKind
from commandmod.model.faults import failure
from commandmod.model.flows import may_have_secrets
from commandmod.model.platform import DEFAULT, Platform, Shell
from commandmod.programs.declaration import Program
from commandmod.syntax import parse_script
from commandmod.syntax.nodes import Script
from commandmod.walk.walker import Walker
from commandmod.world.blind import BlindWorld
from commandmod.world.protocols import World

if TYPE_CHECKING:
    from commandmod.walk.kept_shell import KeptShell


def parse(
    line: str, *, programs: Iterable[Program] = (), strict: bool = False, cross_check: bool = False
) -> CommandEvent:
    """What a bash command line says, without looking at any file. Never raises on a string.

    `programs` declares programs of your own, and takes precedence over the built-in declarations.
    `strict` lets an unknown word be an option or climb with `..`, and turns on `cross_check`,
    with which bashlex reads the line as well.
    """
    world, declared = BlindWorld(), tuple(programs)
    found = read(line, world, declared, DEFAULT, strict=strict, cross_check=cross_check)
    invocations, unknowns, actions = found[:3]
    if found.flows and may_have_secrets(found.flows, invocations):
        from commandmod.programs.secrets.following import Follower
        from commandmod.programs.secrets.sources import exposed_values

        actions += (*exposed_values(Follower(found.flows, invocations), found.flows, invocations, ()),)
    try:
        targets = world.targets()
    except Exception as error:  # content is lazy, so this is where a fault in computing it shows
        targets, unknowns = world.targets(described=False), (*unknowns, failure(error, line))
    reads = tuple(world.reads)
    return CommandEvent(line, invocations, targets, reads, unknowns, declared, strict, cross_check, actions)


def read(
    line: str,
    world: World,
    programs: tuple[Program, ...],
    platform: Platform,
    *,
    strict: bool,
    cross_check: bool,
    kept: KeptShell | None = None,
    failing: Failing | None = None,
) -> Found:
    """Walk the line. Its file targets go to the world."""
    if not isinstance(line, str):
        raise TypeError(f"a command line must be a str, not {type(line).__name__}")
    for program in programs:
        program.validate()
    walker = Walker(programs, world.tick, strict=strict, line_length=len(line))
    walker.failing = failing
    try:
        scripts = {shell: _parsed(line, shell, walker, cross_check=cross_check or strict) for shell in platform.shells}
        walker.walk(scripts, world, platform, kept)
    except Exception as error:  # what was found so far still counts
        walker.findings.add_unknown(failure(error, line))
    return walker.findings.close()


def _parsed(line: str, shell: Shell, walker: Walker, *, cross_check: bool) -> Script:
    if len(line) > limits.LINE_CHARACTERS:
        raise limits.LimitExceeded("characters in a line", limits.LINE_CHARACTERS)
    add = walker.findings.add_unknown
    script = parse_script(line, shell=shell, max_depth=limits.NESTING)
    if problem := script.error:
        start = min(problem.position, len(line))
        kind = UnknownKind.LIMIT if problem.limit else UnknownKind.SYNTAX
        add(Unknown(kind, problem.message, (start, min(start + 1, len(line)))))
    if cross_check and shell == "bash":  # bashlex reads no other
        from commandmod.syntax.second_reader import unseen_commands

        for word, start, end in unseen_commands(line, script):
            add(Unknown(UnknownKind.SYNTAX, f"bashlex sees a command here that we do not: {word}", (start, end)))
    return script
