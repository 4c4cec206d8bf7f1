"""JavaScript is not run through, only searched for plain calls of `fs` and `child_process`."""

from __future__ import annotations

import posixpath
import re

from commandmod.languages import inline
from commandmod.languages.host import Host
from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Value

_TOKEN = r"""(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|`(?:[^`\\]|\\.)*+`?|[\w$]+|\S"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_MODULES = ("fs", "child_process", "Bun.", "Deno.")
_READS = ("readFile", "createReadStream", "readJson")
_WRITES = ("writeFile", "appendFile", "createWriteStream", "truncate", "outputFile", "writeJson")
_REMOVALS = ("unlink", "rm", "rmdir")
_TRANSFERS = ("rename", "copyFile", "cp")
_MOST_TOKENS = 200  # in the arguments of one call

Tokens = list[str]


def report_effects(host: Host, text: str, script: str | None = None) -> None:
    """`script` is the path of the file that the text comes from."""
    if not any(module in text for module in _MODULES):
        return
    tokens = [token for token in re.findall(_TOKEN, text) if not token.startswith(("//", "/*"))]
    names: dict[str, Value] = {"__dirname": posixpath.dirname(script)} if script else {}
    for index, token in enumerate(tokens[:-1]):
        before = tokens[index - 1] if index else ""
        if tokens[index + 1] == "=" and before != "." and tokens[index + 2 : index + 3] not in (["="], [">"]):
            host.world.tick()
            names[token] = _value(_assigned(tokens[index + 2 : index + 2 + _MOST_TOKENS]), names)
        elif tokens[index + 1] == "(" and (name := _function(tokens, index, text)):
            arguments = _arguments(tokens[index + 2 : index + 2 + _MOST_TOKENS])
            host.out(None)
            with host.maybe():
                _apply(host, name, arguments, names)


def _function(tokens: Tokens, index: int, text: str) -> str | None:
    """The function that is called here, without its `Sync`, if it is one of those that we know."""
    token, owner = tokens[index], tokens[max(index - 2, 0) : index]
    name = token.removesuffix("Sync")
    if owner == ["Bun", "."]:
        return {"write": "writeFile", "file": "readFile"}.get(token)
    if owner == ["Deno", "."]:
        name = {"remove": "rm"}.get(name, name.replace("Text", ""))
    if name in ("exec", "execFile", "spawn"):  # a regular expression has an `exec` too
        return name if "child_process" in text and (token != "exec" or owner[-1:] != ["."] or owner[0] == ")") else None
    return name if name in (*_READS, *_WRITES, *_REMOVALS, *_TRANSFERS, "mkdir", "chmod", "open", "chdir") else None


def _arguments(tokens: Tokens) -> list[Tokens]:
    """Split at the commas, up to the bracket that closes the list."""
    arguments: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if depth < 0:
            break
        if token == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


def _assigned(tokens: Tokens) -> Tokens:
    """The expression at the start of the tokens. Where two operands meet, a new statement has begun."""
    expression = _arguments(tokens)[0]
    for index, token in enumerate(expression):
        if token == ";" or (
            index and _is_operand(token) and (_is_operand(expression[index - 1]) or expression[index - 1] == ")")
        ):
            return expression[:index]
    return expression


def _is_operand(token: str) -> bool:
    return token[0].isalnum() or token[0] in "_$\"'`"


def _value(tokens: Tokens, names: dict[str, Value]) -> Value:
    """Strings, known names, `+` and `path.join`; anything else is unknown."""
    if tokens[1:4] in ([".", "join", "("], [".", "resolve", "("]) and tokens[0] == "path" and tokens.count("(") == 1:
        return (
            values.join("/", [_value(part, names) for part in _arguments(tokens[4:])])
            if tokens[-1] == ")"
            else values.UNKNOWN
        )
    if len(tokens) % 2 == 0 or any(token != "+" for token in tokens[1::2]):
        return values.UNKNOWN
    return values.concat(
        *(_string(token) if token[0] in "\"'`" else names.get(token, values.UNKNOWN) for token in tokens[::2])
    )


def _string(token: str) -> Value:
    body = re.sub(r"\$\{[^}]*+\}?", inline.HOLE, token[1:-1]) if token[0] == "`" else token[1:-1]
    if re.search(r"\\[0-9uxbfv]", body):
        return values.UNKNOWN
    return inline.with_holes(re.sub(r"(?s)\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), body))


def _apply(host: Host, name: str, arguments: list[Tokens], names: dict[str, Value]) -> None:
    first, second = (_value(argument, names) for argument in [*arguments, []][:2])
    settings = [token for argument in arguments[1:] for token in argument]
    if name == "chdir":
        host.enter(first)
    elif name in ("exec", "execFile", "spawn"):
        _run(host, name, first, arguments[1:], names)
    elif not inline.is_placed(first):
        return
    elif name in _READS or (name == "open" and (second == "r" or len(arguments) == 1)):
        host.read(first)
    elif name in _WRITES or name == "open":
        _write(host, name, first, second, arguments, names)
    elif name in _REMOVALS:
        only_empty = name == "rmdir" and "recursive" not in settings
        host.remove(first, recursive="recursive" in settings, empty_directory="only" if only_empty else "refuse")
    elif name in _TRANSFERS:
        _transfer(host, name, first, second)
    elif name == "mkdir":
        host.mkdir(first, parents="recursive" in settings)
    else:
        host.change_metadata(first)


def _write(host: Host, name: str, path: Value, second: Value, arguments: list[Tokens], names: dict[str, Value]) -> None:
    settings = [token for argument in arguments[1:] for token in argument]
    ends_with_append_flag = settings[-3:-1] in ([":", "'a'"], [":", '"a"'])
    appends = name == "appendFile" or (name == "open" and second == "a") or ends_with_append_flag
    # The code may loop or change a variable, so only a text that stands in the call is claimed.
    literal = name == "writeFile" and len(arguments) == 2 and len(arguments[1]) == 1 and arguments[1][0] not in names
    host.write(path, values.known(second) if literal else None, append=appends)


def _transfer(host: Host, name: str, source: Value, destination: Value) -> None:
    if inline.is_placed(destination):
        copy = ops.Copy(destination="name", recursive=name != "copyFile")
        host.transfer([source], destination, ops.Move(destination="name") if name == "rename" else copy)
    elif name == "rename":
        host.remove(source, recursive=True)
    else:
        host.read_tree(source)


def _run(host: Host, name: str, program: Value, others: list[Tokens], names: dict[str, Value]) -> None:
    settings = [each for argument in others if argument[:1] == ["{"] for each in _arguments(argument[1:])]
    directory = next((_value(each[2:] or each, names) for each in settings if each[:1] == ["cwd"]), ".")
    with host.staying():
        if directory != "." and host.enter(directory) is False:
            return
        if name == "exec":
            if (code := inline.shell_code(program)) is not None:
                host.run_shell(code)
        elif isinstance(program, str):
            listed = _arguments(others[0][1:]) if others and others[0][:1] == ["["] else []
            host.run([program, *(_value(word, names) for word in listed if word)])
