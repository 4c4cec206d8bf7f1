"""What a command line will do to this tree: the files it creates, changes, deletes and reads. Reads, never writes."""

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from commandmod.model.limits import LimitExceeded
    from filemod.forecast.resolution import resolve, resolve_targets
    from filemod.model import Change, ChangeKind, FileType, Forecast, Read

__all__ = ["Change", "ChangeKind", "FileType", "Forecast", "LimitExceeded", "Read", "resolve", "resolve_targets"]
_HOMES = {
    "LimitExceeded": "commandmod.model.limits",
    "resolve": "filemod.forecast.resolution",
    "resolve_targets": "filemod.forecast.resolution",
}


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that a hook pays only for what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(__import__(_HOMES.get(name, "filemod.model"), fromlist=[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
