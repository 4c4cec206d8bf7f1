"""Copying files to and from `host:path`, as scp, rsync and `docker cp` do."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.network.hosts import host_of, path_of
from commandmod.programs.network.remote import remote_path
from commandmod.programs.sending import send
from commandmod.shell.access import WRITE
from commandmod.world.protocols import Kind


def copy_between_machines(call: Call, *, recursive: bool, over_network: bool) -> Outcome:
    if len(call.operands) < 2:
        return False if all(isinstance(word, str) for word in call.operands) else None
    *sources, destination = call.operands
    local = [source for source in sources if remote_path(source) is None]
    for source in sources:
        if source not in local:
            reach(call, Does.READ, source, over_network=over_network)
    if may_be_remote(destination):
        data = [] if recursive else [call.read(source) for source in local]
        reach(call, Does.MODIFY, destination, data, trees=local if recursive else (), over_network=over_network)
    if remote_path(destination) is not None:
        return None
    for source in sources:
        if (path := remote_path(source)) is not None and destination != "-":
            download(call, path, destination, recursive=recursive)
    outcome = call.copy(local, destination, recursive=recursive) if local else None
    return outcome if local == sources else None


def may_be_remote(place: Value) -> bool:
    return remote_path(place) is not None or place == values.UNKNOWN


def reach(
    call: Call,
    does: Does,
    place: Value,
    data: Sequence[Content] = (),
    *,
    trees: Sequence[Value] = (),
    loss: str = "",
    over_network: bool = True,
) -> None:
    """Report what is done to `user@host:path`, and the connection for it."""
    path, optional = remote_path(place), remote_path(place) is None
    if "://" in values.prefix(place):
        host, path = host_of(place), path_of(place)
    else:
        host = host_of(place) if over_network else _before_colon(place)
    target = values.concat(host, ":", path or ".") if path is not None else place
    if over_network:
        send(call, ActionKind.NETWORK, does, host, data, trees=trees, optional=optional)
        call.act(ActionKind.REMOTE_FILE, does, target, loss=loss, optional=optional)
    else:
        send(call, ActionKind.REMOTE_FILE, does, target, data, trees=trees, loss=loss, optional=optional)


def _before_colon(place: Value) -> Value:
    name, colon, _ = values.prefix(place).partition(":")
    return name if colon else values.UNKNOWN


def download(call: Call, path: Value, destination: Value, *, recursive: bool) -> None:
    name = values.basename(path)
    if isinstance(name, str):  # the other machine expands a pattern
        name = patterns.name_shape(name) if "{" not in name else values.UNKNOWN_NAME
    info = call.stat(destination)
    into = True if values.suffix(destination).endswith("/") else info.kind is Kind.DIRECTORY
    landing = values.concat(destination, "/", name) if into else destination
    if recursive or (info.kind is Kind.UNKNOWN and not into):
        call.unknown_target(landing, WRITE, recursive=True)
    else:
        call.write(landing, None, optional=True)
