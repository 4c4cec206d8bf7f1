"""Decides whether a change is grounded, and says what to do if it is not."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from filemod.model import Change, ChangeKind, FileType, Forecast
from grounding.grammar import TOOL_RESULT, USER, Citation
from grounding.transcripts.search import Match, Miss, Search
from guardcheck.messages.text import printable, shorten
from guardcheck.state.conversation import Source, look_through

_SPEAKERS = {USER: "the user typed", TOOL_RESULT: "a tool printed"}
_SHOWN_QUOTE = 120


class Evidence:
    """The citations of one line. The transcript is read once, and only if the line cites something."""

    def __init__(self, forecast: Forecast, transcript: Source) -> None:
        self._forecast, self._transcript = forecast, transcript
        self._grounded = [(step, step.grounded) for step in forecast.steps if step.grounded]

    def objection(self, change: Change, pools: Sequence[str]) -> str | None:
        """None if the change's own command quotes words from one of the pools."""
        command = change.grounded
        results = [self._result(citation, pools) for citation in command.citations] if command else []
        if any(not isinstance(result, str) for result in results):
            return None
        if command and results:
            why = f'The quote "{printable(shorten(command.citations[0].quote, _SHOWN_QUOTE))}" {results[0]}.'
        elif command:
            why = "This sr-file command carries no quote that is known before it runs."
        else:
            why = f"This file changes only on words that {_speakers(pools)}."
        form = _form(change, self._forecast.cwd, pools)
        return f"{why} Quote three or more words exactly, or a whole message: {form} Without such words, ask the user."

    def citations(self) -> tuple[dict[str, Any], ...]:
        """Each citation with where it was found, as in the JSON report."""
        cited = ((step, citation) for step, command in self._grounded for citation in command.citations)
        distinct = dict.fromkeys((step.path, each) for step, each in cited if step.type is not FileType.DIRECTORY)
        return tuple(_listed(path, each, self._result(each, each.sources)) for path, each in distinct)

    def _result(self, citation: Citation, pools: Sequence[str]) -> Match | str:
        """Where it was found, or the end of a sentence that says why not."""
        shared = [pool for pool in citation.sources if pool in pools]
        if not shared:
            return f"is cited as {','.join(citation.sources)}, and the rule asks for {' or '.join(pools)}"
        search, unreadable = self._search
        results = [search.result(citation.quote, pool) for pool in shared]
        for result in results:
            if isinstance(result, Match):
                return result
        if unreadable:
            return f"can't be checked: {printable(unreadable)}"
        if Miss.ECHO in results:
            return "was printed only by a call that had supplied those words itself"
        if Miss.SHORT in results:
            return "has fewer than three words and is not a whole message"
        return f"was not found in what {_speakers(shared)}"

    @cached_property
    def _search(self) -> tuple[Search, str | None]:
        search = Search(citation for _, command in self._grounded for citation in command.citations)
        return search, look_through(self._transcript, search)


def _speakers(pools: Sequence[str]) -> str:
    return " or ".join(_SPEAKERS[pool] for pool in pools)


def _form(change: Change, cwd: str, pools: Sequence[str]) -> str:
    """The `sr-file` command that would make such a change, from the directory where the line starts."""
    path = shlex.quote(_spelled(change.location, cwd))
    cite = f"--cite:{','.join(pools)} 'QUOTE'"
    write, edit = f"write {path} --content 'TEXT'", f"edit {path} --old-string 'OLD' --new-string 'NEW'"
    forms = {ChangeKind.DELETE: [f"delete {path}"], ChangeKind.CREATE: [write]}.get(change.kind, [edit, write])
    return " or ".join(f"`{printable(f'{_program()} {form}')} {cite}`" for form in forms) + "."


def _program() -> str:
    """A hook is registered by its absolute path, so the program that is installed beside it may not be on the PATH."""
    if any(os.path.isfile(os.path.join(folder, "sr-file")) for folder in os.get_exec_path()):
        return "sr-file"
    beside = os.path.join(os.path.dirname(sys.executable), "sr-file")
    return shlex.quote(beside) if os.path.isfile(beside) else "sr-file"


def _spelled(location: str, cwd: str) -> str:
    relative = os.path.relpath(location, cwd)
    if relative.startswith("../"):
        return location
    return f"./{relative}" if relative.startswith("-") else relative


def _listed(path: str, citation: Citation, result: Match | str) -> dict[str, Any]:
    match = None if isinstance(result, str) else result
    return {
        "path": path,
        "quote": citation.quote,
        "sources": list(citation.sources),
        "found": match is not None,
        "source": match and match.pool,
        "transcript": match and match.origin,
        "line": (match and match.line) or None,  # a prompt that the transcript doesn't hold yet has no line
        "message": match and match.message,
        "problem": None if match else f"The quote {result}.",
    }
