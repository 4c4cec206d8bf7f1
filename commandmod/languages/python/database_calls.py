"""The SQL that code runs. It is taken to go to the database that the code connected to last."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from commandmod.languages.python.effects import Effects
from commandmod.languages.python.objects import ANYTHING, Arguments, path_of
from commandmod.model import values

_DIALECTS = {
    "sqlite3.connect": "sqlite",
    "duckdb.connect": "duckdb",
    "psycopg.connect": "postgres",
    "psycopg2.connect": "postgres",
    "pymysql.connect": "mysql",
    "mysql.connector.connect": "mysql",
}
_SQL = re.compile(r"\s*\w+\s")


def _connect(dialect: str, effects: Effects, arguments: Arguments) -> object:
    address = arguments.get(0, "database", arguments.named.get("dbname", arguments.named.get("db")))
    effects.database = dialect, None if address is None else path_of(address)
    return ANYTHING


def _execute(effects: Effects, arguments: Arguments) -> object:
    script = path_of(arguments.get(0))
    if effects.database and _SQL.match(values.prefix(script)):
        effects.acting().run_sql(*effects.database, script)
    return ANYTHING


FUNCTIONS: dict[str, Callable[[Effects, Arguments], object]] = {
    **{name: partial(_connect, dialect) for name, dialect in _DIALECTS.items()},
    **dict.fromkeys((".execute", ".executemany", ".executescript"), _execute),
}
