"""Walks the statements and expressions of a program, and its calls of the library and of its own functions."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Sequence
from functools import partial

from commandmod.languages import inline
from commandmod.languages.python import file_calls, operations, parsing, pure_calls, pure_paths
from commandmod.languages.python.effects import Effects, File
from commandmod.languages.python.file_calls import lines_of
from commandmod.languages.python.machine import EXIT, NEXT, Flow, Machine
from commandmod.languages.python.objects import (
    ANYTHING,
    DONE,
    PLAIN,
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
    compute,
    is_exact,
    members_of,
    one_of,
    options_of,
    truth,
)
from commandmod.languages.python.pure_calls import CONSTANTS
from commandmod.languages.python.vocabulary import BUILTINS, MODULES
from commandmod.model.content import UNKNOWN_CONTENT
from commandmod.model.values import Partial, Value

_EXITS = ("exit", "quit", "sys.exit", "os._exit")
_DEEPEST_EXEC = 4
_DEEPEST_CALL = 6
# These only look at their arguments.
_HARMLESS = frozenset("repr isinstance type sum min max bool float abs round hash json.dumps json.load".split())


class Interpreter(Machine):
    def __init__(self, effects: Effects, arguments: Sequence[Value], most_steps: int) -> None:
        super().__init__(effects, most_steps)
        self.argv = Items(arguments, exact=not any(isinstance(each, Partial) and each.repeats for each in arguments))
        self.running: list[Function] = []
        self.postponed: list[Function] = []  # called in ways that we don't follow, so walked at the end
        self.starred: list[str] = []  # the modules of `from … import *`
        self.frames[0] |= {"__name__": "__main__", "__file__": arguments[0], inline.HOLE: ANYTHING}
        self._depth = 0

    def run(self, module: ast.Module) -> None:
        self.block(module.body)
        with self.repeatedly():
            for function in self.postponed:  # which may grow meanwhile
                self.enter(function, None)

    def run_code(self, code: str | bytes) -> None:
        if self._depth < _DEEPEST_EXEC and len(code) <= inline.LONGEST_CODE:
            self._depth += 1
            module = parsing.parse(code) or (parsing.parse_newer(code) if isinstance(code, str) else None)
            self.block(module.body if module else [])
            self._depth -= 1

    # Statements

    def block(self, body: list[ast.stmt]) -> Flow:
        """Once a statement may have jumped away, each later one only perhaps runs."""
        flow: Flow = frozenset()
        for index, statement in enumerate(body):
            ended = self._statement(statement)
            flow |= ended - NEXT
            if "exit" in ended:
                self.effects.may_fail()
            if "next" not in ended:
                self.effects.passed_by.update(body[index + 1 :])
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
                self.effects.hold(result)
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
                self.effects.passed_by.update(otherwise if answer else body)
                return self.block(body if answer else otherwise)
            case ast.For(target, source, body, otherwise) | ast.AsyncFor(target, source, body, otherwise):
                flow = self.loop(self.iterate(source), body, partial(self._round, target, body))
                return flow | self.maybe(partial(self.block, otherwise)) if otherwise else flow
            case ast.While(test, body, otherwise):
                return self.loop(Items(exact=False), [node], lambda _: self._control(ast.If(test, body, otherwise)))
            case ast.With(items, body) | ast.AsyncWith(items, body):
                return self._with(items, body)
            case ast.Try() | ast.TryStar():
                return self._try(node)
            case ast.Match(subject, cases):
                self.evaluate(subject)
                return self.either(*(partial(self.block, case.body) for case in cases), lambda: NEXT)
            case ast.Assert(test):
                return {True: NEXT, False: EXIT, None: NEXT | EXIT}[truth(self.evaluate(test))]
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

    def _with(self, items: list[ast.withitem], body: list[ast.stmt]) -> Flow:
        opened = []
        for item in items:
            opened.append(value := self.evaluate(item.context_expr))
            self.effects.hold(value)
            if not isinstance(value, File):
                self.effects.may_fail()
            if item.optional_vars:
                self.assign(item.optional_vars, value)
        flow = self.block(body)
        for value in opened:
            self.effects.close(value)
        return flow

    def _round(self, target: ast.expr, body: list[ast.stmt], member: object) -> Flow:
        self.assign(target, member)
        return self.block(body)

    def _try(self, node: ast.Try | ast.TryStar) -> Flow:
        """Any step of the body may fail, so a handler may see its variables as they were before or after."""
        before = self.frames[-1].copy()
        self.effects.may_fail()
        flow = self.block(node.body)
        ways = [partial(self._handle, handler, before, node.body) for handler in node.handlers]
        flow = flow - NEXT | self.either(*ways, partial(self.block, node.orelse) if "next" in flow else lambda: flow)
        if node.finalbody:
            self._weaken_reassigned([*node.body, *node.handlers, *node.orelse], before)
        final = self.block(node.finalbody)
        return final - NEXT | (flow if "next" in final else frozenset())

    def _handle(self, handler: ast.ExceptHandler, before: Frame, body: list[ast.stmt]) -> Flow:
        self._weaken_reassigned(body, before)
        if handler.name:
            self.bind(handler.name, ANYTHING)
        return self.block(handler.body)

    def _weaken_reassigned(self, code: Sequence[ast.AST], before: Frame) -> None:
        """The code may have stopped anywhere. What it assigns several times may hold a value that we have not kept."""
        frame = self.frames[-1]
        frame |= {name: one_of([frame.get(name, old), old]) for name, old in before.items()}
        names = Counter(
            each.id
            for node in code
            for each in ast.walk(node)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        )
        loops = any(isinstance(each, ast.For | ast.While) for node in code for each in ast.walk(node))
        frame |= {
            name: one_of([frame[name], ANYTHING]) for name in names if name in frame and (loops or names[name] > 1)
        }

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

    # Expressions

    def evaluate(self, node: ast.expr | None) -> object:
        self.step()
        value = self._evaluate(node)
        if self.effects.certain and not _is_safe(value):
            self.effects.may_fail()
        return value

    def _evaluate(self, node: ast.expr | None) -> object:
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
        items = members_of(lines_of(self.effects, whole) if isinstance(whole, File) else whole)
        if not items.exact:
            self.effects.may_fail()
        return items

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
                if not fits:
                    self.effects.may_fail()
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
            self.effects.may_fail()
            self.escape(whole)
            self.escape(value)

    # Calls

    def call(self, node: ast.Call) -> object:
        callee, given = self.evaluate(node.func), self.spread(node.args)
        named = {keyword.arg or "**": self.evaluate(keyword.value) for keyword in node.keywords}
        positional = given.members if given.exact else [ANYTHING] * len(node.args)
        ways = combinations([callee, *positional, *named.values()])
        results = []
        for chosen, *words in ways:
            arguments = Arguments(words[: len(positional)], dict(zip(named, words[len(positional) :], strict=True)))
            self.effects.note_call(node, followed=_is_file_call(chosen))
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
        """Code that we don't follow gets hold of it, and may change it."""
        if isinstance(value, Function) and value not in self.postponed:
            self.postponed.append(value)
            self._expose(value)
        for option in options_of(value.owner if isinstance(value, Method) else value):
            if isinstance(option, Items | Table) and option.exact:
                option.exact = isinstance(option, Items) and option.kind == "tuple"
            elif isinstance(option, File):
                self.effects.write(option, ANYTHING)
                option.unread = UNKNOWN_CONTENT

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
        elif arguments.named.keys() - {"sep", "end", "flush"} and file != Library("sys.stderr"):
            self.effects.may_fail()
            self.escape(file)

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
        if not _fits(function, arguments):
            self.effects.may_fail()
        return self.enter(function, arguments)

    def enter(self, function: Function, arguments: Arguments | None) -> object:
        """Walk a function's body. With no `arguments`, each parameter is its default or anything."""
        outer, self.frames = self.frames, [*function.frames, _parameters(function, arguments)]
        self.running.append(function)
        body = function.node.body
        if isinstance(body, list):
            flow = self.block(body)
            result = one_of(
                [self.frames[-1].get("return", None if flow == NEXT else ANYTHING), *([None] if "next" in flow else [])]
            )
        else:
            result = self.evaluate(body)
        result = ANYTHING if "yield" in self.frames[-1] else result
        self.running.pop()
        self.frames = outer
        return result


def _is_safe(value: object) -> bool:
    """Whether we know enough of a value to say that making it raised no error."""
    if isinstance(value, Library):  # a name that was never bound is one too
        return "." in value.name or value.name in BUILTINS or value.name in MODULES or value.name == "open"
    return value is DONE or isinstance(value, File | Function | Method | Regex | slice) or is_exact(value)


def _is_file_call(callee: object) -> bool:
    if isinstance(callee, Method):
        return isinstance(callee.owner, Path) and f"Path.{callee.name}" in file_calls.FUNCTIONS
    return isinstance(callee, Library) and callee.name in file_calls.FUNCTIONS


def _fits(function: Function, arguments: Arguments) -> bool:
    """Whether each parameter gets just one value, in the plain case."""
    names = [each.arg for each in function.node.args.args]
    rest = set(names[len(arguments.given) :])
    plain = len(arguments.given) <= len(names) and not (function.node.args.kwonlyargs or function.node.args.posonlyargs)
    return plain and rest - function.defaults.keys() <= arguments.named.keys() <= rest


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
