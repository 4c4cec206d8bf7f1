"""`guard-check resume`: where earlier conversations left off."""

from __future__ import annotations

from guardcheck.cli.options import load_guard, parser_for
from guardcheck.guard import rulebook_of
from guardcheck.hooks.turns.leftovers import still_owed
from guardcheck.state import decisions, log, moments, state_folder
from guardcheck.state.journal import journal, owed_section


def run(arguments: list[str]) -> int:
    parser = parser_for("resume", "Print the latest day's journal, with what is still open or owed.")
    guard = load_guard(parser.parse_args(arguments))
    folder, book = state_folder(guard.root), rulebook_of(guard)
    owed, decided = still_owed(book), decisions.load(folder).valid
    entries = list(log.newest_first(folder))[::-1]
    moment = max([*(each.time for each in entries), *(each.created_at for each in decided)], default=moments.now())
    required = {each.rule.id for each in book.requirements()}
    print(journal(moments.day_of(moment), entries, decided, guard.root, owed_apart=required))
    print(owed_section(owed))
    return 0
