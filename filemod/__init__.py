"""What a command line will do to this tree: the files it creates, changes, deletes and reads. Reads, never writes."""

from filemod.model import Change, ChangeKind, FileType, Forecast, Read
from filemod.resolution import forecast as forecast
from filemod.resolution import resolve, resolve_targets

__all__ = ["Change", "ChangeKind", "FileType", "Forecast", "Read", "resolve", "resolve_targets"]
