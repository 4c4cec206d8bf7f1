"""npm, pnpm, yarn and bun."""

from __future__ import annotations

import re

from attrs import evolve

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.recipes import managers
from commandmod.programs.development.running import (
    builder,
    enter_directory,
    manager,
    run_code,
    run_command,
    run_package,
    runner,
    task,
)
from commandmod.programs.packages.rows import adds, publishes, removes, withdraws


def _execute(call: Call) -> Outcome:
    options = call.options
    code = values.join(" ", call.operands) if options.has("shell-mode") else options.value("call")
    if code is None:
        return run_command(call) if options.has("package") else run_package(call)
    return enter_directory(call) is not False and run_code(call, code)


def _yarn_exec(call: Call) -> Outcome:
    return run_code(call, call.operands[0]) if len(call.operands) == 1 else run_command(call)


def _bun(call: Call) -> Outcome:
    if (code := call.options.value("eval", "print")) is None:
        return managers.bun(call, _run_file)
    from commandmod.programs.development.interpreters import read_javascript

    read_javascript(call, code)
    return call.opaque()


def _run_file(call: Call) -> Outcome:
    from commandmod.programs.development.interpreters import read_javascript_file

    read_javascript_file(call, call.operands[0])
    return call.opaque()


def _run_all(call: Call) -> Outcome:
    if call.world.blind:
        return call.opaque()
    from commandmod.programs.development.recipes.scripts import run_all

    return run_all(call)


def _turbo(call: Call) -> Outcome:
    if call.world.blind or call.options.has("dry-run"):
        return call.opaque()
    from commandmod.programs.development.recipes.scripts import run_across

    return run_across(call, call.operands[: call.options.separator])


def _create(call: Call) -> Outcome:
    """`npm create vite@latest` runs the program `create-vite`."""
    if call.operands and isinstance(name := call.operands[0], str) and name[:1].isalpha():
        call.run([f"create-{name.partition('@')[0]}", *(word for word in call.operands[1:] if word != "--")])
    return call.opaque()


def _create_vite(call: Call) -> Outcome:
    """`--overwrite` first empties the folder of all but `.git`."""
    if not call.operands or not call.options.has("overwrite"):
        return None
    folder = call.operands[0]
    for entry in listing.entries if (listing := call.listing(folder)) else ():
        if entry.name != ".git":
            call.remove(values.below(folder, entry.name), recursive=True, optional=True)
    return None


def _view(call: Call) -> Outcome:
    """A package that is named by a URL or a repository is fetched, and may be built."""
    package = call.operands[0] if call.operands else "."
    if not _only_asks(call) or not (isinstance(package, str) and _IN_REGISTRY.fullmatch(package)):
        return call.opaque()
    call.act(ActionKind.PACKAGE, Does.READ, package[0] + package[1:].partition("@")[0])
    return None


def _list(call: Call) -> Outcome:
    return None if _only_asks(call) else call.opaque()


def _only_asks(call: Call) -> bool:
    """Npm's settings may stand before the subcommand too, and some say where it writes or whom it asks."""
    return not call.options.undeclared and call.invocation.flags.keys() <= _HARMLESS_SETTINGS


def _corepack(call: Call) -> Outcome:
    wraps = call.operands and values.prefix(call.operands[0]).startswith(("npm", "npx", "pnp", "yarn"))
    return run_package(call) if wraps else call.opaque()


_NPM = (
    "--registry=URL, -w --workspace=NAME, --workspaces --ws -ws, -C --prefix=DIRECTORY, -g --global,"
    "--location=WHERE,"
    "--userconfig=CODE, --cache=DIRECTORY, --loglevel=LEVEL, -s --silent, -q --quiet, -f --force, -y --yes, --no,"
    "--dry-run, --json, --otp=CODE, --scope=NAME, --ignore-scripts, --offline, --prefer-offline, --prefer-online,"
    "--no-install, --if-present, --include-workspace-root, --script-shell=PROGRAM, --node-options=CODE, --verbose"
)
_PNPM = (
    "-C --dir=DIRECTORY, -F --filter=PATTERN, -r --recursive, -w --workspace-root, --registry=URL, -s --silent,"
    "--reporter=NAME, --loglevel=LEVEL, -g --global, --parallel, --stream, --workspace-concurrency=N, --no-bail,"
    "--package=PROGRAM, --if-present, --sequential, --aggregate-output, --include-workspace-root, -c --shell-mode"
)
_LISTING = "--json, --depth=N, -a --all, -l --long, -p --parseable, -g --global, --omit=KIND, -w --workspace=NAME"
_HARMLESS_SETTINGS = frozenset("json depth a all l long p parseable g global omit w workspace s silent".split())
_IN_REGISTRY = re.compile(r"\.|(?:@[\w.-]+/)?\w[\w.-]*(?:@[\w.^~*<>= |-]*)?")
_SAVING = "-D --save-dev --dev, -E --save-exact --exact, -O --save-optional, --omit=KIND, --include=KIND, --tag=NAME"
_SAVING += ", --save, --no-save, --legacy-peer-deps, --no-audit, --no-fund, --frozen-lockfile, -g --global"
_PUBLISHING = "--tag=NAME, --access=LEVEL, --otp=CODE, --dry-run, --registry=URL, --provenance"
_NPX = f"{_NPM}, -p --package=PROGRAM, -c --call=CODE, --ignore-existing, --bun"
_PUBLISH = publishes("publish", _PUBLISHING)
_RUN = evolve(task("run run-script", "-s --silent, --if-present, -T --top-level, -B --binaries-only"), order="first")
_CREATE = runner("create", "", _create)

