"""The command lines of make, just and mise. Their readers are imported only once there is a tree to read."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from commandmod.model.values import UNKNOWN_NUMBER, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.running import dispatch, enter_directory, manager, run_code, run_words, task
from commandmod.programs.roles import act

if TYPE_CHECKING:
    from commandmod.programs.development.recipes.walking import Walker

_MAKE_FLAGS = {
    "always-make": "B",
    "environment-overrides": "e",
    "ignore-errors": "i",
    "keep-going": "k",
    "dry-run": "n",
    "question": "q",
    "no-builtin-rules": "r",
    "jobs": "j",
}


def _make(call: Call) -> Outcome:
    options = call.options
    if options.has("version", "help"):
        return True
    if call.world.blind or options.has("touch"):
        return call.opaque()
    if any(call.enter(directory) is False for directory in options.values("directory")):
        return False
    from commandmod.languages.recipes.make.goals import Request, make
    from commandmod.programs.development.recipes.walking import follow_recipes, text_of, texts_of

    files = options.values("file")
    for path in files:
        act(call, "READ", path)
    words = list(call.operands)
    for option in reversed(options.given):  # `-j 4`
        if option.name in ("jobs", "load-average") and option.value is None and _is_number(words[option.position :]):
            del words[option.position]
    flags = "".join(letter for name, letter in _MAKE_FLAGS.items() if options.has(name))
    request = Request(
        texts_of(words),
        texts_of(files),
        texts_of(options.values("include-dir")),
        flags,
        texts_of(options.values("eval")),
        text_of(call.stdin().text()) if "-" in files else "",
    )
    return follow_recipes(call, lambda walker: make(walker, request))


def _is_number(words: Sequence[Value]) -> bool:
    return bool(words) and (words[0] == UNKNOWN_NUMBER or (isinstance(words[0], str) and words[0].isdecimal()))


def _just(call: Call) -> Outcome:
    options = call.options
    if options.has("version", "help", "list", "summary", "show", "dump", "variables", "groups", "dry-run"):
        if options.has("dry-run", "justfile", "global-justfile", "dotenv-path", "dotenv-filename"):
            call.incomplete("what just reads and evaluates is not followed")
        return call.opaque() if options.undeclared else None
    if call.world.blind or options.has("command", "fmt", "init", "edit", "choose", "global-justfile", "evaluate"):
        if (program := options.value("command")) is not None:
            with call.maybe():
                call.run([program, *call.operands])
        return call.opaque()
    from commandmod.languages.recipes.just.recipes import Request, just
    from commandmod.programs.development.recipes.walking import follow_recipes, text_of, texts_of

    settings = texts_of(options.values("set"))
    overrides = [f"{name}={text}" for name, text in zip(settings[::2], settings[1::2], strict=False)]
    file, directory = (text_of(options.value(name) or "") for name in ("justfile", "working-directory"))
    words = [*overrides, *texts_of(call.operands)]
    request = Request(words, file, directory, options.has("yes"), not options.has("no-deps"))
    outcome = follow_recipes(call, lambda walker: just(walker, request))
    return call.opaque("the shell that just is given is not followed") if options.has("shell") else outcome


# Any other first word is the name of a task.
_MISE_COMMANDS = frozenset(
    """activate alias tool-alias backends b bin-paths cache completion config cfg current deactivate direnv doctor dr
    en env e exec x fmt generate gen g github global implode edit hook-env install i install-into latest link ln local
    l lock ls list ls-remote mcp outdated plugins p prepare prep prune registry reshim run r search self-update set
    settings shell sh shell-alias sync tasks t task test-tool tool tool-stub trust uninstall unset unuse rm remove
    upgrade up use u version v watch w where which help""".split()
)


def _mise(call: Call) -> Outcome:
    words = call.operands
    if words[:1] in (["tasks"], ["task"], ["t"]) and words[1:2] in (["run"], ["r"]):
        call.operands = words[1:]
    elif words and words[0] not in _MISE_COMMANDS:
        call.operands = ["run", *words]
    return dispatch(call)


def _mise_run(call: Call) -> Outcome:
    options, words = call.options, call.operands
    own = words[: words.index("--")] if "--" in words else words
    if options.has("dry-run", "help") or own[1:] in (["--help"], ["-h"]):
        return call.opaque()
    if enter_directory(call) is False:
        return False
    if call.world.blind:
        return call.opaque()
    from commandmod.programs.development.recipes.walking import follow_recipes, text_of, texts_of

    def read(walker: Walker) -> None:
        from commandmod.languages.recipes.mise.tasks import Request, run_tasks

        outer = call.invocation.flags  # `mise -E ci run`
        named = [*outer.get("E", ()), *outer.get("env", ()), call.variable("MISE_ENV")]
        environments = ",".join(text_of(each) for each in named if each).split(",")
        request = Request(
            texts_of(words), [*filter(None, environments)], options.has("force"), not options.has("skip-deps")
        )
        if options.has("shell"):
            walker.opaque("the shell that mise is given is not followed")
        if options.has("continue-on-error"):
            with walker.parallel():
                run_tasks(walker, request)
        else:
            run_tasks(walker, request)

    return follow_recipes(call, read)


def _mise_exec(call: Call) -> Outcome:
    """Before `--` come the tools to set up."""
    if (code := call.options.value("command")) is not None:
        return run_code(call, code)
    if (start := call.options.separator) is None:
        return call.opaque()
    outcome = run_words(call, call.operands[start:])
    if start:  # it installs them
        call.own_run.builds = False
    return outcome


_MISE = "-C --cd=DIRECTORY, -E --env=NAME, -j --jobs=N, -q --quiet, -v --verbose, -y --yes, --raw, --silent, --locked"

PROGRAMS = (
    Program(
        "make gmake",
        "-C --directory=DIRECTORY, -f --file --makefile=FILE, -I --include-dir=DIRECTORY, -j --jobs[=N],"
        "-s --silent --quiet, -n --dry-run --just-print --recon, -B --always-make, -k --keep-going,"
        "-i --ignore-errors, -E --eval=CODE, -q --question, -t --touch, -r --no-builtin-rules, -l --load-average[=N],"
        "-O --output-sync[=HOW], -w --print-directory, --no-print-directory, -d, --debug[=WHAT], --trace,"
        "-e --environment-overrides, -p --print-data-base, --warn-undefined-variables, -S --no-keep-going --stop,"
        "-v --version, -h --help",
        "TARGET...",
        run=_make,
        lenient=True,
        summary="Walks the recipes of its goals.",
    ),
    Program(
        "just",
        "-f --justfile=FILE, -d --working-directory=DIRECTORY, --set=NAME=TEXT, --yes, --no-deps, -n --dry-run,"
        "-q --quiet, -v --verbose, --color=WHEN, --unstable, --no-dotenv, -E --dotenv-path=FILE,"
        "--dotenv-filename=FILE, --timestamp, --explain, --no-highlight, -u --unsorted, -l --list, --summary,"
        "-s --show=RECIPE, --dump, --dump-format=FORMAT, --variables, --groups, --evaluate, -c --command=PROGRAM,"
        "--fmt, --check, --init, -e --edit, --choose, -g --global-justfile, --shell=PROGRAM, --shell-arg=CODE,"
        "-V --version, -h --help",
        "RECIPE...",
        order="first",
        run=_just,
        lenient=True,
        summary="Walks its recipes.",
    ),
    manager(
        "mise",
        _MISE,
        Program("exec x", "-c --command=CODE, -C --cd=DIRECTORY, -j --jobs=N", run=_mise_exec, lenient=True),
        Program(
            "run r",
            f"{_MISE}, -c --continue-on-error, -f --force, -n --dry-run, -o --output=HOW, -r, -S, --no-timings,"
            "--no-cache, --no-prepare, --skip-deps, --skip-tools, --timeout=TIME, -t --tool=PROGRAM,"
            "-s --shell=PROGRAM, -h --help",
            "TASK...",
            order="first",
            run=_mise_run,
            lenient=True,
        ),
        task("install i"),
        run=_mise,
        summary="`run` walks its tasks, and `exec` runs the program that it is given. All else is opaque.",
    ),
)
