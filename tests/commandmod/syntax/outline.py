"""A syntax tree as compact text, for the fixtures.

A node is `(Kind field …)`, less its positions and empty fields. In a word, unquoted text is bare, quoted text stands
in « », and parts follow each other without a space.
"""

from commandmod.syntax import nodes
from commandmod.syntax.nodes import descendants

_UNSAID = ("start", "end", "constant", "braced")


def outline(script):
    lines = [_show(line) for line in script.lines]
    return "\n".join([*lines, f"error: {script.error.message}"] if script.error else lines)


def spans(script):
    return [(node.start, node.end) for node in descendants(script) if hasattr(node, "end")]


def _show(node):
    match node:
        case nodes.Literal(text):
            return _visible(text)
        case nodes.Quoted(text):
            return f"«{_visible(text)}»"
        case nodes.DoubleQuoted(parts):
            return f'"{"".join(map(_show, parts))}"'
        case nodes.Word(parts) | nodes.Heredoc(parts=parts):
            return "".join(map(_show, parts)) or "∅"
        case nodes.Parameter(name, "", None, ""):
            return f"${{{name}}}"
        case nodes.CommandSubstitution(body):
            return f"${_show(body)}"
        case nodes.Script():
            return f"({outline(node).replace(chr(10), ' ')})"
        case nodes.Simple(assignments, words, redirects):
            return _show((*assignments, *words, *redirects))
        case tuple() if hasattr(node, "_fields"):
            return f"({' '.join([type(node).__name__, *_fields(node)])})"
        case tuple():
            return f"[{' '.join(map(_show, node))}]"
    return str(node)


def _fields(node):
    for name, value in node._asdict().items():
        if name in _UNSAID or value is None or value is False or (value in ("", ()) and name != "words"):
            continue
        if value is True:
            yield name
        else:
            yield f"{name}={_show(value)}" if name in ("index", "second", "key", "otherwise") else _show(value)


def _visible(text):
    return "".join(character if character.isprintable() else repr(character)[1:-1] for character in text)
