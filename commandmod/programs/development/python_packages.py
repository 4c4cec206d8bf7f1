"""pip, uv, poetry and their like."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.running import (
    after_installing,
    manager,
    run_command,
    run_package,
    run_words,
    runner,
    task,
)
from commandmod.programs.packages.rows import adds, follow_packages, publishes, removes


def _uv_run(call: Call) -> Outcome:
    first = call.operands[0] if call.operands else ""
    is_script = first == "-" or values.suffix(first).endswith(".py") or call.options.has("script")
    if call.options.has("module"):
        return run_words(call, ["python", "-m", *call.operands])
    python = ["python"] if is_script else []
    outcome = run_words(call, [*python, *call.operands])
    if is_script or call.options.has("upgrade", "with-requirements", "with-editable"):  # it fetches what they name
        call.own_run.builds = False
    return outcome


def _pip_list(call: Call) -> Outcome:
    """Pip's own options may stand before the subcommand, and name a log or another Python."""
    return None if call.options.only("format", "files", "verbose", "disable-pip-version-check") else call.opaque()


_INDEXES = "-i --index-url=URL, --extra-index-url=URL, -f --find-links=URL"
_INSTALLING = (
    f"{_INDEXES}, -r --requirement=FILE, -c --constraint=FILE, -e --editable=PATH, -t --target=DIRECTORY, -U --upgrade,"
    "--prefix=DIRECTORY, --root=DIRECTORY, --user, --system, --break-system-packages, --force-reinstall, --dry-run,"
    "--no-deps, --no-build-isolation, --pre, --only-binary=NAMES, --no-binary=NAMES, --python-version=VERSION"
)
_PIP_TASKS = (adds("install", _INSTALLING), removes("uninstall", "-y --yes, -r --requirement=FILE"))
_UV = (
    "--directory=DIRECTORY, --project=DIRECTORY, -q --quiet, -v --verbose, --color=WHEN, --offline, -n --no-cache,"
    "--cache-dir=DIRECTORY, --config-file=FILE, --no-config, --no-progress, --native-tls, -p --python=VERSION"
)
_UV_RUNNING = (
    f"{_UV}, {_INDEXES}, --index=URL, --default-index=URL, -w --with=CODE, --with-editable=PATH, --from=CODE,"
    "--extra=NAME, --with-requirements=FILE, --all-extras, --group=NAME, --no-group=NAME, --only-group=NAME,"
    "--all-groups, --dev, --no-dev, --package=NAME, --all-packages, --env-file=FILE, --no-env-file, --isolated,"
    "--active, --no-sync, --locked, --frozen, --no-project, --exact, -U --upgrade, --refresh, --reinstall,"
    "--prerelease=HOW, -m --module, -s --script"
)
_PUBLISH = publishes("publish", "-r --repository=NAME, -u --username=NAME, -p --password=TEXT, --token=TEXT, --dry-run")
_DEPENDENCIES = (
    adds("add", "-D --dev, -G --group=NAME, --optional=NAME, -r --requirements=FILE, --extra=NAME, --dry-run"),
    removes("remove uninstall", "-D --dev, -G --group=NAME, --dry-run"),
)
_UV_TOOL = runner("run", _UV_RUNNING, run_package)
_RUNS = "`run` runs the program that it is given. All else is opaque."

PROGRAMS = (
    Program(
        "pip",
        "--python=PROGRAM, --proxy=URL, --log=FILE, --cache-dir=DIRECTORY, --timeout=N, --retries=N, --cert=FILE,"
        "--trusted-host=NAME, -q --quiet, -v --verbose, --isolated, --no-cache-dir, --disable-pip-version-check",
        subcommands=(*_PIP_TASKS, Program("list show", "--format=NAME, -f --files", run=_pip_list)),
        run=follow_packages,
        lenient=True,
        summary="Which packages it adds or removes. All but `list` and `show` is opaque.",
    ),
    manager(
        "uv",
        _UV,
        runner("run", _UV_RUNNING, after_installing(_uv_run)),
        manager("tool", _UV, _UV_TOOL, task("upgrade update"), adds("install"), removes("uninstall")),
        *_DEPENDENCIES,
        task("pip", "", *_PIP_TASKS),
        _PUBLISH,
        summary="`run` and `tool run` run the program that they are given. All else is opaque.",
    ),
    runner("uvx", _UV_RUNNING, run_package, "Runs the program of the package."),
    manager(
        "poetry pdm pipenv hatch rye flit",
        "-C --directory=DIRECTORY, -P -p --project=DIRECTORY, -q --quiet, -v --verbose, -n --no-interaction, --no-ansi,"
        "-e --env=NAME",
        runner("run", "", after_installing(run_command)),
        adds("install", "-d --dev, -E --extras=NAMES, -G --with=NAMES, --without=NAMES, --only=NAMES, -r=FILE"),
        *_DEPENDENCIES,
        _PUBLISH,
        summary=_RUNS,
    ),
    manager(
        "pipx",
        "-q --quiet, -v --verbose",
        runner(
            "run", "--spec=NAME, --python=PROGRAM, --no-cache, --pip-args=TEXT, -i --index-url=URL, -q", run_package
        ),
        adds("install", "--python=PROGRAM"),
        removes("uninstall"),
        summary=_RUNS,
    ),
    manager(
        "conda mamba micromamba",
        "",
        runner(
            "run", "-n --name=NAME, -p --prefix=PATH, --cwd=DIRECTORY, --no-capture-output --live-stream", run_command
        ),
        adds("install", "-n --name=NAME, -p --prefix=PATH, -c --channel=NAME, -f --file=FILE, -y --yes"),
        removes("remove uninstall", "-n --name=NAME, -p --prefix=PATH, --all, -y --yes"),
        summary=_RUNS,
    ),
)
