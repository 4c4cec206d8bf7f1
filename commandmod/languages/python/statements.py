"""Walks the statements of a program."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Sequence
from functools import partial

from commandmod.languages import inline
from commandmod.languages.host import Host
from commandmod.languages.python import operations
from commandmod.languages.python.calls import Calls
from commandmod.languages.python.effects import Effects
from commandmod.languages.python.machine import EXIT, NEXT, Flow
from commandmod.languages.python.objects import (
    ANYTHING,
    Arguments,
    Function,
    Items,
    Library,
    compute,
    one_of,
    options_of,
    truth,
)
from commandmod.model.values import Partial, Value

_FILE_NAME = "<guarded inline code>"
_EXITS = ("exit", "quit", "sys.exit", "os._exit")
_DEEPEST_EXEC = 4


def report_effects(host: Host, code: str, arguments: Sequence[Value]) -> None:
    """`arguments` are its `sys.argv`."""
    effects = Effects(host)
    with host.staying(), effects.maybe():
        try:
            _Interpreter(effects, arguments).run(code)
        except RecursionError:
            host.unknown_program("its inline Python is nested too deeply to read")


def _parse(code: str | bytes) -> list[ast.stmt]:
    """Code that this Python can't parse stays opaque."""
    warnings.filterwarnings("ignore", module=_FILE_NAME)  # odd escapes in it are not ours to warn of
    try:
        return ast.parse(code, _FILE_NAME).body
    except (SyntaxError, ValueError, MemoryError):
        return []


