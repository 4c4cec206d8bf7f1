"""npm, pnpm, yarn and bun."""

from __future__ import annotations

from attrs import evolve

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.development.running import (
    dispatch,
    enter_directory,
    manager,
    run_command,
    run_package,
    runner,
    task,
)

# `yarn NAME` runs a script of the package, or else an installed program. These names are seldom those of a script.
_USUAL_PROGRAMS = frozenset(
    """rimraf trash prisma prettier eslint biome stylelint node cdk vercel supabase drizzle-kit wrangler lerna changeset
    sequelize knex typeorm cross-env dotenv""".split()
)


def _execute(call: Call) -> Outcome:
    options = call.options
    code = values.join(" ", call.operands) if options.has("shell-mode") else options.value("call")
    if code is None:
        return run_command(call) if options.has("package") else run_package(call)
    return enter_directory(call) is not False and call.run_shell(code)


def _script_or_program(call: Call) -> Outcome:
    if call.operands and call.operands[0] in _USUAL_PROGRAMS:
        run_command(call)
    return call.opaque()


def _subcommand_or_program(call: Call) -> Outcome:
    return _script_or_program(call) if call.operands[:1] and call.operands[0] in _USUAL_PROGRAMS else dispatch(call)


def _yarn_exec(call: Call) -> Outcome:
    return call.run_shell(call.operands[0]) if len(call.operands) == 1 else run_command(call)


def _yarn_workspace(call: Call) -> Outcome:
    """`yarn workspace NAME …` is yarn again, in that package's directory."""
    call.enter(values.UNKNOWN)
    return call.run(["yarn", *call.operands[1:]])


def _bun(call: Call) -> Outcome:
    if (code := call.options.value("eval", "print")) is None:
        return _subcommand_or_program(call)
    from commandmod.programs.development.interpreters import read_javascript

    read_javascript(call, code)
    return call.opaque()


def _corepack(call: Call) -> Outcome:
    wraps = call.operands and values.prefix(call.operands[0]).startswith(("npm", "npx", "pnp", "yarn"))
    return run_package(call) if wraps else call.opaque()


_NPM = (
    "--registry=URL, -w --workspace=NAME, --workspaces --ws, --prefix=DIRECTORY, -g --global, --location=WHERE,"
    "--userconfig=FILE, --cache=DIRECTORY, --loglevel=LEVEL, -s --silent, -q --quiet, -f --force, -y --yes, --no,"
    "--dry-run, --json, --otp=CODE, --scope=NAME, --ignore-scripts, --offline, --prefer-offline, --prefer-online,"
    "--no-install, --if-present, --include-workspace-root, --script-shell=PROGRAM, --node-options=TEXT, --verbose"
)
_PNPM = (
    "-C --dir=DIRECTORY, -F --filter=PATTERN, -r --recursive, -w --workspace-root, --registry=URL, -s --silent,"
    "--reporter=NAME, --loglevel=LEVEL, -g --global, --parallel, --stream, --workspace-concurrency=N, --package=NAME"
)
_SAVING = "-D --save-dev --dev, -E --save-exact --exact, -O --save-optional, --omit=KIND, --include=KIND, --tag=NAME"
_PUBLISHING = "--tag=NAME, --access=LEVEL, --otp=CODE, --dry-run, --registry=URL, --provenance"
_NPX = f"{_NPM}, -p --package=NAME, -c --call=CODE, --ignore-existing, --bun"
_PUBLISH = task("publish", _PUBLISHING)
_RUN = runner("run run-script", "-s --silent, --if-present, -T --top-level, -B --binaries-only", _script_or_program)

PROGRAMS = (
    manager(
        "npm",
        _NPM,
        evolve(runner("exec x exe", _NPX, _execute), order="anywhere"),
        task("publish pu pub publ publi publis", _PUBLISHING),  # npm takes any start that is not ambiguous
        task("unpublish unp unpu unpub unpubl unpubli unpublis"),
        task("install add i in ins inst insta instal isnt isnta isntal isntall", _SAVING),
        task("ci clean-install ic install-clean isntall-clean", _SAVING),
        task("uninstall unlink remove rm r un", _SAVING),
        task("update up upgrade udpate"),
        task("run run-script rum urn"),
        task("test t tst"),
        task("dist-tag dist-tags", "", task("add"), task("rm remove"), task("ls list")),
        task("owner author", "", task("add"), task("rm remove"), task("ls list")),
        task("config c", "", task("set"), task("get"), task("delete rm del"), task("list ls")),
        task("version verison", "-m --message=TEXT, --preid=NAME"),
        task("login adduser add-user"),
        task("init create innit"),
        task("link ln"),
        task("view info show v"),
        task("ls list la ll"),
        summary="`exec` runs the program that it is given. All else is opaque.",
    ),
    runner("npx pnpx bunx", _NPX, _execute, "Runs the program of the package, or the code of `-c`."),
    manager(
        "pnpm",
        _PNPM,
        runner("exec dlx", f"{_PNPM}, -c --shell-mode", _execute),
        _RUN,
        _PUBLISH,
        task("install i", _SAVING),
        task("add", _SAVING),
        task("remove rm uninstall un"),
        task("update up upgrade"),
        task("test t tst"),
        summary="`exec` and `dlx` run the program that they are given. All else is opaque.",
        run=_subcommand_or_program,
    ),
    manager(
        "yarn",
        "--cwd=DIRECTORY, --registry=URL, -s --silent, --non-interactive, --frozen-lockfile, --verbose",
        runner("exec", "", _yarn_exec),
        runner("dlx", "-p --package=NAME, -q --quiet", _execute),
        runner("workspace", "", _yarn_workspace),
        _RUN,
        task("publish", f"{_PUBLISHING}, --new-version=VERSION"),
        task("npm", "", _PUBLISH),
        task("add", _SAVING),
        task("upgrade up"),
        summary="`exec` and `dlx` run the program that they are given. All else is opaque.",
        run=_subcommand_or_program,
    ),
    manager(
        "bun",
        "--cwd=DIRECTORY, -F --filter=PATTERN, -e --eval=CODE, -p --print=CODE, -b --bun, --silent, --env-file=FILE",
        runner("x", _NPX, _execute),
        _RUN,
        _PUBLISH,
        task("install i", _SAVING),
        task("add a", _SAVING),
        task("remove rm"),
        summary="`x` runs the program that it is given, and `-e` is read as for node. All else is opaque.",
        run=_bun,
    ),
    runner(
        "corepack",
        "",
        _corepack,
        "Runs the package manager that it is given. All else is opaque.",
    ),
)
