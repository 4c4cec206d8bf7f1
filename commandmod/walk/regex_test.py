"""`[[ text =~ regex ]]`."""

from __future__ import annotations

import re

from commandmod.expansion.pieces import QUOTED
from commandmod.expansion.words import Expander
from commandmod.languages.effort import Effort, GaveUp
from commandmod.languages.posix_regex import compile_posix
from commandmod.model.values import Outcome, Value
from commandmod.shell.variables import Array
from commandmod.syntax.nodes import Word


def search(expander: Expander, subject: Value, word: Word) -> Outcome:
    """Sets BASH_REMATCH where the groups are known."""
    source = ""
    for value, kind in expander.pieces(word.parts, False):
        if not isinstance(value, str):
            return None
        source += re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", value) if kind == QUOTED and not expander.zsh else value
    state = expander.state
    if not isinstance(subject, str) or state.scope.option("nocasematch") is not False:
        return None
    pattern = compile_posix(source, extended=True, captures=False, effort=Effort(state.world.tick))
    if pattern is None:
        return None
    try:
        match = pattern.search(subject)
    except GaveUp:
        return None
    if not expander.zsh and (match is None or pattern.translation.exact_groups):
        state.scope.set("BASH_REMATCH", Array(dict(enumerate((match[0], *match.groups("")) if match else ()))))
    return match is not None
