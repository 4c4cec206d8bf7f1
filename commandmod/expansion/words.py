"""Turns a word of the syntax tree into the values that it stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import reduce

from commandmod.expansion import fields, parameters
from commandmod.expansion.pieces import EXPANDED, QUOTED, WRITTEN, ExpansionError, NoMatch, Piece, as_pattern, as_text
from commandmod.expansion.store import Store, is_exact
from commandmod.model import limits, values
from commandmod.model.causes import GLOB, LITERAL, UNTRACED, VARIABLE, Origin, Trace, combined
from commandmod.model.flows import Carriers, Node, Spot
from commandmod.model.values import Outcome, Partial, Value
from commandmod.shell.context import Context
from commandmod.shell.state import State
from commandmod.syntax import nodes
from commandmod.syntax.nodes import Literal, Part, Word


class Expander:
    __slots__ = (
        "any_count",
        "any_order",
        "carried",
        "carriers",
        "context",
        "matched",
        "shuffled",
        "splitting",
        "state",
        "substituted",
        "trace",
        "traces",
        "zsh",
    )

    def __init__(self, context: Context, state: State, *, any_order: bool = False) -> None:
        self.context, self.state = context, state
        self.any_order = any_order  # the caller can do with words whose order is unknown
        self.shuffled = False  # and has been given some
        self.any_count = False  # it is all one to the caller how many words there are
        self.zsh = context.frame.shell == "zsh"
        self.splitting = False  # several words may come of it, so that flags such as `(f)` split
        self.matched: Outcome = True  # zsh has found a match for each pattern so far
        self.substituted = False  # it has run a command
        self.trace = LITERAL  # of the word being expanded
        self.traces: dict[Value, Trace] = {}  # of the words that it has given
        self.carried: list[Node] = []  # the variables and substitutions whose text it has expanded without knowing it
        self.carriers: Carriers = []

    @property
    def store(self) -> Store:
        return Store(self.context, self.state)

    def all_words(self, words: Iterable[Word]) -> list[Value]:
        found: list[Value] = []
        for word in words:
            found += self.words(word)
            check_count(found)
        self.require_matches()
        return found

    def require_matches(self) -> None:
        """Where the shell itself expands the patterns, one that matches nothing aborts the line."""
        matched, self.matched = self.matched, True
        if matched is False:
            raise NoMatch
        if matched is None:
            self.context.may_exit(self.state)

    def words(self, word: Word) -> list[Value]:
        """The full expansion of a command's word."""
        self.trace = UNTRACED if self.context.frame.source.pasted else LITERAL
        if word.constant is not None:
            return self._traced([word.constant], self.trace)
        before = len(self.carried)
        found = self._expanded(word)
        if carried := self.carried[before:]:
            self.carriers += ((each, carried) for each in found)
        return found

    def _expanded(self, word: Word) -> list[Value]:
        if self.zsh:
            from commandmod.expansion.zsh import words as zsh_words

            return zsh_words.expand(self, self.split_pieces(word.parts, False))
        variants: Sequence[Sequence[Part]] = (word.parts,)
        braced = any(isinstance(part, Literal) and "{" in part.text for part in word.parts)
        if braced and not self.state.scope.option("nobraceexpand"):
            from commandmod.expansion import braces

            variants = braces.expand(word.parts, self.context.spend)
        found: list[Value] = []
        for parts in variants:
            any_order, self.any_order = self.any_order, self.any_order and _is_one_expansion(parts)
            pieces = self.pieces(parts, False, assignment=not braced and _looks_assigned(parts))
            self.any_order = any_order
            if self.any_order and len(pieces) == 1:
                pieces = self._in_some_order(pieces[0])
            for field in fields.split(pieces, self.store.item("IFS"), strict=self.context.strict):
                if not self.any_count and fields.may_split(field):
                    self.store.incomplete("an unquoted value that is not known may split into more words")
                found += self.globbed(field)
                check_count(found)
        return found

    def text(self, word: Word, *, assignment: bool = False) -> Value:
        """Its one value, where bash neither splits nor globs."""
        self.trace = UNTRACED if self.context.frame.source.pasted else LITERAL
        if word.constant is not None:
            return word.constant
        pieces = self.pieces(word.parts, False, assignment=assignment)
        return _spelled(as_text(pieces), pieces)

    def pattern(self, word: Word) -> str | None:
        pieces = self.pieces(word.parts, False)
        if self.zsh:
            from commandmod.expansion.zsh.globbing import as_extglob

            pieces = [(value, QUOTED if kind == EXPANDED else kind) for value, kind in pieces]
            translated = as_extglob(pieces, self.state.scope.option("extendedglob"))
            return None if translated is None else as_pattern(translated)
        return as_pattern(pieces)

    def number(self, expression: Word) -> int | None:
        return self.store.number(as_text(self.pieces(expression.parts, True)))

    def pieces(self, parts: Sequence[Part], quoted: bool, *, assignment: bool = False) -> list[Piece]:
        found: list[Piece] = []
        for index, part in enumerate(parts):
            if self.trace.runs and isinstance(part, Literal | nodes.Quoted) and "/" in part.text.rstrip("/"):
                self.trace = VARIABLE  # `$(pwd)/name` names its file
            if isinstance(part, nodes.Quoted):
                found.append((part.text, QUOTED))
            elif not isinstance(part, Literal):
                found += self._expansion(part, quoted)
            elif "~" in part.text and not quoted:
                found += self._tildes(part.text, index == 0, index == len(parts) - 1, assignment)
            elif part.text:
                found.append((part.text, QUOTED if quoted else WRITTEN))
        return found

    def split_pieces(self, parts: Sequence[Part], quoted: bool) -> list[Piece]:
        outer, self.splitting = self.splitting, True
        try:
            return self.pieces(parts, quoted)
        finally:
            self.splitting = outer

    def _expansion(self, part: Part, quoted: bool) -> list[Piece]:
        kind = QUOTED if quoted else EXPANDED
        found: list[Piece]
        match part:
            case nodes.DoubleQuoted():
                return self.pieces(part.parts, True) if part.parts else [("", QUOTED)]
            case nodes.BadSubstitution() if self.zsh:
                found, self.trace = _zsh_parameter(self, part, quoted), UNTRACED
            case nodes.Parameter():
                earlier = self.trace
                found = (_zsh_parameter if self.zsh else parameters.expand)(self, part, quoted)
                self.trace = reduce(combined, (earlier, self.trace, self.store.trace(part.name)))
                if _gives_value(part) and any(type(value) is Partial for value, _ in found):
                    self._carry(part.name)
            case nodes.CommandSubstitution():
                with self.context.entering(run=(run := self.context.frame.run.add())):
                    found = [(self.context.substitute(part.body, self.state), kind)]
                self.trace, self.substituted = combined(self.trace, Trace(Origin.LISTING, (run,))), True
                self.carried.append(run)
            case nodes.ProcessSubstitution("="):
                self.context.connect(part.body, "<", self.state)
                self.store.incomplete("the temporary file of =(…) is not followed")
                found = [(values.concat("/tmp/zsh", values.Hole.NAME), QUOTED)]
            case nodes.ProcessSubstitution():
                found = [(self.context.connect(part.body, part.direction, self.state), QUOTED)]
            case nodes.Arithmetic():
                number = self.number(part.expression)
                found = [(values.UNKNOWN_NUMBER if number is None else str(number), kind)]
            case _:
                raise ExpansionError
        self.context.spend(sum(16 + len(values.prefix(value)) for value, _ in found))
        return found

    def _carry(self, name: str) -> None:
        self.carried.append(Spot("variable", name if name.isidentifier() else "@"))
        self.store.note_use(name)

    def _in_some_order(self, piece: Piece) -> list[Piece]:
        value, kind = piece
        if kind != EXPANDED or not isinstance(value, Partial) or not value.every or not value.words:
            return [piece]
        if "\n" not in values.prefix(self.store.item("IFS") or ""):
            return [piece]
        self.shuffled = True
        return [(values.join("\n", value.words), kind)]

    def _tildes(self, text: str, first: bool, last: bool, assignment: bool) -> list[Piece]:
        chunks = re.split("(?<=[:=])(?=~)", text) if assignment else [text]
        found: list[Piece] = []
        for index, chunk in enumerate(chunks):
            match = re.match(r"~([\w.+-]*)(?=[/:]|\Z)", chunk) if index or first else None
            if match and (last or match.end() < len(chunk)):
                found.append((self._home(match[1]), QUOTED))
                chunk = chunk[match.end() :]
            if chunk:
                found.append((chunk, WRITTEN))
        return found

    def _home(self, user: str) -> Value:
        name = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
        if name:
            home: Value | None = self.store.item(name)
        else:
            environment = self.state.world.environment
            home = environment.get("HOME") if user == environment.get("USER") else None
        if isinstance(home, str):
            return home
        return Partial(values.UNKNOWN.parts, written="~" + user if self.state.world.blind else None)

    def globbed(self, field: list[Piece]) -> list[Value]:
        text = field[0][0] if len(field) == 1 else _spelled(values.concat(*(value for value, _ in field)), field)
        if len(field) > 1 and not is_exact([value for value, _ in field]):
            text = values.repeated(text)
        if self.zsh:
            from commandmod.expansion.zsh import globbing as zsh_globbing

            found = zsh_globbing.expand(self, field, text)
        elif any(kind != QUOTED and _has_wildcard(values.prefix(value)) for value, kind in field):
            from commandmod.expansion import globbing

            found = globbing.expand(field, text, self.state)
        else:
            return self._traced([text], self.trace)
        return self._traced(found, self.trace if found == [text] else GLOB)

    def _traced(self, words: list[Value], trace: Trace) -> list[Value]:
        """A word that is both named and listed counts as named."""
        for word in map(values.single, words):
            if trace.origin is not Origin.LISTING or word not in self.traces:
                self.traces[word] = GLOB if self.traces.get(word) is GLOB else trace
        return words