PROGRAMS = (
    manager(
        "npm",
        _NPM,
        evolve(runner("exec x exe", _NPX, _execute), order="anywhere"),
        publishes("publish pu pub publ publi publis", _PUBLISHING),  # npm takes any start that is not ambiguous
        withdraws("unpublish unp unpu unpub unpubl unpubli unpublis"),
        adds("install add i in ins inst insta instal isnt isnta isntal isntall", _SAVING),
        task("ci clean-install ic install-clean isntall-clean", _SAVING),
        removes("uninstall unlink remove rm r un", _SAVING),
        task("update up upgrade udpate"),
        task("run run-script rum urn"),
        task("test t tst"),
        task("dist-tag dist-tags", "", task("add"), task("rm remove"), task("ls list")),
        task("owner author", "", task("add"), task("rm remove"), task("ls list")),
        task("config c", "", task("set"), task("get"), task("delete rm del"), task("list ls")),
        task("version verison", "-m --message=TEXT, --preid=NAME"),
        task("login adduser add-user"),
        runner("init create innit", "", _create),
        task("link ln"),
        Program("view info show v", "--json, --registry=URL", run=_view, lenient=True),
        Program("ls list la ll explain why root prefix", _LISTING, run=_list, lenient=True),
        summary="Walks scripts, `exec` runs its program, and `ls` and `view` only read. All else is opaque.",
        run=managers.npm,
    ),
    runner("npx pnpx bunx", _NPX, _execute, "Runs the program of the package, or the code of `-c`."),
    manager(
        "pnpm",
        _PNPM,
        runner("exec dlx", _PNPM, _execute),
        _RUN,
        _CREATE,
        _PUBLISH,
        withdraws("unpublish"),
        adds("install i", _SAVING),
        adds("add", _SAVING),
        removes("remove rm uninstall un"),
        task("update up upgrade"),
        task("test t tst"),
        summary="Walks scripts, and `exec` and `dlx` run the program that they are given. All else is opaque.",
        run=managers.pnpm,
    ),
    manager(
        "yarn",
        "--cwd=DIRECTORY, --registry=URL, -s --silent, --non-interactive, --frozen-lockfile, --verbose",
        runner("exec", "", _yarn_exec),
        runner("dlx", "-p --package=PROGRAM, -q --quiet", _execute),
        Program("workspace", order="first", opaque=True),
        _CREATE,
        _RUN,
        publishes("publish", f"{_PUBLISHING}, --new-version=VERSION"),
        task("npm", "", _PUBLISH),
        adds("add", _SAVING),
        removes("remove"),
        task("global", "", adds("add"), removes("remove")),
        task("upgrade up"),
        summary="Walks scripts, and `exec` and `dlx` run the program that they are given. All else is opaque.",
        run=managers.yarn,
    ),
    manager(
        "bun",
        "--cwd=DIRECTORY, -F --filter=PATTERN, -e --eval=CODE, -p --print=CODE, -b --bun, --silent, --env-file=FILE,"
        "--workspaces, --if-present, --elide-lines=N",
        runner("x", _NPX, _execute),
        builder("build", "--outdir=DIRECTORY, --outfile=WRITE, --target=NAME, --format=NAME, --minify"),
        builder("test", "-t --test-name-pattern=PATTERN, --timeout=N, --bail[=N], --coverage, -u --update-snapshots"),
        _CREATE,
        _RUN,
        _PUBLISH,
        adds("install i", _SAVING),
        adds("add a", _SAVING),
        removes("remove rm"),
        summary="Walks scripts, `x` runs its program, and `-e` is read as for node. All else is opaque.",
        run=_bun,
    ),
    Program(
        "npm-run-all run-s run-p",
        "-s --sequential --serial, -p --parallel, -c --continue-on-error, -l --print-label, -n --print-name, --silent,"
        "-r --race, --aggregate-output, --max-parallel=N",
        run=_run_all,
        lenient=True,
        summary="Walks the scripts that it names.",
    ),
    Program(
        "turbo",
        "-F --filter=PATTERN, --dry-run --dry[=FORMAT], --concurrency=N, --force, --parallel, --continue",
        run=_turbo,
        lenient=True,
        summary="May run the scripts that it names, in each package.",
    ),
    Program(
        "create-vite",
        "-t --template=NAME, --overwrite",
        run=_create_vite,
        opaque=True,
        summary="`--overwrite` may empty its folder.",
    ),
    runner(
        "corepack",
        "",
        _corepack,
        "Runs the package manager that it is given. All else is opaque.",
    ),
)
