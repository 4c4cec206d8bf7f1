"""Database clients and migration tools."""

from __future__ import annotations

from commandmod.programs.services.remote import remote

_POSTGRES = "-h --host=HOST, -p --port=PORT, -U --username=NAME, -w --no-password, -W --password, -? --help,"
_MYSQL = (
    "-h --host=HOST, -P --port=PORT, -u --user=NAME, -p --password[=TEXT], -S --socket=PATH, --protocol=NAME,"
    "--defaults-file=PATH, --defaults-extra-file=PATH, -f --force, -s --silent, -v --verbose, -? --help,"
)

PROGRAMS = (
    remote(
        "psql",
        _POSTGRES + "-c --command=SQL, -d --dbname=NAME, -f --file=READ, -o --output=WRITE, -L --log-file=APPEND,"
        "-v --set --variable=SETTING, -P --pset=SETTING, -F --field-separator=TEXT, -R --record-separator=TEXT,"
        "-T --table-attr=TEXT, -A --no-align, -t --tuples-only, -q --quiet, -X --no-psqlrc, -1 --single-transaction",
        summary="Reads `-f`, and writes `-o` and `-L`.",
    ),
    remote(
        "pg_dump",
        _POSTGRES + "-d --dbname=NAME, -f --file=WRITE, -F --format=NAME, -t --table=NAME, -T --exclude-table=NAME,"
        "-n --schema=NAME, -N --exclude-schema=NAME, -j --jobs=N, -Z --compress=LEVEL, -E --encoding=NAME",
        summary="Writes `-f`.",
    ),
    remote("dropdb", _POSTGRES + "-f --force, -i --interactive, -e --echo, --if-exists, --maintenance-db=NAME"),
    remote("mysql mariadb", _MYSQL + "-e --execute=SQL, -D --database=NAME, -B --batch, -N --skip-column-names"),
    remote("mysqladmin", _MYSQL + "-c --count=N, -i --sleep=SECONDS"),
    remote(
        "sqlite3",
        "-cmd --cmd=SQL, -init --init=READ, -separator --separator=TEXT, -nullvalue --nullvalue=TEXT, -bail --bail,"
        "-batch --batch, -readonly --readonly, -header --header, -column --column, -csv --csv, -json --json,"
        "-line --line, -table --table, -box --box, -markdown --markdown",
        summary="Reads `-init`. What its SQL does to the database is not known.",
    ),
    remote(
        "mongo mongosh",
        "--eval=CODE, -f --file=READ, --host=HOST, --port=PORT, -u --username=NAME, -p --password=TEXT, --quiet,"
        "--authenticationDatabase=NAME, -h --help",
        summary="Reads `--file`.",
    ),
    remote(
        "redis-cli valkey-cli",
        "-h=HOST, -p=PORT, -s=PATH, -a --pass=TEXT, --user=NAME, -u=URI, -n=N, -r=N, -i=SECONDS, -c, -x, --tls, --raw,"
        "--scan, --pattern=TEXT, --help",
    ),
    remote(
        "prisma",
        "--schema=PATH, --config=PATH, --url=URL, -n --name=NAME, --file=PATH, -f --force, --force-reset, --stdin,"
        "--accept-data-loss, --skip-generate, --skip-seed, -h --help",
    ),
)
