"""What a bash command line says: the programs it runs and the files it names. No disk, process, clock or environment.

>>> [(call.bin, call.cwd) for call in parse("cd docs && sudo rm api.md").invocations]
[('cd', '.'), ('sudo', 'docs'), ('rm', 'docs')]
"""

from commandmod.model import (
    CommandEvent,
    Effect,
    FileTarget,
    Invocation,
    Payload,
    PayloadKind,
    ReadTarget,
    Unknown,
    UnknownKind,
)
from commandmod.programs.declaration import Program
from commandmod.reading import parse

__all__ = [
    "CommandEvent",
    "Effect",
    "FileTarget",
    "Invocation",
    "Payload",
    "PayloadKind",
    "Program",
    "ReadTarget",
    "Unknown",
    "UnknownKind",
    "parse",
]
