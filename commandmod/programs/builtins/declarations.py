"""Builtins that declare, assign and unset variables."""

from __future__ import annotations

import re

from commandmod.expansion.pieces import ExpansionError
from commandmod.expansion.store import Store
from commandmod.model import values
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell import variables
from commandmod.shell.scope import export_marker
from commandmod.shell.variables import Array, Variable

_IMPLIED = {"export": "x", "readonly": "r"}
_ASSIGNMENT = r"([A-Za-z_]\w*)(?:\[(.*?)\])?(\+?=|\Z)"


def _declare(call: Call) -> Outcome:
    added, removed, words = _attributes(call)
    scope = call.state.scope
    if call.zsh and (foreign := set(added + removed) - set("aAgilprux")) - {"f"}:
        return _declare_unmodelled(call, words, "".join(sorted(foreign)))
    if "f" in added and "x" in added and not call.zsh:
        scope.variables.update({export_marker(values.show(word)): variables.UNSET for word in words})
        return call.finish(0)
    if not words or any(letter in added for letter in "fFp"):
        call.incomplete(f"{call.name} shows variables")
        return None
    if call.name == "local" and not scope.frames and not call.zsh:
        return False
    local = bool(scope.frames) and call.name not in _IMPLIED and "g" not in added
    call.out("")
    return values.all_succeed(_declare_one(call, word, added, removed, local=local) for word in words)


def _attributes(call: Call) -> tuple[str, str, list[Value]]:
    """The letters that are added and removed, and the words after them."""
    added, removed, words = _IMPLIED.get(call.name, ""), "", list(call.words)
    while words and isinstance(first := words[0], str) and first.startswith(("-", "+")):
        del words[0]
        added, removed = (added + first[1:], removed) if first[0] == "-" else (added, removed + first[1:])
    if call.name == "export" and "n" in added:
        added, removed = added.replace("n", "").replace("x", ""), "x"
    return added, removed, words


def _declare_unmodelled(call: Call, words: list[Value], letters: str) -> Outcome:
    """zsh has attributes that pad, round or tie a variable, and refuses some of bash's."""
    call.incomplete(f"{call.name} -{letters} is zsh's own, and is not modelled")
    for word in words:
        name = values.prefix(word).partition("=")[0]
        call.state.scope.variables[name] = Variable((values.UNKNOWN,), "?")
    return None


def _declare_one(call: Call, word: Value, added: str, removed: str, *, local: bool) -> Outcome:
    scope, store = call.state.scope, Store(call.context, call.state)
    match = re.match(_ASSIGNMENT, values.prefix(word), re.ASCII | re.DOTALL)
    if isinstance(word, Partial) and (not match or not match[3] or word.repeats):
        store.forget_all()
        return None
    if not match:
        return False
    name, subscript, operator = match.groups()
    variable = scope.variables.get(name) or Variable((store.held(name),))
    if "r" in variable.attributes and (operator or local):
        return False
    if local and name not in scope.frames[-1]:
        scope.frames = (*scope.frames[:-1], {**scope.frames[-1], name: scope.variables.get(name)})
        variable = Variable((None,), "x" if "x" in variable.attributes and not call.zsh else "")
    if call.zsh and variable.held is None and "a" not in added.lower():
        variable = variable._replace(options=("0" if "i" in added else "",))
    scope.variables[name] = declared = _with_attributes(variable, added, removed, is_set=name in scope.variables)
    if operator:
        value = _value(word, match.end())
        _assign(call, name, subscript, value, added, append=operator == "+=")
    if "r" in added:
        scope.variables[name] = scope.variables[name]._replace(attributes=declared.attributes.rstrip("r") + "r")
    return True


def _may_be_parsed_again(variable: Variable, value: Value) -> bool:
    return isinstance(variable.held, Array) and value != "" and values.prefix(value)[:1] in ("", "(")


def _assign(call: Call, name: str, subscript: str | None, value: Value, added: str, *, append: bool) -> None:
    scope = call.state.scope
    if _may_be_parsed_again(scope.variables[name], value):
        call.incomplete(f"{call.name} parses the value of an array again, which may run commands in it")
    if "n" in added:
        scope.set(name, value)
    elif "a" in added.lower() and values.prefix(value).startswith("("):  # bash parses it again
        scope.set(name, variables.UNKNOWN_ARRAY)
    else:
        Store(call.context, call.state).assign(name, value, subscript, append=append)


def _with_attributes(variable: Variable, added: str, removed: str, *, is_set: bool) -> Variable:
    """All but a new `r`, which holds only after the assignment."""
    options = variable.options
    if "a" in added.lower() and not isinstance(held := variable.held, Array):
        options = (Array({0: held} if is_set and held is not None and held != values.UNKNOWN else {}, "A" in added),)
    attributes = "".join(each for each in "xilun?" if each in variable.attributes + added and each not in removed)
    return Variable(options, attributes + "r" * ("r" in variable.attributes))


def _value(word: Value, start: int) -> Value:
    value = values.drop_prefix(word, start)
    if isinstance(word, str) or isinstance(value, str):
        return value
    return value._replace(written=word.written and word.written[start:], words=word.words)


def _unset(call: Call) -> Outcome:
    scope, store = call.state.scope, Store(call.context, call.state)
    for word in call.operands:
        if not isinstance(word, str):
            store.forget_all()
        elif call.options.has("f") or (word in scope.functions and word not in scope.variables):
            scope.functions = {name: found for name, found in scope.functions.items() if name != word}
        elif call.options.has("n"):
            scope.variables[word] = variables.UNSET
        else:
            store.unset(word)
    return call.finish(0)


def _let(call: Call) -> Outcome:
    if not call.words:
        raise ExpansionError
    number = [Store(call.context, call.state).number(word) for word in call.words][-1]
    return call.finish(None if number is None else int(not number))


PROGRAMS = (
    Program(
        "declare typeset local export readonly",
        order="none",
        run=_declare,
        inert=True,
        summary="Variables and their attributes are followed.",
    ),
    Program("unset", "-f, -n, -v", order="first", run=_unset, summary="Variables and functions are followed."),
    Program("let", order="none", run=_let, inert=True, summary="Its arithmetic is done."),
)
