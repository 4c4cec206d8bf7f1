"""The one way by which data leaves this machine, and the one by which a stored credential is printed."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.content import Content
from commandmod.model.flows import Sending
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
    contents = [each for each in data if isinstance(each, Content)]
    folders = (call.stat(path).physical for path in trees)
    files = frozenset(filter(None, folders)).union(*(each.origins() for each in contents))
    words = [each for each in data if not isinstance(each, Content)]
    call.context.flows.sendings.append((call.own_run, Sending(target, words, files, bool(contents or trees))))
    call.act(kind, does, target, optional=optional, loss=loss)


def print_credential(call: Call, store: Value) -> None:
    """Its standard output holds a secret from this store."""
    call.context.flows.credentials[call.own_run] = values.show(store)
