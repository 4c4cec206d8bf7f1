"""The one way by which data leaves this machine, and the one by which a stored credential is printed."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.actions import ActionKind, Does
from commandmod.model.content import Content
from commandmod.model.values import Value
from commandmod.programs.call import Call


def send(
    call: Call,
    kind: ActionKind,
    does: Does,
    target: Value,
    data: Sequence[Content | Value] = (),
    *,
    trees: Sequence[Value] = (),
    loss: str = "",
    optional: bool = False,
) -> None:
    """Report a request with what it hands over: a body, a URL or an upload, and each file or folder of `trees`.

    What only authenticates it, such as a token in its own header, is no part of `data`.
    """
    for path in trees:
        call.read_tree(path)
    if does is Does.READ and any(isinstance(each, Content) and each.origins() for each in data):
        does = Does.MODIFY  # a question that carries a file is an upload
    call.act(kind, does, target, optional=optional, loss=loss)


def print_credential(call: Call, store: Value) -> None:
    """Its standard output holds a secret from this store."""
    call.act(ActionKind.SECRET, Does.READ, store)
