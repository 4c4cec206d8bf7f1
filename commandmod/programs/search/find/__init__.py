"""find. Unless it removes, writes or runs something, the tree is walked only if its output is asked for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from commandmod.languages.effort import GaveUp, Invalid
from commandmod.languages.find.model import ACTIONS, PRINTERS, Query
from commandmod.model import values
from commandmod.model.content import Content, Lazy
from commandmod.model.once import once
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.search.unordered import records_of

_EFFECTS = ACTIONS.difference(PRINTERS)


def _find(call: Call) -> Outcome:
    acts = not _EFFECTS.isdisjoint(call.words)
    _note_starts(call)
    if not (acts or call.tested or call.output_used or "-files0-from" in call.words):
        return None
    from commandmod.languages.find.parser import NeedsGnu, parse_find

    try:
        query = parse_find(call.words, bsd=call.bsd)
    except NeedsGnu:  # that reading is followed too
        call.out("")
        return False
    except (Invalid, GaveUp) as reason:
        # An unknown word may be several, which mend the expression.
        if isinstance(reason, Invalid) and all(isinstance(word, str) for word in call.words):
            if acts:
                call.incomplete("another find may take the expression that we refuse")
            call.out("")
            return False
        return call.unknown_program("the expression of find can't be read") if acts else None
    if query.starts_from is not None:
        query = query._replace(starts=tuple(records_of(call.input(query.starts_from)[1], "\0")))
        call.look_at(query.starts)
    starts = [(start, call.locate(values.single(start))) for start in query.starts]
    call.complain()
    success = None if query.uses("-xtype") else True  # a link that loops is an error for it
    if not query.uses(*_EFFECTS):
        return _print(call, query, starts) and success
    from commandmod.programs.search.find.actions import Performer

    return Performer(call, _checked(query)).run(starts) and success


def _note_starts(call: Call) -> None:
    """Without the parser, which most lines don't need. To BSD's find, `-f` names one too."""
    words = dropwhile(lambda word: re.fullmatch(r"-[DEHLPXdfsx]+|-O\d|--", values.show(word)), call.words)
    starts = [*takewhile(lambda word: word not in ("!", "(") and values.prefix(word)[:1] != "-", words)]
    starts += (word for before, word in pairwise(call.words) if before == "-f")
    follows = any(re.fullmatch(r"-[EHPXdsx]*L[EHPXdsx]*|-follow", values.show(word)) for word in call.words)
    call.look_at(starts or ["."], "always" if follows else "starts")


def _needs_gnu(words: Sequence[Value]) -> bool:
    from commandmod.languages.find.parser import NeedsGnu, parse_find

    try:
        parse_find(words, bsd=True)
    except (Invalid, GaveUp) as reason:
        return isinstance(reason, NeedsGnu)
    return False


def _checked(query: Query) -> Query:
    from commandmod.programs.search.find.predicates import may_be_refused

    return query._replace(doubtful=True) if any(map(may_be_refused, query.primaries)) else query


def _print(call: Call, query: Query, starts: list[tuple[Value, str | None]]) -> Outcome:
    if not call.output_used:  # whether it can read every directory is not worth a walk
        return False if any(call.stat(start, follow=False).exists is False for start, _ in starts) else None
    view, tick = call.snapshot(), call.world.tick

    @once
    def result() -> tuple[Outcome, Content]:
        from commandmod.programs.search.find.actions import Printer

        return Printer(view).run(_checked(query), starts, tick)

    call.out(Lazy(lambda: result()[1]))
    return result()[0] if call.tested else None


PROGRAMS = (
    Program(
        "find",
        order="none",
        run=_find,
        bsd=Program("find", order="none", run=_find, misreads=_needs_gnu),
        summary="Evaluates its expression on the tree: `-delete`, `-exec`, `-execdir`, `-fprint` and what it prints. "
        "A test on time or owner makes a match possible, not certain.",
    ),
)