def _zsh_parameter(expander: Expander, node: nodes.Parameter | nodes.BadSubstitution, quoted: bool) -> list[Piece]:
    from commandmod.expansion.zsh.parameters import expand

    return expand(expander, node, quoted)


def check_count(words: Sequence[object]) -> None:
    if len(words) > limits.WORDS:
        raise limits.LimitExceeded("words in one command", limits.WORDS)


def _gives_value(node: nodes.Parameter) -> bool:
    """`${#KEY}` and `${KEY:+set}` don't, and the few characters of `${KEY:0:4}` give nothing away."""
    length = values.natural(node.second.constant) if node.operator == ":" and node.second else None
    return node.prefix != "#" and node.operator not in ("+", ":+") and not (length is not None and length <= 10)


def _has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text or "(" in text


def _is_one_expansion(parts: Sequence[Part]) -> bool:
    """If so, no text sticks to its first or last word, and their order makes no other difference."""
    inner = parts[0].parts if len(parts) == 1 and isinstance(parts[0], nodes.DoubleQuoted) else parts
    return len(inner) == 1 and isinstance(inner[0], nodes.Parameter) and not inner[0].operator


def _looks_assigned(parts: Sequence[Part]) -> bool:
    """Bash expands the tilde of `of=~/file` in any word."""
    first = parts[0] if parts else None
    return isinstance(first, Literal) and "=" in first.text and first.text.partition("=")[0].isidentifier()


def _spelled(value: Value, pieces: Sequence[Piece]) -> Value:
    """Keep the spelling of a word whose only unknown is a `~` that there is no home for."""
    texts = [piece if isinstance(piece, str) else piece.written for piece, _ in pieces]
    if isinstance(value, str) or None in texts:
        return value
    return value._replace(written="".join(filter(None, texts)))
