"""Whether a program can do nothing but compute, print, and call the file functions that we follow.

This is decided from its syntax alone, by lists of what is allowed. The interpreter then has only to meet each file
call with a known path. It does not follow every change to a list, so where the code makes any, the paths must not
depend on the interpreter at all.
"""

from __future__ import annotations

import ast
from collections import defaultdict

from commandmod.languages.python import vocabulary as known
from commandmod.model.tuples import NamedTuple

_SYNTAX = frozenset(
    """Module Expr Assign AugAssign Delete Pass Break Continue Return Raise Assert If For While With withitem Try
    ExceptHandler Import ImportFrom alias FunctionDef Lambda arguments arg Call keyword Name Attribute Constant
    JoinedStr FormattedValue BinOp BoolOp UnaryOp Compare IfExp Subscript Slice Starred List Tuple Set Dict ListComp
    SetComp DictComp GeneratorExp comprehension""".split()
)
_MARKS = (ast.expr_context, ast.operator, ast.boolop, ast.unaryop, ast.cmpop)
_DEFERRED = (ast.FunctionDef, ast.Lambda, ast.GeneratorExp)
_PATH_MAKERS = ("pathlib.Path", "os.path.join")


class FileCalls(NamedTuple):
    calls: set[ast.Call]
    branches_hold: bool  # the interpreter is right about which branches are not taken


class _Unconfined(Exception):
    pass


def file_calls_of(module: ast.Module) -> FileCalls | None:
    """All the calls by which the program can touch a file. None if there may be other ways, or it may do more."""
    try:
        return _Inspection(module).file_calls()
    except _Unconfined:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _Unconfined