class _Interpreter(Calls):
    def __init__(self, effects: Effects, arguments: Sequence[Value]) -> None:
        super().__init__(effects)
        self.argv = Items(arguments, exact=not any(isinstance(each, Partial) and each.repeats for each in arguments))
        self.running, self.postponed, self.starred = [], [], []
        self.frames[0] |= {"__name__": "__main__", "__file__": arguments[0], inline.HOLE: ANYTHING}
        self._depth = 0

    def run(self, code: str) -> None:
        self.run_code(code)
        with self.repeatedly():
            for function in self.postponed:  # which may grow meanwhile
                self.enter(function, None)

    def run_code(self, code: str | bytes) -> None:
        if self._depth < _DEEPEST_EXEC and len(code) <= inline.LONGEST_CODE:
            self._depth += 1
            self.block(_parse(code))
            self._depth -= 1

    def block(self, body: list[ast.stmt]) -> Flow:
        """Once a statement may have jumped away, each later one only perhaps runs."""
        flow: Flow = frozenset()
        for index, statement in enumerate(body):
            ended = self._statement(statement)
            flow |= ended - NEXT
            if "next" not in ended:
                return flow
            if ended - NEXT - EXIT and index + 1 < len(body):
                return flow | self.either(partial(self.block, body[index + 1 :]), partial(frozenset, flow))
        return flow | NEXT

    def _statement(self, node: ast.stmt) -> Flow:
        self.step()
        if len(self.running) < 2:
            self.renew_budget()
        match node:
            case ast.Expr(ast.Yield(value) | ast.YieldFrom(value)):
                self.frames[-1]["yield"] = self.evaluate(value)
            case ast.Expr(value):
                self.evaluate(value)
                return EXIT if isinstance(value, ast.Call) and self._is_exit(value.func) else NEXT
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(target, _, value) if value:
                self.assign(target, self.evaluate(value))
            case ast.AugAssign():
                self._augment(node)
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._declare(node)
            case ast.Global(names) | ast.Nonlocal(names) if len(self.frames) > 1:
                self.frames[-1] |= {f"outer {name}": True for name in names}
            case ast.Delete(targets):
                for target in targets:
                    if isinstance(target, ast.Subscript):
                        self.escape(self.evaluate(target.value))
            case _:
                return self._control(node)
        return NEXT

    def _control(self, node: ast.stmt) -> Flow:
        match node:
            case ast.If(test, body, otherwise):
                answer = truth(self.evaluate(test))
                if answer is None:
                    return self.either(partial(self.block, body), partial(self.block, otherwise))
                return self.block(body if answer else otherwise)
            case ast.For(target, source, body, otherwise) | ast.AsyncFor(target, source, body, otherwise):
                flow = self.loop(self.iterate(source), body, partial(self._round, target, body))
                return flow | self.maybe(partial(self.block, otherwise)) if otherwise else flow
            case ast.While(test, body, otherwise):
                return self.loop(Items(exact=False), [node], lambda _: self._control(ast.If(test, body, otherwise)))
            case ast.With(items, body) | ast.AsyncWith(items, body):
                for item in items:
                    value = self.evaluate(item.context_expr)
                    if item.optional_vars:
                        self.assign(item.optional_vars, value)
                return self.block(body)
            case ast.Try() | ast.TryStar():
                return self._try(node)
            case ast.Match(subject, cases):
                self.evaluate(subject)
                return self.either(*(partial(self.block, case.body) for case in cases), lambda: NEXT)
            case ast.Assert(test):
                return EXIT if truth(self.evaluate(test)) is False else NEXT
            case ast.Return(value):
                frame, result = self.frames[-1], self.evaluate(value)
                frame["return"] = one_of([frame.get("return", result), result])
                return frozenset({"return"})
            case ast.Raise(error):
                self.evaluate(error)
                return EXIT
            case ast.Break() | ast.Continue():
                return frozenset({type(node).__name__.lower()})
        return NEXT

    def _round(self, target: ast.expr, body: list[ast.stmt], member: object) -> Flow:
        self.assign(target, member)
        return self.block(body)

    def _try(self, node: ast.Try | ast.TryStar) -> Flow:
        """Any step of the body may fail, so a handler may see its variables as they were before or after."""
        before = self.frames[-1].copy()
        flow = self.block(node.body)
        ways = [partial(self._handle, handler, before) for handler in node.handlers]
        flow = flow - NEXT | self.either(*ways, partial(self.block, node.orelse) if "next" in flow else lambda: flow)
        final = self.block(node.finalbody)
        return final - NEXT | (flow if "next" in final else frozenset())

    def _handle(self, handler: ast.ExceptHandler, before: dict[str, object]) -> Flow:
        frame = self.frames[-1]
        frame |= {name: one_of([frame.get(name, old), old]) for name, old in before.items()}
        return self.block(handler.body)

    def _augment(self, node: ast.AugAssign) -> None:
        old, operand = self.evaluate(node.target), self.evaluate(node.value)
        if isinstance(old, Items) and old.kind == "list" and isinstance(node.op, ast.Add):
            operations.list_method(old, "extend", Arguments([operand], {}), sure=self.effects.sure)
        else:
            self.escape(old)
            self.assign(node.target, compute(partial(operations.binary, type(node.op)), old, operand))

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                name = alias.name if alias.asname else alias.name.partition(".")[0]
                self.bind(alias.asname or name, Library(name))
            elif alias.name == "*":
                self.starred.append(node.module or "")
            else:
                self.bind(alias.asname or alias.name, self.attribute(alias.name, Library(node.module or "")))

    def _declare(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        if isinstance(node, ast.ClassDef):
            outer, self.frames = self.frames, [*self.frames, {}]
            self.block(node.body)
            members, self.frames = self.frames[-1], outer
            for member in members.values():
                if isinstance(member, Function):  # a method does not see the names of its class
                    member.frames = outer
                self.escape(member)
            self.bind(node.name, ANYTHING)
        else:
            function = self.define(node)
            self.bind(node.name, function)
            if node.decorator_list:
                self.escape(function)

    def _is_exit(self, callee: ast.expr) -> bool:
        owner = callee.value if isinstance(callee, ast.Attribute) else callee
        options = options_of(self.evaluate(callee)) if isinstance(owner, ast.Name) else ()
        return bool(options) and all(isinstance(each, Library) and each.name in _EXITS for each in options)
