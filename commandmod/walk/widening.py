"""Makes a state cover whatever further rounds of a loop would make of it."""

from __future__ import annotations

from commandmod.model import content, limits, values
from commandmod.shell import directory, variables
from commandmod.shell.scope import cover_directories
from commandmod.shell.state import State
from commandmod.shell.variables import Variable

_GENTLE_ATTEMPTS = 2  # after these, all that still changes is forgotten, so that the loop settles
_MOST_ATTEMPTS = 32
_UNKNOWN = content.UNKNOWN_CONTENT


def widen(state: State, before: State, attempt: int) -> bool:
    """`state` already covers `before`. Says whether it has anything new, so that another round must be walked."""
    if attempt > _MOST_ATTEMPTS:
        raise limits.LimitExceeded("walks of a loop that does not settle", _MOST_ATTEMPTS)
    scope, old = state.scope, before.scope
    gentle = attempt <= _GENTLE_ATTEMPTS
    news = state.world.widen(before.world) and attempt <= 2 * _GENTLE_ATTEMPTS
    for name, variable in scope.variables.items():
        earlier = old.variable(name)
        if variable.options != earlier.options:
            wider = variables.widened(earlier, variable)
            wider = wider if gentle else Variable((variables.forgotten(wider.held),), wider.attributes)
            scope.variables[name] = wider
            news |= wider.held != earlier.held
    if scope.directories != old.directories and attempt > 1:
        scope.directories = (cover_directories(scope.directories) if gentle else directory.LOST,)
    if scope.arguments != old.arguments and not gentle:
        scope.arguments = (values.UNKNOWN_WORDS,)
    for pipe, data in state.pipes.items():
        # One that the round itself opened is not seen by the next.
        if data is not (earlier_data := before.unread(pipe)) and (pipe in before.pipes or attempt <= _GENTLE_ATTEMPTS):
            if not gentle:
                state.pipes[pipe] = _UNKNOWN
            elif attempt > 1:
                state.pipes[pipe] = _any_number_of(data)
            news |= earlier_data is not _UNKNOWN and not isinstance(earlier_data, content.SomeOf)
    steering = ("directories", "arguments", "options", "functions", "last_word")
    return news or any(getattr(scope, name) != getattr(old, name) for name in steering)


def _any_number_of(data: content.Content) -> content.Content:
    """Output that grows with each round: its whole lines may come any number of times."""
    pieces = [piece for option in data.alternatives() for piece in option.pieces() if piece is not content.EMPTY]
    if all(isinstance(each, content.SomeOf) or values.suffix(each.text()).endswith("\n") for each in pieces):
        return content.SomeOf(dict.fromkeys(line for piece in pieces for line in piece.records()))
    return _UNKNOWN
