"""What a bash command line says: the programs it runs and the files it names. No disk, process, clock or environment.

>>> [(call.bin, call.cwd) for call in parse("cd docs && sudo rm api.md").invocations]
[('cd', '.'), ('sudo', 'docs'), ('rm', 'docs')]
"""

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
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


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that a hook pays only for what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"parse": "parsing", "Program": "programs.declaration"}.get(name, "model.event")
    return globals().setdefault(name, getattr(__import__(f"{__name__}.{home}", fromlist=[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
