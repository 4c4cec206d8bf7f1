"""A parser for bash 5.2: text in, the tree of `nodes` out.

It is recursive descent without a separate lexer, because what a character means in bash depends on where it stands.
The grammar is recursive, so its modules import each other; each function takes the `Source` and moves its position.
"""

from commandmod.syntax.entry import parse_expression, parse_script

__all__ = ["parse_expression", "parse_script"]
