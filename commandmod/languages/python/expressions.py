"""Evaluates expressions, all but the calls in them."""

from __future__ import annotations

import ast
from abc import ABC, abstractmethod
from functools import partial

from commandmod.languages import inline
from commandmod.languages.python import operations, pure_paths
from commandmod.languages.python.effects import File
from commandmod.languages.python.file_calls import lines_of
from commandmod.languages.python.machine import NEXT, Flow, Machine
from commandmod.languages.python.objects import (
    ANYTHING,
    PLAIN,
    Function,
    Items,
    Library,
    Method,
    Path,
    Table,
    compute,
    members_of,
    one_of,
    options_of,
    truth,
)
from commandmod.languages.python.pure_calls import CONSTANTS
from commandmod.model.content import UNKNOWN_CONTENT


class Expressions(Machine, ABC):
    argv: Items

    @abstractmethod
    def call(self, node: ast.Call) -> object: ...

    def evaluate(self, node: ast.expr | None) -> object:
        self.step()
        match node:
            case ast.Constant(value):
                if isinstance(value, str):
                    return inline.with_holes(value)
                return value if isinstance(value, PLAIN) else ANYTHING
            case ast.Name(name):
                return self.look_up(name)
            case ast.Call():
                return self.call(node)
            case ast.Attribute(owner, name):
                return compute(partial(self.attribute, name), self.evaluate(owner))
            case ast.BinOp(left, operator, right):
                return compute(partial(operations.binary, type(operator)), self.evaluate(left), self.evaluate(right))
            case ast.Subscript(whole, key):
                return compute(self._item, self.evaluate(whole), self.evaluate(key))
            case ast.JoinedStr(pieces):
                return compute(lambda *texts: operations.concatenated(list(texts)), *map(self.evaluate, pieces))
            case ast.FormattedValue(value, conversion, layout):
                field = self.evaluate(value), self.evaluate(layout) if layout else ""
                return compute(operations.format_field, *field) if conversion in (-1, ord("s")) else ANYTHING
            case ast.List(members) | ast.Tuple(members) | ast.Set(members):
                items = self.spread(members)
                items.kind = "tuple" if isinstance(node, ast.Tuple) else "list"
                items.ordered = items.ordered and not isinstance(node, ast.Set)
                return items
            case None:
                return None
        return self._evaluate_logic(node)

    def _evaluate_logic(self, node: ast.expr) -> object:
        match node:
            case ast.Compare(left, [operator], [right]):
                return compute(partial(operations.compare, type(operator)), self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(ast.Not(), operand):
                answer = truth(self.evaluate(operand))
                return ANYTHING if answer is None else not answer
            case ast.UnaryOp(ast.USub(), operand):
                return compute(partial(operations.binary, ast.Sub), 0, self.evaluate(operand))
            case ast.BoolOp(operator, operands):
                return self._short_circuit(isinstance(operator, ast.Or), operands)
            case ast.IfExp(test, body, otherwise):
                answer = truth(self.evaluate(test))
                if answer is None:
                    return self._one_of(body, otherwise)
                return self.evaluate(body if answer else otherwise)
            case ast.NamedExpr(target, value):
                self.assign(target, result := self.evaluate(value))
                return result
            case ast.Lambda():
                return self.define(node)
        return self._evaluate_collection(node)

    def _evaluate_collection(self, node: ast.expr) -> object:
        match node:
            case ast.Slice(lower, upper, stride):
                bounds = [self.evaluate(each) for each in (lower, upper, stride)]
                usable = all(isinstance(each, int | None) for each in bounds) and bounds[2] != 0
                return slice(*bounds) if usable else ANYTHING
            case ast.Dict(keys, entries):
                pairs = [
                    (self.evaluate(key) if key else ANYTHING, self.evaluate(each))
                    for key, each in zip(keys, entries, strict=True)
                ]
                plain: dict[object, object] = {key: each for key, each in pairs if isinstance(key, PLAIN)}
                return Table(plain, exact=len(plain) == len(pairs))
            case ast.ListComp(element, clauses) | ast.GeneratorExp(element, clauses) | ast.SetComp(element, clauses):
                return self._comprehend(element, clauses, exact=not isinstance(node, ast.SetComp))
            case ast.DictComp(key, entry, clauses):
                self._comprehend(ast.Tuple([key, entry], ast.Load()), clauses, exact=False)
                return ANYTHING
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.evaluate(child)
        return ANYTHING

    def attribute(self, name: str, owner: object) -> object:
        if isinstance(owner, Library):
            dotted = f"{owner.name}.{name}".removeprefix("builtins.")
            if dotted == "sys.stdin":
                return self.effects.standard_input()
            return self.argv if dotted == "sys.argv" else CONSTANTS.get(dotted, Library(dotted))
        found = pure_paths.attribute(owner, name) if isinstance(owner, Path) else None
        return Method(owner, name) if found is None else found

    def _item(self, whole: object, key: object) -> object:
        if isinstance(whole, Library) and whole.name == "os.environ" and isinstance(key, str):
            return self.effects.host.variable(key) or ANYTHING
        return operations.item(whole, key)

    def spread(self, nodes: list[ast.expr]) -> Items:
        """The values, with each `*items` taken apart."""
        result = Items()
        for node in nodes:
            part = self.iterate(node.value) if isinstance(node, ast.Starred) else Items([self.evaluate(node)])
            result.members += part.members
            result.exact, result.ordered = result.exact and part.exact, result.ordered and part.ordered
        return Items(result.members, exact=result.exact, ordered=result.ordered)

    def iterate(self, node: ast.expr) -> Items:
        whole = self.evaluate(node)
        return members_of(lines_of(self.effects, whole) if isinstance(whole, File) else whole)

    def _short_circuit(self, stops_at: bool, operands: list[ast.expr]) -> object:
        first, *others = operands
        value = self.evaluate(first)
        if not others or (answer := truth(value)) is stops_at:
            return value
        if answer is not None:
            return self._short_circuit(stops_at, others)
        operator = ast.Or() if stops_at else ast.And()
        rest = others[0] if len(others) == 1 else ast.BoolOp(operator, others)
        return one_of([value, self._one_of(rest)])

    def _one_of(self, *nodes: ast.expr) -> object:
        results = []
        for node in nodes:
            with self.effects.maybe():
                results.append(self.evaluate(node))
        return one_of(results)

    def _comprehend(self, element: ast.expr, clauses: list[ast.comprehension], *, exact: bool) -> Items:
        result = Items(exact=exact)

        def run(clause: int) -> Flow:
            if clause == len(clauses):
                result.members.append(self.evaluate(element))
                return NEXT
            items = self.iterate(clauses[clause].iter)
            flow = self.loop(items, [], partial(take, clause))
            result.exact = result.exact and items.exact and not self.out_of_budget
            result.ordered = result.ordered and items.ordered
            return flow

        def take(clause: int, member: object) -> Flow:
            self.assign(clauses[clause].target, member)
            answers = {truth(self.evaluate(test)) for test in clauses[clause].ifs}
            if None in answers and False not in answers:
                result.exact = False
                return self.maybe(partial(run, clause + 1))
            return NEXT if False in answers else run(clause + 1)

        outer, self.frames = self.frames, [*self.frames, {}]
        run(0)
        self.frames = outer
        return result

    def define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> Function:
        function, parameters = Function(node, self.frames), node.args
        positional = [*parameters.posonlyargs, *parameters.args]
        pairs = [*zip(positional[::-1], parameters.defaults[::-1], strict=False)]
        pairs += [
            (name, each) for name, each in zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True) if each
        ]
        function.defaults = {name.arg: self.evaluate(default) for name, default in pairs}
        return function

    def assign(self, target: ast.expr, value: object) -> None:
        match target:
            case ast.Name(name):
                self.bind(name, value)
            case ast.Tuple(targets) | ast.List(targets):
                items = members_of(value)
                fits = items.exact and items.ordered and len(items.members) == len(targets)
                fits = fits and not any(isinstance(each, ast.Starred) for each in targets)
                for index, each in enumerate(targets):
                    self.assign(each, items.members[index] if fits else ANYTHING)
            case ast.Starred(inner):
                self.assign(inner, ANYTHING)
            case ast.Subscript(whole, key):
                self._store(self.evaluate(whole), self.evaluate(key), value)
            case ast.Attribute(owner):
                self.evaluate(owner)
                self.escape(value)

    def _store(self, whole: object, key: object, value: object) -> None:
        sure = self.effects.sure
        if isinstance(whole, Table) and isinstance(key, PLAIN):
            whole.entries[key], whole.exact = value, whole.exact and sure
        elif (
            isinstance(whole, Items)
            and isinstance(key, int)
            and sure
            and -len(whole.members) <= key < len(whole.members)
        ):
            whole.members[key] = value
        else:
            self.escape(whole)
            self.escape(value)

    def escape(self, value: object) -> None:
        """Code that we don't follow gets hold of it, and may change it."""
        for option in options_of(value):
            if isinstance(option, Items | Table) and option.exact:
                option.exact = isinstance(option, Items) and option.kind == "tuple"
            elif isinstance(option, File):
                self.effects.write(option, ANYTHING)
                option.unread = UNKNOWN_CONTENT
