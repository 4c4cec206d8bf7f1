"""Reading and assigning variables, with their subscripts, attributes and special names."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from commandmod.expansion.pieces import ExpansionError
from commandmod.expansion.zsh import variables as zsh_variables
from commandmod.model import limits, values
from commandmod.model.causes import UNTRACED, VARIABLE, Cause, Trace, combined
from commandmod.model.event import Omission, UnknownKind
from commandmod.model.values import Partial, Value
from commandmod.shell import variables
from commandmod.shell.context import Context
from commandmod.shell.state import State
from commandmod.shell.variables import Array, Held, Variable
from commandmod.syntax import parse_expression
from commandmod.syntax.nodes import Parameter, Quoted

_NUMBERS = frozenset({"$", "!", "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "LINENO", "BASHPID", "PPID", "UID"})
_INTEGERS = frozenset({"RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD", "MAILCHECK"})


class Store:
    __slots__ = ("context", "origin", "state")

    def __init__(self, context: Context, state: State, origin: Trace = UNTRACED) -> None:
        self.context, self.state = context, state
        self.origin = origin  # of the values that it assigns

    @property
    def zsh(self) -> bool:
        return self.context.frame.shell == "zsh"

    def spend(self, characters: int) -> None:
        self.context.spend(characters)

    def incomplete(self, reason: str) -> None:
        frame = self.context.frame
        self.context.omit(Omission(reason, frame.source.span or (0, 0), Cause(frame.run)))

    def number(self, expression: Value) -> int | None:
        from commandmod.expansion.arithmetic import evaluate

        try:
            return evaluate(expression, self)
        except ExpansionError as error:
            if error.fatal or not self.zsh:
                raise
        self.incomplete("zsh's arithmetic is not fully modelled")  # it has functions, and bases for its output
        self.context.may_exit(self.state)
        return None

    def held(self, name: str) -> Held:
        scope = self.state.scope
        if name == "_":
            return scope.last_word
        if variable := scope.variables.get(name):
            return self._referred(name) if "n" in variable.attributes else variable.held
        if name in ("@", "*"):
            return Array(dict(enumerate(scope.arguments, 1)))
        if name.isdecimal():
            return _item_at(scope.arguments, int(name[:9]) - 1) if name.strip("0") else scope.name
        if name == "#":
            return count(scope.arguments)
        if name == "?":
            status = self.state.status
            if status is None:
                return values.UNKNOWN_NUMBER
            return str(status) if status >= 0 else values.FAILING_STATUS
        return self._inherited(name)

    def _inherited(self, name: str) -> Held:
        """What the shell or its environment gives a variable that the line has not set."""
        scope = self.state.scope
        if name == "PWD":
            logical = scope.directory.logical
            return logical if values.prefix(logical).startswith("/") else values.UNKNOWN
        if name == "BASH_SOURCE":
            return self.context.frame.source.file or values.UNKNOWN
        if name in _NUMBERS:
            return values.UNKNOWN_NUMBER
        if self.zsh and name in zsh_variables.SYNONYMS:
            return self.held(zsh_variables.SYNONYMS[name])
        if self.zsh and name in zsh_variables.ARRAYS:
            return variables.UNKNOWN_ARRAY
        return values.UNKNOWN if name in ("-", "PATH") else scope.variable(name).held

    def _referred(self, name: str) -> Held:
        target = self._dereference(name)
        if target is None or "[" in target:
            self.incomplete(f"what {name} refers to is not followed, and may run commands")
        if target is None:
            return values.UNKNOWN
        self.note_use(target)
        return None if target == name else self.held(target)

    def note_use(self, name: str) -> None:
        if name not in self.state.scope.variables:
            self.context.flows.inherited.add(name)

    def trace(self, name: str) -> Trace:
        """Where the value of a parameter came from."""
        held, frame = self.held(name), self.context.frame
        if name.isdecimal() or name in ("@", "*"):
            given = held.items.values() if isinstance(held, Array) else [held or ""]
            return reduce(combined, (frame.argument_traces.get(each, UNTRACED) for each in given), VARIABLE)
        if name not in self.state.scope.variables or held is None:
            return VARIABLE
        return combined(
            VARIABLE, self.context.assigned.get((name, None if isinstance(held, Array) else held), UNTRACED)
        )

    def get(self, reference: str) -> Value | None:
        """The value of `name` or `name[subscript]`; None if it is unset."""
        return self.item(*split_reference(reference))

    def operand(self, reference: str) -> Value | None:
        """As `get`, for arithmetic, which `set -u` also guards."""
        value, scope = self.get(reference), self.state.scope
        if scope.option("nounset") is not False and "[" not in reference:
            if value is None and scope.option("nounset"):
                raise ExpansionError(fatal=True)
            if value is None or (value == values.UNKNOWN and scope.variable(reference) is variables.OUTER):
                self.context.may_exit(self.state)
        return value

    def item(self, name: str, subscript: Value | None = None) -> Value | None:
        held = self.held(name)
        if subscript is not None and self.zsh:
            chosen = zsh_variables.select(self, held, subscript)
            return values.UNKNOWN if isinstance(chosen, list) else chosen
        if not isinstance(held, Array):
            if subscript is None or (isinstance(held, Partial) and name not in self.state.scope.variables):
                self._expanded_again(subscript or "")
                return held
            held = Array({} if held is None else {0: held})
        key = self._key(held, subscript or "0")
        if key is None or not held.exact:
            return _any_of(list(held.items.values()))
        return held.items.get(key)

    def put(self, reference: str, value: Value) -> None:
        name, subscript = split_reference(reference)
        self.assign(name, value, subscript)

    def assign(self, name: str, value: Value, subscript: Value | None = None, *, append: bool = False) -> None:
        scope = self.state.scope
        name = self._writable(name)
        if self.zsh and zsh_variables.assign(self, name, value, subscript, append=append):
            return
        variable = scope.variables.get(name, variables.UNSET)
        old = (self.item(name, subscript) or "") if append else ""
        if name in _INTEGERS and not is_numeric(value):
            self.incomplete(f"what {name} is set to is arithmetic, which may run commands")
        if "i" in variable.attributes:
            number = self.number(values.concat("(", old or "0", ")+(", value or "0", ")"))
            value = values.UNKNOWN_NUMBER if number is None else str(number)
        elif old:
            value = values.concat(old, value)
        value = _converted(value, variable.attributes)
        if len(values.prefix(value)) > limits.VALUE_CHARACTERS:
            raise limits.LimitExceeded("characters in a variable", limits.VALUE_CHARACTERS)
        if subscript is None and not isinstance(variable.held, Array):
            scope.set(name, value)
            self.context.assigned[name, value] = self.origin
        else:
            self.assign_array(name, [(subscript or "0", value)], append=True)

    def assign_array(
        self, name: str, items: Sequence[tuple[Value | None, Value]], *, append: bool = False, declaring: bool = False
    ) -> None:
        """Each item has its subscript, or None to go after the one before it."""
        name = name if declaring else self._writable(name)
        if self.zsh and name == "argv":
            zsh_variables.set_arguments(self, items, append=append)
            return
        items = zsh_variables.keyed(self, name, items) if self.zsh else items
        held = self.state.scope.variables.get(name, variables.UNSET).held
        if isinstance(held, Array):
            array = held
        else:
            array = Array({} if held is None else {0: held})
        found = dict(array.items) if append else {}
        self.spend(16 * (len(found) + len(items)))
        exact = array.exact or not append
        following = 0 if array.associative else int(max(found, default=-1)) + 1
        for subscript, value in items:
            key = following if subscript is None else self._key(array._replace(items=found), subscript)
            if key is None or (subscript is not None and not exact) or (array.associative and subscript is None):
                found = dict(enumerate(map(values.repeated, [*found.values(), value])))
                following, exact = len(found), False
                continue
            found[key] = value
            following = key + 1 if isinstance(key, int) else 0
        ordered = found if array.associative else dict(sorted(found.items()))
        self.state.scope.set(name, Array(ordered, array.associative))
        self.context.assigned[name, None] = self.origin

    def unset(self, reference: str) -> None:
        name, subscript = split_reference(reference)
        name = self._writable(name)
        held = self.held(name)
        if subscript in (None, "@", "*") or not isinstance(held, Array):
            self._expanded_again(subscript or "")
            self.state.scope.variables[name] = variables.UNSET
        elif self.zsh and not held.associative:  # the item stays, and is empty
            if zsh_variables.select(self, held, subscript or "0") is not None:
                self.assign(name, "", subscript)
        elif (key := self._key(held, subscript or "0")) is not None and held.exact:
            self.state.scope.set(name, held._replace(items={k: v for k, v in held.items.items() if k != key}))
        else:
            self.state.scope.set(name, variables.cover([held, None]))

    def setting(self, name: str) -> Value | None:
        """A variable that steers the shell, such as CDPATH, which counts only if the line sets it."""
        return self.item(name) if name in self.state.scope.variables else None

    def forget_all(self) -> None:
        """Any variable may have been assigned."""
        scope = self.state.scope
        self.incomplete("which variable is set is not known")
        for name in [*scope.variables, *scope.outer]:
            if "r" not in scope.variable(name).attributes:
                scope.set(name, values.UNKNOWN)

    def _key(self, array: Array, subscript: Value) -> int | str | None:
        if array.associative:
            if not values.is_numbered(subscript) or {"$", "`"} & set(values.show(subscript)):
                self.incomplete("bash may expand a key again, which may run commands in it")
            return values.known(subscript)
        index = self.number(self._expanded_again(subscript))
        return index + int(max(array.items, default=-1)) + 1 if index is not None and index < 0 else index

    def _expanded_again(self, subscript: Value) -> Value:
        """Bash expands a subscript even where it comes from a value, as in `unset 'a[$i]'`."""
        if not values.is_numbered(subscript):
            self.incomplete("a subscript is not known, and may run commands")
        if not isinstance(subscript, str) or not ("$" in subscript or "`" in subscript):
            return subscript
        self.may_run_code(subscript)
        texts: list[Value] = []
        for part in parse_expression(subscript).parts:
            plain = isinstance(part, Parameter) and not (part.prefix or part.index or part.operator)
            held = self.held(part.name) if plain and isinstance(part, Parameter) else values.UNKNOWN
            if isinstance(part, Quoted):
                texts.append(part.text)
            else:
                texts.append(held if isinstance(held, str) else values.UNKNOWN)
        return values.concat(*texts)

    def may_run_code(self, text: Value) -> None:
        """For a value that bash expands once more."""
        if not isinstance(text, str) or "`" in text or "$(" in text:
            self.runs_unknown_code("a value is expanded a second time, which may run commands in it")

    def runs_unknown_code(self, reason: str) -> None:
        self.context.unknown(UnknownKind.PROGRAM, reason, self.context.frame.source.span or (0, 0), self.state)

    def _dereference(self, name: str) -> str | None:
        for _ in range(8):
            variable = self.state.scope.variables.get(name, variables.UNSET)
            if "n" not in variable.attributes or variable.held is None:
                return name
            if not isinstance(variable.held, str):
                break
            name = variable.held
        return None

    def _writable(self, name: str) -> str:
        target = self._dereference(name)
        if self.zsh:
            zsh_variables.before_assignment(self, name)
        if target is None:
            self.forget_all()
            self.state.scope.variables[name] = Variable((values.UNKNOWN,), "n")
            return "_"
        if "[" in target:
            self.incomplete(f"what {name} refers to is not followed, and may run commands")
        if "r" in self.state.scope.variables.get(target, variables.UNSET).attributes:
            raise ExpansionError
        return target


def _converted(value: Value, attributes: str) -> Value:
    if "?" in attributes:
        return values.UNKNOWN
    if "l" not in attributes and "u" not in attributes:
        return value
    fold = str.lower if "l" in attributes else str.upper
    # Python makes two letters of some, and bash does not.
    return fold(value) if isinstance(value, str) and len(fold(value)) == len(value) else values.UNKNOWN


def split_reference(reference: str) -> tuple[str, str | None]:
    name, bracket, rest = reference.partition("[")
    return name, rest.removesuffix("]") if bracket else None


def is_numeric(value: Value) -> bool:
    return value in (values.UNKNOWN_NUMBER, values.FAILING_STATUS) or values.natural(value) is not None


def is_exact(words: Sequence[Value]) -> bool:
    """Whether it is known how many words these are."""
    return Partial not in map(type, words) or not any(isinstance(word, Partial) and word.repeats for word in words)


def count(words: Sequence[Value]) -> Value:
    return str(len(words)) if is_exact(words) else values.UNKNOWN_NUMBER


def _item_at(words: Sequence[Value], index: int) -> Value | None:
    if is_exact(words[: index + 1]):
        return words[index] if index < len(words) else None
    first = next(position for position, word in enumerate(words) if not is_exact([word]))
    return _any_of(words[first:])


def _any_of(words: Sequence[Value]) -> Value:
    general = values.generalize(words)
    return values.UNKNOWN if isinstance(general, str) else general
