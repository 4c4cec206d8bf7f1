"""What keeps a run of a declared program from being `complete`, as far as its declaration tells."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.causes import LITERAL
from commandmod.model.values import Partial, Value
from commandmod.programs.call import Call

# A first operand of these kinds says what is done to the others.
_CODE = ("SCRIPT", "PROGRAM", "PATTERN", "FILTER", "EXPRESSION", "COMMAND")


def why_incomplete(call: Call) -> str | None:
    program, options = call.program, call.options
    if options.undeclared:
        return f"what {dashed(options.undeclared[0])} makes {call.name} do is not known"
    if options.abbreviated:  # `install --strip` is not `--strip-trailing-slashes`
        return f"an option of {call.name} is not one that we know by that name"
    if program.omits == "*":
        return f"{call.name} does more than is modelled"
    if program.omits and (name := options.last(*program.omits.split())):
        return f"with {dashed(name)}, {call.name} does more than is modelled"
    if not program.inert and Partial in map(type, call.words) and _has_unknown_option(call):
        return f"an unknown word may be an option of {call.name}"
    if _may_change_places(call):
        return f"which word {call.name} takes first is not known"
    return None


def dashed(option: str) -> str:
    return f"-{option}" if len(option) == 1 else f"--{option}"


def _has_unknown_option(call: Call) -> bool:
    program, options = call.program, call.options
    open_to_options: Sequence[Value] = options.operands[: options.separator]
    if program.order == "first" or program.subcommands:
        open_to_options = open_to_options[:1]
    several = (each.value for each in options.given if isinstance(each.value, Partial) and each.value.repeats)
    return any(map(may_be_option, (*open_to_options, *several)))


def may_be_option(word: Value) -> bool:
    """Or may hold one, once it is split into words."""
    if isinstance(word, str) or values.is_numbered(word):
        return False
    return word.repeats or values.prefix(word)[:1] in ("", "-")


def _may_change_places(call: Call) -> bool:
    """As in `find . | xargs sed`, where any of the names may be the script."""
    frame = call.context.frame
    if not ((frame.doubtful or frame.unordered) and call.operands[1:] and call.program.operands.startswith(_CODE)):
        return False
    given_apart = call.options.has("regexp", "expression", "file", "source")
    return not (given_apart or call.traces.get(call.operands[0], LITERAL).named)
