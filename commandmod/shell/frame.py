"""Where the walk stands. A frame never changes: `with context.entering(tested=True)` puts another in its place."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from commandmod.model import limits
from commandmod.model.causes import Run, Trace
from commandmod.model.platform import Shell, Tools
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.shell.scope import Source
from commandmod.shell.state import State
from commandmod.shell.streams import Stream


class Pending:
    """What the expansions and redirections of one command leave for later."""

    __slots__ = ("cleanups", "exits", "heredoc", "keeps_redirections")

    def __init__(self) -> None:
        self.cleanups: list[Callable[[State], None]] = []  # for when it has ended
        self.exits: list[State] = []  # the ways on which one of its expansions has failed
        self.heredoc: Stream | None = None
        self.keeps_redirections = False  # it is `exec`


class Frame(NamedTuple):
    run: Run
    pending: Pending

    # The machine
    shell: Shell = "bash"  # whose dialect the code is in
    tools: Tools | None = None  # None: whichever PATH leads to

    # The code
    source: Source = Source()
    depth: int = 0  # of functions, scripts and wrappers
    script_ends_by: int = limits.STEPS  # the step at which a vetted script is given up
    contained: bool = False  # see `Machine`
    loops: int = 0  # that `break` can leave
    returnable: bool = False  # in a function or a sourced script

    # The words
    traces: Mapping[Value, Trace] = {}  # where each word of the command came from
    argument_traces: Mapping[Value, Trace] = {}  # the same for the command that called this function or script

    # What depends on the command
    tested: bool = False  # something depends on its status
    in_condition: bool = False  # `set -e` does not apply
    piped: range = range(0)  # the numbers of the reads by earlier stages of its pipeline

    # How exactly it is walked
    doubtful: bool = False  # some of its words may be absent, so each of its effects is only possible
    unordered: bool = False  # its files, and those of the runs around it, may come in another order
    repeating: bool = False  # the same run of this code may be walked again
    divided: bool = False  # for one of several directories or values that it may meet
    unreached: bool = False  # it will not run, and is only listed
