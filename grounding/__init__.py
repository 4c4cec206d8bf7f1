"""The `sr-file` grammar: a change to one file, with the words that asked for it.

>>> parse(["sr-file", "delete", "TODO.md", "--cite:user", "drop the todo list"]).citations
(Citation(quote='drop the todo list', sources=('user',)),)

Importing this package reads nothing. Transcripts are read by `grounding.transcripts`.
"""

from grounding.lazy import exports

TYPE_CHECKING = False  # spares the import of `typing`
if TYPE_CHECKING:
    from grounding.grammar import Citation, FileCommand, GrammarError, parse

__all__ = ["Citation", "FileCommand", "GrammarError", "parse"]
__getattr__, __dir__ = exports(__name__, "grounding.grammar")
