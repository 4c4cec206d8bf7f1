"""Services that are known by their verbs, but for the few commands whose verb misleads."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.databases.clients import run_given_sql
from commandmod.programs.databases.migrations import resets
from commandmod.programs.declaration import Program
from commandmod.programs.services import BY_VERBS
from commandmod.programs.tables import Row, deletes, group, local, modifies, reads, table
from commandmod.shell.context import Machine

_OPTIONS = (
    "--app=NAME, --project=NAME, --profile=NAME, --region=NAME, --name=NAME, --message=TEXT, --dry-run, -h --help"
)


def _execute_on_d1(call: Call) -> Outcome:
    """Without `--remote` it works on a copy for development."""
    name = call.operands[0] if call.operands and call.options.has("remote") else ":memory:"
    return run_given_sql(call, "sqlite", name)


def _ssh(call: Call) -> Outcome:
    if (code := call.options.value("command")) is not None:
        call.run_elsewhere(call.options.value("app") or call.name, code)
    return Row(Does.MODIFY, "ssh", opaque=True)(call)


def _run_on_a_dyno(call: Call) -> Outcome:
    """Its files are thrown away afterwards, but it is connected to the application's database."""
    dyno = Machine(call.options.value("app") or call.name, content.UNKNOWN_CONTENT, ".", {}, contained=True, new=True)
    if call.operands:
        call.run_on(dyno, values.join(" ", call.operands))
    return Row(Does.MODIFY, "run", opaque=True)(call)


def _run_here(call: Call) -> Outcome:
    return call.run(call.operands) if call.operands else None


PROGRAMS = (
    table(BY_VERBS, _OPTIONS),
    table(
        "heroku",
        f"{_OPTIONS}, -a --app=NAME",
        Program("run run:detached", "-e --env=X, -s --size=X, -x --exit-code, --no-tty", run=_run_on_a_dyno),
        resets("pg:reset pg:backups:restore pg:copy"),
        Program("pg:psql psql", "-c --command=SQL, -f --file=SCRIPT", run=lambda call: run_given_sql(call, "postgres")),
        reads("config config:get auth:token pg:credentials:url", prints="heroku config", opaque=True),
    ),
    table(
        "fly flyctl",
        f"{_OPTIONS}, -a --app=NAME",
        group("ssh", Program("console", "-C --command=CODE", run=_ssh)),
        group("auth", local("token", prints="fly auth token", opaque=True)),
    ),
    table(
        "supabase",
        f"{_OPTIONS}, --workdir=DIRECTORY",
        group("db", resets("reset", "--db-url=URL")),
        deletes("stop", "--no-backup", resource="volume", loss="the local database", when="no-backup", opaque=True),
    ),
    table(
        "wrangler",
        f"{_OPTIONS}, -e --env=NAME, -c --config=FILE",
        group("d1", Program("execute", "--command=SQL, --file=SCRIPT, --remote, --local", run=_execute_on_d1)),
    ),
    table("bq", _OPTIONS, Program("query", run=lambda call: run_given_sql(call, "bigquery", scripts=call.operands))),
    table(
        "railway",
        _OPTIONS,
        reads("variables", prints="railway variables", opaque=True),
        Program("run", "-s --service=X, -e --environment=X", order="first", run=_run_here, opaque=True),
    ),
    table(
        "vagrant",
        "-h --help",
        Program("ssh", "-c --command=CODE", run=_ssh),
        deletes("destroy", resource="machine", opaque=True),  # its file makes it again
    ),
    table("kubeadm", _OPTIONS, deletes("reset", resource="node", loss="this node's part of the cluster", opaque=True)),
    table(
        "restic borg",
        "-r --repo=PLACE, -p --password-file=FILE, -n --dry-run, -h --help",
        modifies("backup create", resource="snapshots", opaque=True),
        deletes("forget prune delete", resource="snapshots", loss="backups in the repository", opaque=True),
    ),
)
