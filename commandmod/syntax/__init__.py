"""A parser for bash 5.2, and for zsh 5.9 as a dialect of it: text in, the tree of `nodes` out.

It is recursive descent without a separate lexer, because what a character means in bash depends on where it stands.
Each function takes the `Source` and moves its position. Modules build on each other in this order: `tokens`,
`quoting`, `words`, `lists`, `compounds`, `commands`, `substitutions`; the two ways back are a `source.Grammar`.
"""

from commandmod.syntax.entry import parse_expression, parse_script

__all__ = ["parse_expression", "parse_script"]
