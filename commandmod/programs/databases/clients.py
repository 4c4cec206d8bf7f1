"""Database clients. What they are told comes from an option, a file or their input."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from commandmod.languages.databases import mongo, redis
from commandmod.languages.databases.statements import CHARACTERS, NOT_UNDERSTOOD, Statement, with_holes
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.paths import TEMPORARY, within
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.databases.connections import IN_MEMORY, Database, database, report
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import Kind

_SETTING_UP = re.compile(r"\b(?:create|exists)\b", re.IGNORECASE)
_READ = Statement(Does.READ)
_DROP = Statement(Does.DELETE, "all the data")
_RESTORE = Statement(Does.MODIFY, "the present data of all that the dump holds", understood=False)


def run_given_sql(call: Call, dialect: str, name: Value | None = None, scripts: Sequence[Value] = ()) -> Outcome:
    """For a program that does more than run the SQL of its options with the roles `SQL` and `SCRIPT`."""
    connected = database(name or call.options.value("database", "url"), call.options.value("host"))
    report(call, connected, _sql(call, dialect, _scripts(call, scripts)))
    return call.opaque()


def run_script(call: Call, dialect: str, address: Value | None, script: Value) -> None:
    in_file = dialect in ("sqlite", "duckdb")
    connected = _file_database(call, address or IN_MEMORY, [script]) if in_file else database(address)
    report(call, connected, _sql(call, dialect, [script]))


def _scripts(call: Call, operands: Sequence[Value] = ()) -> list[Value]:
    given = [
        option.value if option.role == "SQL" else call.input(option.value)[1].text()
        for option in call.options.given
        if option.role in ("SQL", "SCRIPT") and option.value is not None
    ]
    # sqlite3 goes on to its input after `-cmd` and `-init`.
    ends = operands or (given and not call.options.has("cmd", "init"))
    return [*given, *operands, *([call.stdin().text()] if call.has_stdin and not ends else [])]


def _sql(call: Call, dialect: str, scripts: Sequence[Value]) -> list[Statement]:
    if all(script == values.UNKNOWN for script in scripts):
        return [NOT_UNDERSTOOD]
    from commandmod.programs.databases.scripts import statements

    return statements(call, dialect, scripts)


def _conclude(call: Call, connected: Database, statements: Sequence[Statement]) -> Outcome:
    if call.options.has("help", "version"):
        return None
    follow_option_roles(call)
    understood = report(call, connected, statements)
    if call.options.undeclared:
        return call.opaque(f"an option of {call.name} is not known")
    return None if understood else call.opaque(f"some of what {call.name} is told is not understood")


def _postgres(call: Call, name: Value | None) -> Database:
    name = call.options.value("dbname") or name or call.variable("PGDATABASE")
    return database(name, call.options.value("host") or call.variable("PGHOST"))


def _first(call: Call) -> Value | None:
    return call.operands[0] if call.operands else None


def _psql(call: Call) -> Outcome:
    statements = [_READ] if call.options.has("list") else _sql(call, "postgres", _scripts(call))
    if values.prefix(call.options.value("output") or "").startswith("|"):
        call.opaque("psql pipes its output to a program")
    return _conclude(call, _postgres(call, _first(call)), statements)


def _postgres_tool(statement: Statement, call: Call) -> Outcome:
    return _conclude(call, _postgres(call, _first(call)), [statement])


def _pg_restore(call: Call) -> Outcome:
    call.inputs(call.operands)
    statement = _RESTORE if call.options.has("clean") else NOT_UNDERSTOOD._replace(certain=True)
    return _conclude(call, _postgres(call, None), [statement] if call.options.has("dbname") else [])


def _mysql(call: Call) -> Outcome:
    statements = [_READ] if call.name == "mysqldump" else _sql(call, "mysql", _scripts(call))
    connected = database(call.options.value("database") or _first(call), call.options.value("host"))
    return _conclude(call, connected, statements)


def _mysqladmin(call: Call) -> Outcome:
    known = {"drop": _DROP, "create": Statement(Does.CREATE), "ping": _READ, "status": _READ, "version": _READ}
    words = [values.show(word).lower() for word in call.operands]
    at = words.index("drop") if "drop" in words else 0
    statements = [known.get(word, NOT_UNDERSTOOD) for word in words[at : at + 1]]
    name, others = next(iter(call.operands[at + 1 :]), None), call.operands[at + 2 :]
    more = [NOT_UNDERSTOOD] if others or (name and statements == [_READ]) else []
    return _conclude(call, database(name, call.options.value("host")), statements + more)


def _in_file(call: Call) -> Outcome:
    """sqlite3 and duckdb, whose database is a file."""
    dialect = "sqlite" if call.name == "sqlite3" else "duckdb"
    scripts = _scripts(call, call.operands[1:])
    statements = [] if call.options.has("version") else _sql(call, dialect, scripts)
    if call.options.has("readonly"):
        statements = [_READ._replace(understood=each.understood) for each in statements]
    path = _first(call) or IN_MEMORY
    connected = _file_database(call, path, scripts)
    if dialect == "duckdb" or values.prefix(path).startswith("file:"):  # any query of duckdb's can name a file
        statements.append(_READ._replace(understood=False))
    elif path != IN_MEMORY:
        call.read(path)
        if any(each.does is not Does.READ for each in statements) or not call.stat(path).exists:
            call.incomplete("sqlite3 keeps a journal beside the database")
            call.write(path, None, optional=True)
    return _conclude(call, connected, statements)


def _file_database(call: Call, path: Value, scripts: Sequence[Value]) -> Database:
    """A missing file is new if the script sets it up. If not, the line expects data there that we may not see."""
    info = call.stat(path)
    outside = not values.prefix(path).startswith(f"{call.world.start}/")
    temporary = outside and any(within(values.prefix(path), folder) for folder in TEMPORARY)
    absent = info.sure and info.kind is Kind.ABSENT and not values.prefix(path).startswith("file:")
    if absent and any(_SETTING_UP.search(values.show(script)) for script in scripts):
        call.remember(f"new database {info.physical}", True)
    new = call.recall(f"new database {info.physical}") is not None
    return Database(path, spare=path == IN_MEMORY or temporary or new)


def _mongo(call: Call) -> Outcome:
    files = [word for word in call.operands if values.suffix(word).endswith(".js")]
    address = next((word for word in call.operands if word not in files), None)
    scripts = _scripts(call, [call.read(path).text() for path in files])
    statements = mongo.statements("\n".join(map(with_holes, scripts)))
    if address is not None and "://" not in values.prefix(address) and "/" in values.prefix(address):
        address = values.concat("mongodb://", address)
    return _conclude(call, database(address, call.options.value("host")), statements)


def _mongorestore(call: Call) -> Outcome:
    statement = _RESTORE if call.options.has("drop") and not call.options.has("dryRun") else NOT_UNDERSTOOD
    return _conclude(call, database(call.options.value("db", "uri"), call.options.value("host")), [statement])


def _redis(call: Call) -> Outcome:
    options = call.options
    commands: list[Sequence[Value]] = [call.operands] if call.operands else []
    if options.has("scan", "stat", "bigkeys"):
        commands = [["scan"]]
    elif not commands:
        commands = [_redis_words(line) for line in call.stdin().records()[: CHARACTERS // 10] if line]
    statements = [redis.statement(words) for words in commands]
    host = database(options.value("u"), options.value("h")).host
    return _conclude(call, Database(values.concat("redis ", options.value("n") or "0"), host), statements)


def _redis_words(line: Value) -> Sequence[Value]:
    with suppress(ValueError):
        return shlex.split(values.show(line)[:200]) or [line]
    return values.show(line).split()


def _client(names: str, options: str, run: Callable[[Call], Outcome], summary: str) -> Program:
    return Program(names, options, run=run, lenient=True, summary=summary)


_POSTGRES = (
    "-h --host=HOST, -p --port=PORT, -U --username=NAME, -w --no-password, -W --password, -V --version, -? --help,"
)
_MYSQL = (
    "-h --host=HOST, -P --port=PORT, -u --user=NAME, -p --password[=TEXT], -S --socket=PATH, --protocol=NAME,"
    "-f --force, -s --silent, -v --verbose, -V --version, -? --help,"
)
_SQLITE = (
    "cmd=SQL init=SCRIPT separator=X nullvalue=X bail batch readonly header noheader column csv json line list table "
    "box markdown version help"
)
_RUNS = "Reads the statements that it is given. If it can't, it is opaque."

PROGRAMS = (
    _client(
        "psql",
        _POSTGRES + "-c --command=SQL, -d --dbname=NAME, -f --file=SCRIPT, -o --output=WRITE, -L --log-file=APPEND,"
        "-v --set --variable=SETTING, -P --pset=SETTING, -F --field-separator=TEXT, -R --record-separator=TEXT,"
        "-T --table-attr=TEXT, -A --no-align, -t --tuples-only, -q --quiet, -X --no-psqlrc, -1 --single-transaction,"
        "-x --expanded, --csv, -l --list, -a --echo-all, -e --echo-queries",
        _psql,
        _RUNS,
    ),
    _client(
        "pg_dump pg_isready",
        _POSTGRES + "-d --dbname=NAME, -f --file=WRITE, -F --format=NAME, -t --table=NAME, -T --exclude-table=NAME,"
        "-n --schema=NAME, -N --exclude-schema=NAME, -j --jobs=N, -Z --compress=LEVEL, -E --encoding=NAME,"
        "-s --schema-only, -a --data-only, -O --no-owner, -c --clean",
        partial(_postgres_tool, _READ),
        "Reads the database, and writes `-f`.",
    ),
    _client(
        "pg_restore",
        _POSTGRES + "-d --dbname=NAME, -c --clean, -f --file=WRITE, -F --format=NAME, -j --jobs=N, -t --table=NAME,"
        "-n --schema=NAME, -l --list",
        _pg_restore,
        "With `--clean`, it replaces what the database holds.",
    ),
    _client(
        "createdb",
        _POSTGRES + "-O --owner=NAME, -T --template=NAME, -E --encoding=NAME",
        partial(_postgres_tool, Statement(Does.CREATE)),
        "Creates a database.",
    ),
    _client(
        "dropdb",
        _POSTGRES + "-f --force, -i --interactive, -e --echo, --if-exists, --maintenance-db=NAME",
        partial(_postgres_tool, _DROP),
        "Deletes a database.",
    ),
    _client(
        "mysql mariadb",
        _MYSQL + "-e --execute=SQL, -D --database=NAME, -B --batch, -N --skip-column-names, -t --table, -E --vertical",
        _mysql,
        _RUNS,
    ),
    _client(
        "mysqldump",
        _MYSQL + "-r --result-file=WRITE, --single-transaction",
        _mysql,
        "Reads the database, and writes `-r`.",
    ),
    _client("mysqladmin", _MYSQL + "-c --count=N, -i --sleep=SECONDS", _mysqladmin, "Creates or deletes a database."),
    _client(
        "sqlite3 duckdb",
        "-c -s=SQL," + ",".join(f"-{each.partition('=')[0]} --{each}" for each in _SQLITE.split()),
        _in_file,
        _RUNS,
    ),
    _client(
        "sqlcmd",
        "-Q -q=SQL, -i=SCRIPT, -d --database=X, -S --host=X, -U=X, -P=X",
        partial(run_given_sql, dialect="tsql"),
        _RUNS,
    ),
    _client(
        "clickhouse-client",
        "-q --query=SQL, --queries-file=SCRIPT, -d --database=X, -h --host=X",
        partial(run_given_sql, dialect="clickhouse"),
        _RUNS,
    ),
    _client(
        "cqlsh cockroach",
        "-e --execute=SQL, -f --file=SCRIPT, -d -k --database --keyspace=X, --url=X, --host=X",
        partial(run_given_sql, dialect="postgres"),
        _RUNS,
    ),
    _client(
        "mongo mongosh",
        "--eval=SQL, -f --file=SCRIPT, --host=HOST, --port=PORT, -u --username=NAME, -p --password=TEXT, --quiet,"
        "--authenticationDatabase=NAME, --version, -h --help",
        _mongo,
        "Reads the calls that its script makes on collections. It stays opaque.",
    ),
    _client(
        "mongorestore",
        "--drop, --dryRun, -d --db=NAME, --uri=URL, -h --host=HOST, --help",
        _mongorestore,
        "With `--drop`, it replaces what the database holds.",
    ),
    _client(
        "redis-cli valkey-cli",
        "-h=HOST, -p=PORT, -s=PATH, -a --pass=TEXT, --user=NAME, -u=URI, -n=N, -r=N, -i=SECONDS, -c, -x, --tls, --raw,"
        "--scan, --stat, --bigkeys, --pattern=TEXT, --cacert=FILE, --cert=FILE, --key=FILE, --no-auth-warning, -NUM,"
        "--version, --help",
        _redis,
        _RUNS,
    ),
)
