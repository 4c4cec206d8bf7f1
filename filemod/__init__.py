"""What a command line will do to this tree: the files it creates, changes, deletes and reads. Reads, never writes."""

from grounding.lazy import exports

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from commandmod.model.limits import LimitExceeded
    from filemod.forecast.resolution import resolve, resolve_targets
    from filemod.model import Change, ChangeKind, FileType, Forecast, Read

__all__ = ["Change", "ChangeKind", "FileType", "Forecast", "LimitExceeded", "Read", "resolve", "resolve_targets"]
__getattr__, __dir__ = exports(__name__, "commandmod.model.limits", "filemod.model", "filemod.forecast.resolution")
