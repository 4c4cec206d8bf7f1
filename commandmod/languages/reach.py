"""What a script may do besides reading its input and printing."""

from __future__ import annotations

from typing import Literal

from commandmod.model.tuples import NamedTuple
from commandmod.model.values import UNKNOWN, Value


class Reach(NamedTuple):
    kind: Literal["read", "write", "append", "remove", "remove_tree", "run", "other"]
    what: Value = UNKNOWN  # a path or a command
