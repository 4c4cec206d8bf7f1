"""Make's variables, and the expansion of `$(…)`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Budget, Command, Host, resolve
from commandmod.languages.recipes.make.text import FUNCTIONS, closing, patsubst, split_arguments
from commandmod.model.tuples import NamedTuple


class Variable(NamedTuple):
    text: str
    origin: str = "file"  # as `$(origin)` gives it
    recursive: bool = False  # expanded each time that it is used


class Assignment(NamedTuple):
    name: str
    operator: str
    text: str
    origin: str = "file"
    exported: bool = False
    doubtful: bool = False  # under a condition that we can't decide


_DEFAULTS = {
    "AR": "ar",
    "ARFLAGS": "rv",
    "AS": "as",
    "CC": "cc",
    "CPP": "$(CC) -E",
    "CXX": "g++",
    "LD": "ld",
    "LEX": "lex",
    "MAKE": "make",
    "RM": "rm -f",
    "SHELL": "/bin/sh",
    "YACC": "yacc",
    ".SHELLFLAGS": "-c",
    "COMPILE.c": "$(CC) $(CFLAGS) $(CPPFLAGS) -c",
    "COMPILE.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c",
    "COMPILE.cpp": "$(COMPILE.cc)",
    "LINK.c": "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS)",
    "LINK.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS)",
    "LINK.cpp": "$(LINK.cc)",
    "LINK.o": "$(CC) $(LDFLAGS)",
    "OUTPUT_OPTION": "-o $@",
    "MAKE_VERSION": HOLE,
    ".FEATURES": HOLE,
    ".VARIABLES": HOLE,
}
_RANKS = {"default": 0, "environment": 1, "file": 2, "command line": 3, "override": 4, "automatic": 5}
_OVERRIDDEN = ("environment", "file")
# A name in capitals that nothing sets is meant to come from the environment, unless it is a place for extra options.
_FROM_OUTSIDE = re.compile(r"[A-Z][A-Z0-9_]*(?<!FLAGS)(?<!ARGS)(?<!OPTS)(?<!OPTIONS)(?<!LIBS)")
_CALL = re.compile(r"([a-z-]+)[ \t\n]+")
_MANY = 1 << 30


class Variables:
    def __init__(self, host: Host, budget: Budget, directory: str, evaluate: Callable[[str], None]) -> None:
        self.host, self.budget, self.directory = host, budget, directory
        self.table = {"CURDIR": Variable(directory)}
        self.exported: dict[str, bool] = {}
        self.exports_all = False
        self.environment_overrides = False
        self.file = ""  # that is being read or run
        self.doubtful = False  # under a condition that we can't decide
        self._evaluate = evaluate  # reads the text of `$(eval)`
        self._testing = False
        self._overridden: set[str] = set()  # of the command line: whether make still exports them is not followed

    def find(self, name: str) -> Variable | None:
        if found := self.table.get(name):
            return found
        if name != "SHELL" and (text := self.host.variable(name)) is not None:
            return Variable(text, "environment", recursive=True)
        return Variable(_DEFAULTS[name], "default", recursive=True) if name in _DEFAULTS else None

    def value(self, name: str) -> str:
        if found := self.find(name):
            return self.expand(found.text) if found.recursive else found.text
        if name == "PWD":
            return self.host.directory
        return HOLE if HOLE in name or (_FROM_OUTSIDE.fullmatch(name) and not self._testing) else ""

    def assign(self, assignment: Assignment) -> None:
        name, operator, text, origin, exported, doubtful = assignment
        old = self.find(name)
        if exported or name == "PATH" or (old and old.origin == "environment"):
            self.exported[name] = True
        if old and (operator == "?=" or (self.environment_overrides and (old.origin, origin) == _OVERRIDDEN)):
            return
        if operator == "!=":
            new = Variable(self._shell(self.expand(text)), origin, recursive=True)
        elif operator == "+=" and old:
            added = text if old.recursive else self.expand(text)
            new = Variable(f"{old.text} {added}" if old.text and added else old.text + added, origin, old.recursive)
        elif operator.startswith(":"):
            new = Variable(self.expand(text), origin)
        else:
            new = Variable(text, origin, recursive=True)
        self.budget.spend(new.text)
        if old and (old.origin, origin) == ("command line", "override"):
            self._overridden.add(name)
        if not old or _RANKS[origin] >= _RANKS[old.origin]:
            self.table[name] = Variable(HOLE, origin) if doubtful and new != old else new

    def undefine(self, name: str) -> None:
        """What the command line or `override` has set stays."""
        if (old := self.table.get(name)) and _RANKS[old.origin] > _RANKS["file"]:
            return
        self.table.pop(name, None)
        if self.host.variable(name) is not None:  # we can't take it out of a recipe's environment
            self.table[name], self.exported[name] = Variable(HOLE), True

    @contextmanager
    def scope(self, automatic: Mapping[str, str], assignments: Sequence[Assignment] = ()) -> Iterator[None]:
        """Variables that hold only in the block."""
        hidden = {name: self.table.get(name) for name in (*automatic, *(each.name for each in assignments))}
        exported = self.exported
        self.table.update({name: Variable(text, "automatic") for name, text in automatic.items()})
        if assignments:
            self.exported = exported.copy()
        for assignment in assignments:
            if (old := self.table.get(assignment.name)) and old.origin == "override":  # a target's own value beats it
                self.table[assignment.name] = old._replace(origin="file")
            self.assign(assignment)
        yield
        self.exported = exported
        for name, variable in hidden.items():
            if variable:
                self.table[name] = variable
            else:
                self.table.pop(name, None)

    @contextmanager
    def unless_sure(self, sure: bool) -> Iterator[None]:
        outer, self.doubtful = self.doubtful, self.doubtful or not sure
        yield
        self.doubtful = outer

    def environment(self) -> dict[str, str]:
        """What make adds to the environment of a recipe."""
        everything = dict.fromkeys(self.table, True) if self.exports_all else {}
        names = [name for name, wanted in {**everything, **self.exported}.items() if wanted and name.isidentifier()]
        return {name: HOLE if name in self._overridden else self.value(name) for name in names if name in self.table}

    def shell(self) -> list[str]:
        return [*self.value("SHELL").split(), *self.value(".SHELLFLAGS").split()]

    # Expansion

    def expand(self, text: str) -> str:
        if "$" not in text:
            return text
        pieces, position = [], 0
        with self.budget.deeper():
            while (dollar := text.find("$", position)) >= 0:
                pieces.append(text[position:dollar])
                mark, position = text[dollar + 1 : dollar + 2], dollar + 2
                if mark in ("(", "{"):
                    position = closing(text, dollar + 1) + 1
                    piece = self._reference(text[dollar + 2 : position - 1], mark + text[position - 1])
                else:
                    piece = "$" if mark in ("$", "") else self.value(mark)
                pieces.append(self.budget.spend(piece))
        return self.budget.spend("".join(pieces) + text[position:])

    def test(self, text: str) -> str:
        """Expand a condition, which asks whether the environment sets a variable rather than relying on it."""
        outer, self._testing = self._testing, True
        result = self.expand(text)
        self._testing = outer
        return result

    def _reference(self, inside: str, brackets: str) -> str:
        if call := _CALL.match(inside):
            name, rest = call[1], inside[call.end() :]
            if name in FUNCTIONS:
                return self._text_function(name, split_arguments(rest, FUNCTIONS[name][0], brackets))
            if name in _STEERING:
                least, most, function = _STEERING[name]
                if len(arguments := split_arguments(rest, most, brackets)) < least:
                    raise GaveUp(f"$({name}) lacks an argument")
                return function(self, *arguments)
            if name in _OF_ONE_TEXT:
                return _OF_ONE_TEXT[name](self, self.expand(rest))
            raise GaveUp(f"it uses $({name})")
        name, _, change = (whole := self.expand(inside)).partition(":")
        old, equals, new = change.partition("=")
        if not equals:
            return self.value(whole)
        return self._apply(patsubst, *((old, new) if "%" in old else ("%" + old, "%" + new)), self.value(name))

    def _text_function(self, name: str, arguments: list[str]) -> str:
        count, function = FUNCTIONS[name]
        if len(arguments) < count:
            raise GaveUp(f"$({name}) lacks an argument")
        return self._apply(function, *map(self.expand, arguments))

    def _apply(self, function: Callable[..., str], *texts: str) -> str:
        if any(HOLE in text for text in texts):
            return HOLE
        if function is FUNCTIONS["subst"][1]:
            self.budget.afford(texts[2].count(texts[0]) * len(texts[1]))
        else:
            self.budget.afford(sum(map(len, texts[:-1])) * len(texts[-1].split()))
        return function(*texts)

    def _if(self, condition: str, then: str, otherwise: str = "") -> str:
        result = self.test(condition.strip())
        if not result or result.strip(HOLE):
            return self.expand(then if result else otherwise)
        with self.unless_sure(False):
            return first if (first := self.expand(then)) == self.expand(otherwise) else HOLE

    def _or(self, *options: str) -> str:
        return next(filter(None, (self.test(option.strip()) for option in options)), "")

    def _and(self, *conditions: str) -> str:
        result = ""
        for condition in conditions:
            if not (result := self.test(condition.strip())).strip(HOLE):
                break
        return result

    def _foreach(self, name: str, words: str, body: str) -> str:
        name, results = self.expand(name).strip(), []
        for word in self.expand(words).split():
            with self.scope({name: word}), self.unless_sure(HOLE not in word):
                results.append(self.budget.spend(self.expand(body)))
        return " ".join(results)

    def _call(self, name: str, *arguments: str) -> str:
        given = [self.expand(name).strip(), *map(self.expand, arguments)]
        unused = {str(number): "" for number in range(10)}  # those of an outer call are hidden
        with self.scope(unused | {str(number): text for number, text in enumerate(given)}):
            return self.value(given[0])

    def _shell(self, code: str) -> str:
        command = Command(code, self.file, self.directory, shell=self.shell(), optional=self.doubtful)
        return self.host.output(command).replace("\r\n", "\n").rstrip("\n").replace("\n", " ")

    def wildcard(self, patterns: str) -> str:
        found = (self.budget.spend(" ".join(self.host.glob(self.directory, each))) for each in patterns.split())
        return " ".join(filter(None, found))

    def _abspath(self, paths: str) -> str:
        self.budget.afford(len(self.directory) * len(paths.split()))
        return " ".join(HOLE if HOLE in path else resolve(self.directory, path) for path in paths.split())

    def _eval(self, text: str) -> str:
        self._evaluate(text)
        return ""

    def _error(self, _message: str) -> str:
        """The condition before it is often about the environment, which we only assume."""
        self.host.may_stop()
        return ""


# These expand their own arguments. Each has the least and the most that it takes.
_STEERING: Mapping[str, tuple[int, int, Callable[..., str]]] = {
    "if": (2, 3, Variables._if),
    "or": (1, _MANY, Variables._or),
    "and": (1, _MANY, Variables._and),
    "foreach": (3, 3, Variables._foreach),
    "call": (1, _MANY, Variables._call),
}
_OF_ONE_TEXT: Mapping[str, Callable[[Variables, str], str]] = {
    "shell": Variables._shell,
    "wildcard": Variables.wildcard,
    "abspath": Variables._abspath,
    "realpath": lambda variables, paths: variables._abspath(variables.wildcard(paths)),
    "eval": Variables._eval,
    "error": Variables._error,
    "warning": lambda variables, text: "",
    "info": lambda variables, text: "",
    "value": lambda variables, name: found.text if (found := variables.find(name)) else "",
    "origin": lambda variables, name: found.origin if (found := variables.find(name)) else "undefined",
}