class _Inspection:
    def __init__(self, module: ast.Module) -> None:
        self.nodes = [node for node in ast.walk(module) if not isinstance(node, _MARKS)]
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.imported: dict[str, str] = {}  # each name, to what it stands for
        self.bindings: defaultdict[str, list[ast.AST]] = defaultdict(list)
        self.calls: set[ast.Call] = set()

    def file_calls(self) -> FileCalls:
        for node in self.nodes:
            _require(type(node).__name__ in _SYNTAX and not getattr(node, "decorator_list", None))
            self._note_bindings(node)
        _require(self.bindings.keys().isdisjoint({*self.imported, "open", "type", "print"}))
        for node in self.nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self._check_name(node)
            elif isinstance(node, ast.Attribute):
                self._check_attribute(node)
        hard = bool(self.calls) and any(map(self._is_hard_to_follow, self.nodes))
        _require(not hard or all(map(self._has_fixed_paths, self.calls)))
        return FileCalls(self.calls, branches_hold=not hard)

    def _note_bindings(self, node: ast.AST) -> None:
        match node:
            case ast.Import() | ast.ImportFrom():
                for alias in node.names:
                    self._note_import(alias, node)
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name):
                self.bindings[name].append(node)
            case ast.ExceptHandler(_, str(name)):
                self.bindings[name].append(node)
        if isinstance(node, ast.arg | ast.FunctionDef):  # an annotation is evaluated, and the interpreter skips it
            note = node.annotation if isinstance(node, ast.arg) else node.returns
            _require(not note or not any(isinstance(each, ast.Call) for each in ast.walk(note)))

    def _note_import(self, alias: ast.alias, statement: ast.Import | ast.ImportFrom) -> None:
        if isinstance(statement, ast.Import):
            _require(alias.name in known.MODULES)
            meaning = alias.name if alias.asname else alias.name.partition(".")[0]
            name = alias.asname or meaning
        else:
            meaning, name = f"{statement.module}.{alias.name}", alias.asname or alias.name
            _require(not statement.level and meaning in {*known.LIBRARY, *known.MODULES, *known.FILE_CALLS})
        _require(self.imported.setdefault(name, meaning) == meaning and name not in known.OTHER_BUILTINS)

    def _dotted(self, node: ast.AST) -> str | None:
        """What an expression names in the library, as `os.path.join`."""
        if isinstance(node, ast.Name):
            return self.imported.get(node.id)
        if isinstance(node, ast.Attribute) and (owner := self._dotted(node.value)):
            dotted = f"{owner}.{node.attr}"
            return dotted if dotted in known.LIBRARY or owner not in known.LIBRARY else None
        return None

    def _check_name(self, node: ast.Name) -> None:
        if dotted := self._dotted(node):
            self._check_library(node, dotted)
        elif node.id == "open":
            self._note_call(node, "open")
        elif node.id == "type":  # the class of an open file opens others
            call = self._call_of(node)
            _require(call and len(call.args) == 1 and self._is_only_shown(call))
        else:
            mine = node.id in self.bindings and node.id not in known.OTHER_BUILTINS and not node.id.startswith("__")
            _require(mine or node.id in known.BUILTINS)

    def _is_only_shown(self, node: ast.AST) -> bool:
        match self.parents[node]:
            case ast.Attribute(_, "__name__") | ast.FormattedValue() | ast.Call(ast.Name("print")):
                return True
        return False

    def _check_library(self, node: ast.expr, dotted: str) -> None:
        if dotted in known.FILE_CALLS:
            self._note_call(node, dotted)
        elif dotted not in known.LIBRARY:  # a module, which must not be passed about
            _require(isinstance(self.parents[node], ast.Attribute) and dotted in {*known.MODULES, "urllib"})

    def _check_attribute(self, node: ast.Attribute) -> None:
        _require(isinstance(node.ctx, ast.Load))
        if dotted := self._dotted(node):
            self._check_library(node, dotted)
        elif f".{node.attr}" in known.FILE_CALLS and not self._is_of_plain_value(node):
            self._note_call(node, f".{node.attr}")
        else:
            _require(node.attr in known.ATTRIBUTES or self._is_of_plain_value(node))

    def _is_of_plain_value(self, node: ast.Attribute) -> bool:
        """A path has a `replace` and a `copy` too, which take one argument. A format can reach any attribute."""
        call = self._call_of(node)
        if call is None or any(isinstance(each, ast.Starred) for each in call.args):
            return False
        if node.attr == "format":
            return isinstance(node.value, ast.Constant) and "._" not in str(node.value.value)
        if node.attr == "copy":
            return not call.args and not call.keywords
        return node.attr == "replace" and len(call.args) > 1

    def _call_of(self, node: ast.AST) -> ast.Call | None:
        parent = self.parents[node]
        return parent if isinstance(parent, ast.Call) and parent.func is node else None

    def _note_call(self, callee: ast.expr, name: str) -> None:
        call = self._call_of(callee)
        if call is None or len(call.args) > known.FILE_CALLS[name]:
            raise _Unconfined
        _require(not any(isinstance(each, ast.Starred) for each in call.args))
        _require(all(each.arg in known.FILE_KEYWORDS for each in call.keywords))
        _require(not self._is_in_error_report(call))
        self.calls.add(call)

    def _is_in_error_report(self, node: ast.AST) -> bool:
        """The interpreter skips these parts, even where they run."""
        while parent := self.parents.get(node):
            if any(getattr(parent, part, None) is node for part in ("msg", "cause", "type")):
                return True
            node = parent
        return False

    # Paths that need no interpreter

    def _is_hard_to_follow(self, node: ast.AST) -> bool:
        """Whether it may change a list or dict, or makes something that runs later or only once."""
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Delete() | ast.Lambda():
                return True
            case ast.AugAssign(value=value):
                return not isinstance(value, ast.Constant | ast.JoinedStr) or not isinstance(node.op, ast.Add)
            case ast.GeneratorExp():
                return not self._is_consumed(node)
            case ast.Name(name) if any(isinstance(each, ast.FunctionDef) for each in self.bindings.get(name, ())):
                return not self._call_of(node)
            case ast.Name(name) | ast.Attribute(_, name):
                return self._changes_or_defers(node, (self._dotted(node) or name).rpartition(".")[2])
        return False

    def _changes_or_defers(self, node: ast.AST, name: str) -> bool:
        dotted, call = self._dotted(node), self._call_of(node)
        if dotted in ("glob", "glob.glob", *known.FILE_CALLS) or (isinstance(node, ast.Name) and name in self.bindings):
            return False
        return name in known.MUTATORS or (name in known.LAZY and not (call and self._is_consumed(call)))

    def _is_consumed(self, node: ast.AST) -> bool:
        match self.parents[node]:
            case ast.For() | ast.comprehension():
                return True
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
                return name in known.CONSUMERS and name not in self.bindings
        return False

    def _has_fixed_paths(self, call: ast.Call) -> bool:
        parts = [*call.args, *(each.value for each in call.keywords if each.arg == "mode")]
        if isinstance(call.func, ast.Attribute) and not self._dotted(call.func):
            parts = [call.func.value, *(() if call.func.attr.startswith("write_") else parts)]
        return all(self._is_fixed(part, deferred=self._is_deferred(call)) for part in parts)

    def _is_deferred(self, node: ast.AST) -> bool:
        while node in self.parents and not isinstance(node, _DEFERRED):
            node = self.parents[node]
        return isinstance(node, _DEFERRED)

    def _is_fixed(self, node: ast.AST, *, deferred: bool, seen: frozenset[str] = frozenset()) -> bool:
        """Made of literals, and of names that only the statements at the top assign: just one, for later code."""
        match node:
            case ast.Constant():
                return True
            case ast.BinOp(left, ast.Add() | ast.Div(), right):
                parts: list[ast.expr] = [left, right]
            case ast.JoinedStr(parts):
                pass
            case ast.FormattedValue(value, -1, None):
                parts = [value]
            case ast.Call(callee, parts, []) if self._dotted(callee) in _PATH_MAKERS:
                pass
            case ast.Name(name) if name not in seen and len(seen) < 4:
                parts, seen = self._assigned_at_top(name), seen | {name}
                if not parts or (deferred and len(parts) > 1):
                    return False
            case _:
                return False
        return all(self._is_fixed(part, deferred=deferred, seen=seen) for part in parts)

    def _assigned_at_top(self, name: str) -> list[ast.expr]:
        """Its values, or none if it is also bound in another way."""
        statements = [self.parents[each] for each in self.bindings.get(name, ())]
        found = [each for each in statements if isinstance(each, ast.Assign)]
        at_top = len(found) == len(statements) and all(isinstance(self.parents[each], ast.Module) for each in found)
        return [each.value for each in found] if at_top else []
