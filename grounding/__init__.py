"""The `sr-file` grammar: a change to one file, with the words that asked for it.

>>> parse(["sr-file", "delete", "TODO.md", "--cite:user", "drop the todo list"]).citations
(Citation(quote='drop the todo list', sources=('user',)),)

Importing this package reads nothing. Transcripts are read by `grounding.transcripts`.
"""

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from grounding.grammar import Citation, FileCommand, GrammarError, parse

__all__ = ["Citation", "FileCommand", "GrammarError", "parse"]


def __getattr__(name: str) -> object:
    """Names are imported on first use, so that a hook pays only for what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(__import__(f"{__name__}.grammar", fromlist=[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
