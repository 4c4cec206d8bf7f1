"""Evaluates calls: of the library, of methods, and of the program's own functions."""

from __future__ import annotations

import ast
from abc import abstractmethod

from commandmod.languages.python import file_calls, operations, pure_calls, pure_paths
from commandmod.languages.python.effects import File
from commandmod.languages.python.expressions import Expressions
from commandmod.languages.python.machine import Flow
from commandmod.languages.python.objects import (
    ANYTHING,
    Arguments,
    Frame,
    Function,
    Items,
    Library,
    Method,
    NotKnown,
    Path,
    Regex,
    Table,
    combinations,
    members_of,
    one_of,
)

_DEEPEST_CALL = 6
# These only look at their arguments.
_HARMLESS = frozenset("repr isinstance type sum min max bool float abs round hash json.dumps json.load".split())


class Calls(Expressions):
    running: list[Function]
    postponed: list[Function]  # called in ways that we don't follow, so walked at the end
    starred: list[str]  # the modules of `from … import *`

    @abstractmethod
    def block(self, body: list[ast.stmt]) -> Flow: ...

    @abstractmethod
    def run_code(self, code: str | bytes) -> None: ...

    def call(self, node: ast.Call) -> object:
        callee, given = self.evaluate(node.func), self.spread(node.args)
        named = {keyword.arg or "**": self.evaluate(keyword.value) for keyword in node.keywords}
        positional = given.members if given.exact else [ANYTHING] * len(node.args)
        ways = combinations([callee, *positional, *named.values()])
        results = []
        for chosen, *words in ways:
            arguments = Arguments(words[: len(positional)], dict(zip(named, words[len(positional) :], strict=True)))
            if len(ways) == 1:
                return self.weigh(self.apply(chosen, arguments))
            with self.effects.maybe():
                results.append(self.weigh(self.apply(chosen, arguments)))
        return one_of(results)

    def apply(self, callee: object, arguments: Arguments) -> object:
        try:
            if isinstance(callee, Library):
                return self._library(callee.name, arguments)
            if isinstance(callee, Method):
                return self._method(callee.owner, callee.name, arguments)
            if isinstance(callee, Function):
                return self._function(callee, arguments)
        except NotKnown:
            return ANYTHING
        return self._unknown(arguments)

    def _unknown(self, arguments: Arguments) -> object:
        for value in (*arguments.given, *arguments.named.values()):
            self.escape(value)
        return ANYTHING

    def escape(self, value: object) -> None:
        super().escape(value)
        if isinstance(value, Function) and value not in self.postponed:
            self.postponed.append(value)
            self._expose(value)
        elif isinstance(value, Method):
            super().escape(value.owner)

    def _expose(self, function: Function) -> None:
        """It may run at any time, and change what it can reach."""
        for node in ast.walk(function.node):
            for frame in function.frames:
                if isinstance(node, ast.Name) and isinstance(frame.get(node.id), Items | Table | File | Function):
                    self.escape(frame[node.id])
                elif isinstance(node, ast.Global | ast.Nonlocal):
                    frame |= {name: one_of([frame[name], ANYTHING]) for name in node.names if name in frame}

    def _library(self, name: str, arguments: Arguments) -> object:
        name = name.replace("pathlib.Path.", "Path.") if arguments.given else name
        for value in (*arguments.given, *arguments.named.values()) if name != "map" else ():
            if isinstance(value, Function):
                self.escape(value)
        for spelling in (name, *(f"{module}.{name}" for module in self.starred)):
            if spelling in file_calls.FUNCTIONS:
                return file_calls.FUNCTIONS[spelling](self.effects, arguments)
            if spelling in pure_calls.FUNCTIONS:
                return pure_calls.FUNCTIONS[spelling](arguments)
        match name, arguments.given:
            case "print", _:
                self._print(arguments)
                return None
            case "getattr", [owner, str(attribute), *_]:
                return self.attribute(attribute, owner)
            case "os.getenv" | "os.environ.get", [str(variable), *default]:
                return self.effects.host.variable(variable) or one_of([*default, ANYTHING])
            case "exec" | "eval", [str() | bytes() as code, *_]:
                self.run_code(code)
                return ANYTHING
            case "map", [function, items]:
                listed = members_of(items)
                results = (self.apply(function, Arguments([member], {})) for member in listed.members[:1000])
                return Items(results, exact=listed.exact and len(listed.members) <= 1000, ordered=listed.ordered)
        return ANYTHING if name in _HARMLESS else self._unknown(arguments)

    def _print(self, arguments: Arguments) -> None:
        file = arguments.named.get("file")
        if isinstance(file, File):
            gap, end = arguments.get(None, "sep", " "), arguments.get(None, "end", "\n")
            pieces = [piece for value in arguments.given for piece in (gap, value)][1:]
            try:
                text = ANYTHING if None in (gap, end) else operations.concatenated([*pieces, end])
            except NotKnown:
                text = ANYTHING
            self.effects.write(file, text)

    def _method(self, owner: object, name: str, arguments: Arguments) -> object:
        with_owner = Arguments([owner, *arguments.given], arguments.named)
        if isinstance(owner, str | bytes):
            return operations.text_method(owner, name, arguments)
        if isinstance(owner, File):
            return file_calls.file_method(self.effects, owner, name, arguments)
        if isinstance(owner, Path):
            handler = file_calls.FUNCTIONS.get(f"Path.{name}")
            return handler(self.effects, with_owner) if handler else pure_paths.derived(owner, name, *arguments.given)
        if isinstance(owner, Table):
            return operations.table_method(owner, name, arguments)
        if isinstance(owner, Items):
            return operations.list_method(owner, name, arguments, sure=self.effects.sure)
        if isinstance(owner, Regex) and name == "sub":
            return pure_calls.FUNCTIONS["re.sub"](with_owner)
        if handler := file_calls.FUNCTIONS.get(f".{name}"):  # a method that says enough by its name
            return handler(self.effects, arguments)
        return self._unknown(arguments)

    def _function(self, function: Function, arguments: Arguments) -> object:
        if function in self.running or len(self.running) >= _DEEPEST_CALL or self.out_of_budget:
            self.escape(function)
            return self._unknown(arguments)
        return self.enter(function, arguments)

    def enter(self, function: Function, arguments: Arguments | None) -> object:
        """Walk a function's body. With no `arguments`, each parameter is its default or anything."""
        outer, self.frames = self.frames, [*function.frames, _parameters(function, arguments)]
        self.running.append(function)
        body = function.node.body
        if isinstance(body, list):
            flow = self.block(body)
            result = one_of([self.frames[-1].get("return", ANYTHING), *([None] if "next" in flow else [])])
        else:
            result = self.evaluate(body)
        result = ANYTHING if "yield" in self.frames[-1] else result
        self.running.pop()
        self.frames = outer
        return result


def _parameters(function: Function, arguments: Arguments | None) -> Frame:
    declared = function.node.args
    positional = [each.arg for each in (*declared.posonlyargs, *declared.args)]
    others = [each.arg for each in (*declared.kwonlyargs, declared.vararg, declared.kwarg) if each]
    frame: Frame = dict.fromkeys([*positional, *others], ANYTHING)
    if arguments is None or "**" in arguments.named:
        return frame | {name: one_of([default, ANYTHING]) for name, default in function.defaults.items()}
    frame |= function.defaults | dict(zip(positional, arguments.given, strict=False))
    if declared.vararg:
        frame[declared.vararg.arg] = Items(arguments.given[len(positional) :], kind="tuple")
    return frame | {name: value for name, value in arguments.named.items() if name in frame}
