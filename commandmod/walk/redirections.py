"""Redirections, for a simple command or a compound one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from commandmod.expansion.pieces import ExpansionError, as_text
from commandmod.expansion.store import is_exact
from commandmod.expansion.words import Expander
from commandmod.model import content, values
from commandmod.model.causes import Run, Trace
from commandmod.model.event import Span
from commandmod.model.flows import Spot
from commandmod.model.values import Outcome, Value
from commandmod.shell import streams
from commandmod.shell.access import Access
from commandmod.shell.state import State
from commandmod.shell.streams import Edge, Output, Pipe, Stream
from commandmod.syntax.nodes import Literal, Redirect, Word
from commandmod.walk.base import Walk
from commandmod.walk.invocations import circumstances
from commandmod.walk.subshells import leave_running


def redirected(
    walk: Walk,
    redirects: Sequence[Redirect],
    span: Span,
    state: State,
    body: Callable[[State], list[State]],
    *,
    forked: bool = False,
    run: Run | None = None,
) -> list[State]:
    """Run `body` with the redirections in place, if they work. A `forked` command has them made in its own process."""
    run = run or walk.frame.run.add()
    run.start = circumstances(state)
    redirections = _Redirections(walk, state, span, run)
    if (redirections.apply_apart if forked else redirections.apply)(redirects):
        late = forked and redirections.copies_late()
        states = (_leaving_copier(body, state) if late else body(state)) + redirections.failures
    else:  # only here: for a failure that is merely possible, the message would cost every claim about the output
        walk.leave_out(redirections.problem, span)
        state.write(state.stream(2), content.UNKNOWN_CONTENT, optional=True)
        states = state.end(False, 1) + redirections.failures
    for each in () if walk.frame.pending.keeps_redirections else states:
        redirections.undo(each)
    return states


def _leaving_copier(body: Callable[[State], list[State]], state: State) -> list[State]:
    before = state.world.fork()
    states = body(state)
    for each in states:
        leave_running(each, before)
    return states


class _Redirections:
    def __init__(self, walk: Walk, state: State, span: Span, run: Run) -> None:
        self.walk, self.state, self.span, self.run = walk, state, span, run
        self.traces: Mapping[Value, Trace] = {}
        self.saved: dict[int, Stream | None] = {}
        self.opened: list[Stream] = []
        self.zsh = walk.frame.shell == "zsh"
        self.directions: dict[int, bool] = {}  # whether each descriptor that has been redirected is for reading
        self.problem = "a redirection can't be expanded"
        self.failures: list[State] = []  # the ways on which a file did not open

    def apply(self, redirects: Sequence[Redirect]) -> bool:
        """False if one of them surely fails."""
        for redirect in redirects:
            try:
                result = self._apply(redirect)
            except ExpansionError as error:
                if error.fatal or self.zsh:
                    self.walk.frame.pending.exits += self.failures
                    raise
                result = False
            if result is False:
                word = redirect.target.constant
                self.problem = f"the redirection {redirect.operator} {word} fails" if word else "a redirection fails"
                return False
            if result is None:
                self.failures += self._fork().end(False, 1)
        return True

    def apply_apart(self, redirects: Sequence[Redirect]) -> bool:
        """What their expansions assign is lost, and an error in one ends only the command."""
        if all(
            each.target.constant is not None and not (each.heredoc or isinstance(each.descriptor, str))
            for each in redirects
        ):
            return self.apply(redirects)
        variables, exits = self.state.scope.variables.copy(), self.walk.frame.pending.exits
        earlier = len(exits)
        try:
            applied = self.apply(redirects)
        except ExpansionError:
            applied = False
        self.failures, exits[earlier:] = [*dict.fromkeys(self.failures + exits[earlier:])], []
        for state in (self.state, *self.failures):
            state.scope.variables, state.jump = variables.copy(), None
        return applied

    def copies_late(self) -> bool:
        if not any(isinstance(each, streams.AnyOf) for each in self.opened):
            return False
        from commandmod.walk import multios

        return any(multios.outlives_program(self.state.stream(number)) for number in self.saved)

    def _fork(self) -> State:
        """The way on which a file did not open. The other way is then all that writes to the files."""
        failed = self.state.fork()
        descriptors = self.state.scope.descriptors
        for number in self.saved:
            if isinstance(stream := descriptors[number], Output) and stream in self.opened:
                descriptors[number] = stream._replace(share=self.state.share)
        return failed

    def undo(self, state: State) -> None:
        for number, stream in self.saved.items():
            if stream is None:
                state.scope.descriptors.pop(number, None)
            else:
                state.scope.descriptors[number] = stream
        for stream in self.opened:
            if isinstance(stream, Pipe) and stream not in state.scope.descriptors.values():
                state.pipes.pop(stream, None)

    def _apply(self, redirect: Redirect) -> Outcome:
        expander, operator = Expander(self.walk, self.state), redirect.operator
        if redirect.heredoc is not None:
            return self._feed(redirect, as_text(expander.pieces(redirect.heredoc.parts, True)), expander)
        if operator == "<<<":
            return self._feed(redirect, values.concat(expander.text(redirect.target), "\n"), expander)
        words = self._targets(expander, redirect.target)
        if words[1:] and self.zsh and operator not in ("<&", ">&"):
            return self._open_each(redirect, words)
        if not words or (words[1:] and sum(is_exact([word]) for word in words) > 1):
            return False  # "ambiguous redirect"
        if len(words) > 1:
            outcomes = [self._open(redirect, values.single(word), optional=True) for word in words]
            return values.agreed([*outcomes, None])
        path = words[0] if isinstance(words[0], values.Partial) and words[0].written else values.single(words[0])
        return self._open_or_duplicate(redirect, path)

    def _targets(self, expander: Expander, word: Word) -> list[Value]:
        option, self.traces = self.state.scope.option, expander.traces
        if option("dash") is not False or option("nomultios"):  # these neither split nor glob here
            return [expander.text(word)]
        words = expander.words(word)
        expander.require_matches()
        if self.zsh and not words and any(isinstance(part, Literal) for part in word.parts):
            return [values.UNKNOWN]  # a pattern that vanishes leaves zsh with a garbled name
        return words

    def _open_or_duplicate(self, redirect: Redirect, path: Value) -> Outcome:
        if redirect.operator in ("<&", ">&"):
            number = values.known(path)
            if path == "-" or (number or "").removesuffix("-").isdecimal() or path == values.UNKNOWN_NUMBER:
                return self._duplicate(redirect, number)
            if redirect.operator == "<&" or redirect.descriptor not in (None, 1):
                return False if number is not None else self._duplicate(redirect, None)
            redirect = redirect._replace(operator="&>", descriptor=None)
        return self._open(redirect, path)

    def _open_each(self, redirect: Redirect, words: list[Value]) -> Outcome:
        outcome: Outcome = True
        for word in words:
            optional = not is_exact([word]) or self.state.scope.option("nomultios") is not False
            opened = self._open(redirect, values.single(word), optional=optional)
            if opened is False and not optional:
                return False
            outcome = outcome and (None if optional else opened)
        return outcome

    def _feed(self, redirect: Redirect, text: Value, expander: Expander) -> Outcome:
        pipe = self.walk.frame.pending.heredoc = Pipe(values.known(text))
        self.walk.flows.add(expander.carried, pipe)
        self.state.pipes[pipe] = content.of(text)
        self.opened.append(pipe)
        self._connect(redirect, pipe)
        return True

    def _duplicate(self, redirect: Redirect, word: str | None) -> Outcome:
        descriptors = self.state.scope.descriptors
        if word is None:
            stream: Stream = Edge.OUTSIDE
            for each in descriptors.values():
                stream = streams.either(stream, each)
            self._connect(redirect, stream)
            return None
        if word == "-":
            self._connect(redirect, Edge.CLOSED)
            return True
        number = int(word.removesuffix("-")[:9])
        stream = self.state.stream(number)
        if stream is Edge.CLOSED:
            return False
        self._connect(redirect, stream)
        if word.endswith("-"):
            self._set(number, Edge.CLOSED)
        return True if number in descriptors or number < 3 else None

    def _open(self, redirect: Redirect, path: Value, *, optional: bool = False) -> Outcome:
        access, operator = Access(self.walk, self.state, self.span), redirect.operator
        access.own_run, access.traces = self.run, self.traces
        if values.prefix(path).startswith(("/dev/tcp/", "/dev/udp/")):
            from commandmod.programs.network.sockets import open_socket

            open_socket(access, path, sends=operator not in ("<", "<cat"))
        flows, step = self.walk.flows, (self.run, self.span)
        if path != "/dev/null":
            flows.redirected[self.run] = not self.walk.frame.unreached
        if operator == "<cat":
            flows.add([Spot("read", step)], self.state.stream(1))
            outcome, stream = access.open_input(path)
            self.state.write(self.state.stream(1), self.state.take(stream) if outcome is not False else content.EMPTY)
            return outcome
        if operator == "<":
            outcome, stream = access.open_input(path)
        elif operator == "<>" and redirect.descriptor not in (None, 0) and not (optional or self.state.world.blind):
            access.read(path)
            outcome, stream = access.open_output(path, append=True, from_start=True)
        elif operator == "<>":  # what is written lands somewhere within the file
            access.read(path)
            access.touch(path)
            outcome, stream = access.write(path, None, optional=True), Edge.OUTSIDE
        else:
            outcome, stream = self._open_output(access, operator, path, optional=optional)
        if isinstance(stream, Output):
            self.opened.append(stream)
            flows.add([stream.file], Spot("written", step))
        elif isinstance(stream, Pipe) and stream.file:
            self.opened.append(stream)
            flows.add([Spot("read", step)], stream)
        if optional:
            stream = streams.either(stream, self.state.stream(self._number(redirect)))
        if outcome is not False:
            self._connect(redirect, stream)
        return outcome

    def _open_output(self, access: Access, operator: str, path: Value, *, optional: bool) -> tuple[Outcome, Stream]:
        noclobber = self.state.scope.option("noclobber")
        refused: Outcome = False
        if self.zsh and operator.endswith(">>") and noclobber is not False:  # it appends only to a file that is there
            refused = values.all_succeed((noclobber, values.negate(access.stat(path).exists)))
        guard = noclobber if operator in (">", "&>") else False
        if guard is None and access.stat(path, follow=False).exists is not False:
            refused = None
        if refused:
            return False, Edge.CLOSED
        outcome, stream = access.open_output(
            path,
            append=">>" in operator,
            existing="noclobber" if guard else "overwrite",
            optional=refused is None or optional,
        )
        return outcome and (None if refused is None else outcome), stream

    def _connect(self, redirect: Redirect, stream: Stream) -> None:
        if isinstance(redirect.descriptor, str):  # `{name}>file` outlives its command
            self._connect_named(redirect.descriptor, stream)
            return
        reading = redirect.operator[0] == "<"
        for number in (self._number(redirect), 2) if redirect.operator.startswith("&") else (self._number(redirect),):
            again = self.zsh and self.directions.get(number) is reading
            self.directions[number] = reading
            self._set(number, self._joined(number, stream, reading=reading) if again else stream)

    def _joined(self, number: int, stream: Stream, *, reading: bool) -> Stream:
        from commandmod.walk import multios

        earlier = self.state.stream(number)
        self.opened.append(joined := multios.joined(self.state, earlier, stream, reading=reading))
        if reading and joined is not stream:
            self.walk.flows.add((earlier, stream), joined)
        return joined

    def _connect_named(self, name: str, stream: Stream) -> None:
        store, descriptors = Expander(self.walk, self.state).store, self.state.scope.descriptors
        if stream is not Edge.CLOSED:
            number = next(each for each in range(10, 1 << 30) if descriptors.get(each, Edge.CLOSED) is Edge.CLOSED)
            descriptors[number] = stream
            store.put(name, str(number))
        elif (open_number := store.number(name)) is not None:
            descriptors[open_number] = stream

    def _number(self, redirect: Redirect) -> int:
        if isinstance(redirect.descriptor, int):
            return redirect.descriptor
        return 0 if redirect.operator[0] == "<" else 1

    def _set(self, number: int, stream: Stream) -> None:
        descriptors = self.state.scope.descriptors
        self.saved.setdefault(number, descriptors.get(number))
        descriptors[number] = stream
