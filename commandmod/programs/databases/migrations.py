"""The commands with which frameworks and migration tools empty a project's database. They all stay opaque."""

from __future__ import annotations

from functools import partial

from commandmod.languages.databases.statements import Statement, is_throwaway
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.databases.clients import run_given_sql
from commandmod.programs.databases.connections import Database, database, report
from commandmod.programs.declaration import Program
from commandmod.programs.sending import print_credential
from commandmod.programs.tables import group, table

# The variable by which a program chooses among the project's databases.
_ENVIRONMENTS = {
    "rails": "RAILS_ENV",
    "rake": "RAILS_ENV",
    "mix": "MIX_ENV",
    "artisan": "APP_ENV",
    "php": "APP_ENV",
    "django-admin": "DJANGO_SETTINGS_MODULE",
    "manage.py": "DJANGO_SETTINGS_MODULE",
    "python": "DJANGO_SETTINGS_MODULE",
    "sequelize": "NODE_ENV",
    "sequelize-cli": "NODE_ENV",
    "knex": "NODE_ENV",
}
_RAILS_RESETS = (
    "db:drop",
    "db:purge",
    "db:reset",
    "db:migrate:reset",
    "db:schema:load",
    "db:truncate_all",
    "db:seed:replant",
)


def _database(call: Call) -> Database:
    found = database(call.options.value("url", "db-url", "database-url") or call.variable("DATABASE_URL"))
    variable = _ENVIRONMENTS.get(call.name.rstrip("0123456789."), "")
    assigned = [word for word in call.operands if variable and values.prefix(word).startswith(f"{variable}=")]
    chosen = call.options.value("env", "settings") or (assigned[-1] if assigned else call.variable(variable))
    return found._replace(spare=found.name == values.UNKNOWN and is_throwaway(chosen or ""))


def _reset(call: Call, *needs: str, certain: bool = True) -> Outcome:
    """With `needs`, data is lost only if one of these options or operands is given."""
    loses = not needs or call.options.has(*needs) or any(word in needs for word in call.operands)
    statement = Statement(Does.DELETE, "the data", certain=certain) if loses else Statement(Does.MODIFY)
    report(call, _database(call), [statement])
    return call.opaque()


def resets(names: str, options: str = "", needs: str = "") -> Program:
    return Program(names, options, run=lambda call: _reset(call, *needs.split()))


def _migrate(call: Call) -> Outcome:
    report(call, _database(call), [Statement(Does.MODIFY)])
    return call.opaque()


def _migrates(names: str) -> Program:
    return Program(names, run=_migrate)


def _unknown_command(call: Call) -> Outcome:
    first = call.operands[0] if call.operands else ""
    return _reset(call, certain=False) if isinstance(first, Partial) and not first.prefix else None


def _rails(call: Call) -> Outcome:
    """Each word is a task."""
    tasks = [values.prefix(word) for word in call.operands]
    if {"credentials:show", "secrets:show"}.intersection(tasks):
        print_credential(call, "rails credentials")
    if any(task.startswith(_RAILS_RESETS) for task in tasks):
        return _reset(call)
    return _migrate(call) if any(task.startswith("db:") for task in tasks) else _unknown_command(call)


def _tool(names: str, options: str, *commands: Program) -> Program:
    summary = "Which of its commands empty the database. It stays opaque."
    return table(names, f"{options}, -h --help", *commands, otherwise=_unknown_command, summary=summary)


DJANGO = _tool("django-admin manage.py", "--settings=MODULE", resets("flush reset_db"), resets("migrate", needs="zero"))
ARTISAN = _tool(
    "artisan", "--env=NAME", resets("migrate:fresh migrate:reset migrate:refresh db:wipe"), _migrates("migrate db:seed")
)
ECTO = (resets("ecto.drop ecto.reset"), resets("ecto.rollback", "--all", "all"), _migrates("ecto.migrate"))
ENTITY_FRAMEWORK = group("ef", group("database", resets("drop"), resets("update", needs="0")))


def script_program(script: Value, command: Value) -> Program | None:
    """The framework that a script is the front of, as in `python manage.py flush`."""
    named = {"manage.py": DJANGO, "artisan": ARTISAN}.get(values.show(values.basename(script)))
    if named or isinstance(script, str):
        return named
    return next((each for each in (DJANGO, ARTISAN) if each.subcommand(command)), None)


PROGRAMS = (
    DJANGO,
    ARTISAN,
    table("rails rake", "-e --env --environment=NAME, -h --help", otherwise=_rails, summary=DJANGO.summary),
    _tool(
        "prisma",
        "--schema=PATH, --config=PATH, --url=URL, -n --name=NAME, --file=SCRIPT, -f --force, --force-reset, --stdin,"
        "--accept-data-loss, --skip-generate, --skip-seed",
        group("migrate", resets("reset"), _migrates("dev deploy")),
        group(
            "db",
            resets("push", needs="force-reset accept-data-loss"),
            Program("execute", run=partial(run_given_sql, dialect="postgres")),
        ),
    ),
    _tool("drizzle-kit", "--config=PATH", resets("push", "--force", "force"), _migrates("migrate")),
    _tool("typeorm", "-d --dataSource=PATH", resets("schema:drop"), _migrates("migration:run schema:sync")),
    _tool(
        "sequelize sequelize-cli",
        "--env=NAME, --url=URL",
        resets("db:drop db:migrate:undo:all"),
        _migrates("db:migrate"),
    ),
    _tool(
        "knex", "--env=NAME, --knexfile=PATH", resets("migrate:rollback", "--all", "all"), _migrates("migrate:latest")
    ),
    _tool(
        "alembic",
        "-c --config=PATH, -n --name=NAME, -x=SETTING",
        resets("downgrade", needs="base"),
        _migrates("upgrade"),
    ),
    _tool("flyway liquibase", "-url --url=URL", resets("clean drop-all dropAll"), _migrates("migrate update")),
    _tool("diesel sqlx", "-D --database-url=URL", group("database db", resets("drop reset"))),
    _tool("dbmate", "-u --url=URL", resets("drop"), _migrates("up migrate")),
)
