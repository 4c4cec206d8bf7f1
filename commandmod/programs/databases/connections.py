"""Which database a client works on, whether it matters, and what its statements then amount to."""

from __future__ import annotations

import re
from collections.abc import Iterable

from commandmod.languages.databases.statements import Statement, is_throwaway
from commandmod.model import values
from commandmod.model.actions import ActionKind
from commandmod.model.flows import Spot
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.programs.network.hosts import host_of, is_loopback, path_of

IN_MEMORY = ":memory:"
_ADDRESS = re.compile(r"(?:^|_)(?:DB|DATABASE|DSN|URL|URI)(?:_|$)")
_SETTING = re.compile(r"(?:^|\s)(dbname|host)=([^\s']+)")


class Database(NamedTuple):
    name: Value = values.UNKNOWN
    host: Value = "localhost"
    spare: bool = False  # nothing in it matters, whatever its name


def database(address: Value | None, host: Value | None = None) -> Database:
    """From a name, a URL, or settings such as `host=db dbname=shop`."""
    if address is None:
        return Database(host=host or "localhost")
    if "://" in values.prefix(address):
        name = path_of(address).strip("/")
        return Database(name if name and "…" not in name else values.UNKNOWN, host_of(address) or "localhost")
    if settings := dict(_SETTING.findall(values.known(address) or "")):
        return Database(settings.get("dbname", values.UNKNOWN), settings.get("host", host or "localhost"))
    return Database(address, host or "localhost", spare=address == IN_MEMORY)


def report(call: Call, connected: Database, statements: Iterable[Statement]) -> bool:
    """Gives whether all of them were understood."""
    understood = True
    if not is_loopback(connected.host) and not values.prefix(connected.host).startswith("/"):
        call.incomplete(f"{call.name} connects to another machine")
    for each in dict.fromkeys(statements):
        on = connected if each.database is None else Database(each.database, connected.host, connected.spare)
        loss = f"{each.loss} in {_described(on)}" if each.loss and _matters(call, on) else ""
        call.act(ActionKind.DATABASE, each.does, on.name, optional=not each.certain, loss=loss)
        understood &= each.understood
    return understood


def _matters(call: Call, on: Database) -> bool:
    """Not if it is made for tests, by its own name or by its machine's."""
    machine = call.invocation.machine or ""
    return not (
        on.spare
        or _is_from_test_variable(call, on)
        or any(map(is_throwaway, (values.basename(on.name), on.host, machine)))
    )


def _is_from_test_variable(call: Call, on: Database) -> bool:
    """As in `psql "$TEST_DATABASE_URL"`, where all that is known of the address is the variable's name."""
    if on.name != values.UNKNOWN:
        return False
    flows, own = call.context.flows, Spot("variable", "DATABASE_URL")
    carriers = [node for _, nodes in flows.words.get(call.own_run, ()) for node in nodes]
    if not carriers and call.variable("DATABASE_URL") is not None:
        carriers = [node for node, targets in flows.edges.items() if own in targets]
    names = [str(node.key) if isinstance(node, Spot) and node.kind == "variable" else "" for node in carriers]
    return bool(names) and all(
        name in flows.inherited and _ADDRESS.search(name) and is_throwaway(name) for name in names
    )


def _described(on: Database) -> str:
    return "the database" if on.name == values.UNKNOWN else f"the database {values.show(on.name)}"
