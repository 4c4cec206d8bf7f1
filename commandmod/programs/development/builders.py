"""Build tools, and the small programs that set up an environment for another."""

from __future__ import annotations

from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.running import manager, run_command, run_words, runner, task
from commandmod.programs.wrappers.environment import split_assignments


def _mise_exec(call: Call) -> Outcome:
    """Before `--` come the tools to set up."""
    if (code := call.options.value("command")) is not None:
        return call.run_shell(code)
    return call.opaque() if call.options.separator is None else run_words(call, call.operands[call.options.separator :])


def _direnv_exec(call: Call) -> Outcome:
    run_words(call, call.operands[1:])
    return call.opaque("what the .envrc of direnv does is not modelled")


def _dotenv(call: Call) -> Outcome:
    """Two programs have this name. One takes the command after `run`, and has subcommands that show the file."""
    first = call.operands[0] if call.operands else ""
    if first in ("list", "get") or call.options.has("p"):
        call.read(call.options.value("file") or ".env")
    if first in ("set", "unset"):
        call.write(call.options.value("file") or ".env", None)
    if first in ("list", "get", "set", "unset", ""):
        return None
    return run_words(call, [word for word in call.operands[first == "run" :] if word != "--"])


def _cross_env(call: Call) -> Outcome:
    env, words = split_assignments(call.words)
    return call.run(words, env=env) if words else True


_CARGO_PACKAGES = "-p --package=NAME, --manifest-path=FILE, -F --features=LIST, --target=TRIPLE, -r --release"

PROGRAMS = (
    Program(
        "make gmake",
        "-C --directory=DIRECTORY, -f --file --makefile=FILE, -I --include-dir=DIRECTORY, -j --jobs[=N], -s --silent,"
        "-n --dry-run --just-print --recon, -B --always-make, -k --keep-going, -i --ignore-errors, -o --old-file=FILE,"
        "-W --what-if=FILE, -E --eval=TEXT, -e --environment-overrides, -q --question, -t --touch",
        "TARGET...",
        opaque=True,
    ),
    Program(
        "go",
        "-C=DIRECTORY",
        subcommands=(task("mod", "", task("tidy")), task("clean", "-modcache, -cache")),
        opaque=True,
    ),
    Program(
        "cargo",
        "-C=DIRECTORY, -Z=FLAG, --config=SETTING, --color=WHEN, -q --quiet, -v --verbose, --locked, --frozen,--offline",
        subcommands=(
            task(
                "publish", f"{_CARGO_PACKAGES}, -n --dry-run, --registry=NAME, --token=TEXT, --allow-dirty, --no-verify"
            ),
            task("yank", "--version --vers=VERSION, --undo, --registry=NAME, --token=TEXT"),
            *(
                task(names, _CARGO_PACKAGES)
                for names in ("build b", "check c", "run r", "test t", "doc d", "remove rm")
            ),
        ),
        opaque=True,
    ),
    manager(
        "mise",
        "-C --cd=DIRECTORY, -E --env=NAME, -j --jobs=N, -q --quiet, -v --verbose, -y --yes",
        Program("exec x", "-c --command=CODE, -C --cd=DIRECTORY, -j --jobs=N", run=_mise_exec, lenient=True),
        task("run r"),
        task("install i"),
        summary="`exec` runs the program that it is given. All else is opaque.",
    ),
    manager(
        "bundle bundler",
        "",
        runner("exec exe ex e", "--gemfile=FILE, --keep-file-descriptors", run_command),
        summary="`exec` runs the program that it is given. All else is opaque.",
    ),
    manager(
        "direnv",
        "",
        runner("exec", "", _direnv_exec),
        summary="`exec` runs the program that it is given. All else is opaque.",
    ),
    runner(
        "dotenv", "-e -f --file=FILE, -v=SETTING, -p=NAME, -o --override", _dotenv, "Runs the program that it is given."
    ),
    Program(
        "cross-env", order="none", run=_cross_env, summary="Runs the program that it is given, with those variables."
    ),
)
