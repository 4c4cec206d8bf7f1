"""What a bash command line says: the programs it runs and the files it names. No disk, process, clock or environment.

>>> [(call.bin, call.cwd) for call in parse("cd docs && sudo rm api.md").invocations]
[('cd', '.'), ('sudo', 'docs'), ('rm', 'docs')]
"""

from grounding.lazy import exports

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from commandmod.model.actions import Action, ActionKind, Does
    from commandmod.model.event import (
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
    from commandmod.parsing import parse
    from commandmod.programs.declaration import Program

__all__ = [
    "Action",
    "ActionKind",
    "CommandEvent",
    "Does",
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
__getattr__, __dir__ = exports(
    __name__,
    "commandmod.model.event",
    "commandmod.model.actions",
    "commandmod.programs.declaration",
    "commandmod.parsing",
)
