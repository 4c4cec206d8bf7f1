"""Tells a script's name from a subcommand, on the command lines of npm, pnpm, yarn and bun."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.running import dispatch, is_installed, run_installed
from commandmod.programs.scanner import Arguments, scan

_RUN = ("run", "run-script", "rum", "urn")
_SCRIPT_OF = {"test": "test", "t": "test", "tst": "test", "start": "start", "stop": "stop", "restart": "restart"}
_SHARED = "add audit create exec help info init install link outdated pack patch publish remove unlink why"
# Any other first word is the name of a script, or else of an installed program.
_COMMANDS = {
    "pnpm": f"""{_SHARED} access adduser approve-builds bin bugs cache cat-file cat-index c ci completion config dedupe
    deploy deprecate dist-tag dlx docs doctor edit env fetch find-hash get home i ignored-builds import install-test it
    la licenses list ll ln login logout ls m multi owner patch-commit patch-remove ping prefix profile prune rb rebuild
    recursive repo rm root search self-update server set setup show star stars store team token un uninstall unpublish
    unstar up update upgrade v version view whoami""",
    "yarn": f"""{_SHARED} access autoclean bin cache check config constraints dedupe dlx explain generate-lock-entry
    global import licenses list login logout node npm owner patch-commit plugin policies rebuild search set stage tag
    team unplug up upgrade upgrade-interactive version versions workspace workspaces""",
    "bun": f"{_SHARED} a build c ci completions discord i list patch-commit pm repl rm test uninstall update upgrade x",
}
# With no package.json to look into, these are taken for programs, as they are seldom the name of a script.
_USUAL_PROGRAMS = frozenset(
    """rimraf trash prisma prettier eslint biome stylelint node cdk vercel supabase drizzle-kit wrangler lerna changeset
    sequelize knex typeorm cross-env dotenv""".split()
)


def npm(call: Call) -> Outcome:
    """Its own options may stand anywhere before `--`."""
    first = call.operands[0] if call.operands else ""
    if first not in _RUN and first not in _SCRIPT_OF:
        return dispatch(call)
    options = scan(_anywhere(call.program.options), call.words)
    words = options.operands[1:] if first in _RUN else [_SCRIPT_OF[str(first)], *options.operands[1:]]
    return _script(call, options, words)


@cache
def _anywhere(options: str) -> Program:
    return Program("npm", options)


def pnpm(call: Call) -> Outcome:
    """From the folder of `-C` it looks no further up for a package. After `exec`, versions differ on that option."""
    first = call.operands[0] if call.operands else ""
    options = _options_without_subcommand(call) if first in (*_RUN, "exec") else call.options
    if (directory := options.value("dir")) is None or call.world.blind:
        return _pnpm(call)
    if call.stat(values.concat(directory, "/package.json")).exists and (first != "exec" or call.options.has("dir")):
        return _pnpm(call)
    with call.maybe():
        _pnpm(call)
    return None


def _pnpm(call: Call) -> Outcome:
    first = call.operands[0] if call.operands else ""
    if first in _RUN:
        options = _options_without_subcommand(call)
        return _script(call, options, options.operands)
    if first in _SCRIPT_OF:
        return _script(call, call.options, [_SCRIPT_OF[str(first)], *call.operands[1:]])
    if first == "exec" and (options := _options_without_subcommand(call)).has("filter", "recursive", "workspace-root"):
        return _in_packages(call, options, options.operands)
    return dispatch(call) if _is_subcommand(call) else _script(call, call.options, call.operands, or_program=True)


def yarn(call: Call) -> Outcome:
    match call.operands:
        case ["run", *_]:
            options = _options_without_subcommand(call)
            return _script(call, options, _without_first_separator(options.operands), or_program=True)
        case ["exec", *words] if call.options.has("cwd"):  # yarn 1 stays where it is, and later ones go there
            with call.maybe():
                run_installed(call, words, call.options)
            with call.maybe():
                dispatch(call)
            return None
        case ["workspace", name, *words]:
            return _in_packages(call, scan(_YARN_WORKSPACES, ["--include", name]), ["yarn", *words])
        case ["workspaces", "run", name, *words]:
            return _script(call, scan(_YARN_WORKSPACES, ["--all"]), [name, *words])
        case ["workspaces", "foreach", *words]:
            options = scan(_YARN_WORKSPACES, ["--all", *words])
            if options.operands[:1] == ["run"]:
                return _script(call, options, options.operands[1:])
            return _in_packages(call, options, ["yarn", *options.operands])
    if _is_subcommand(call):
        return dispatch(call)
    return _script(call, call.options, _without_first_separator(call.operands), or_program=True)


_YARN_WORKSPACES = Program(
    "foreach",
    "--recursive --all -A -R -W --worktree, --filter --include --from=PATTERN, -p --parallel, -t --topological,"
    "--topological-dev, -i --interlaced, -v --verbose, -j --jobs=N, --no-private",
    order="first",
)


def bun(call: Call, run_file: Callable[[Call], Outcome]) -> Outcome:
    """`run_file` is for an operand that names a file of code."""
    options = call.options
    if call.operands[:1] == ["run"]:
        options = _options_without_subcommand(call)
    elif _is_subcommand(call) and not options.has("filter", "workspaces"):
        return dispatch(call)
    words = _without_separator(options.operands)
    if words and not options.has("filter") and _names_a_file(words[0]):
        call.operands = list(words)
        return _enter(call, options) is not False and run_file(call)
    return _script(call, options, words, or_program=True)


def _names_a_file(word: Value) -> bool:
    return isinstance(word, str) and word.endswith((".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"))


def names_script(manager: str, word: str) -> bool:
    """Whether `MANAGER WORD` is short for `MANAGER run WORD`."""
    return _SCRIPT_OF.get(word) == word if manager == "npm" else word not in _COMMANDS[manager].split()


def _is_subcommand(call: Call) -> bool:
    first = call.operands[0] if call.operands else "install"
    return not isinstance(first, str) or first in _COMMANDS[call.name].split()


def _options_without_subcommand(call: Call) -> Arguments:
    """Those before it and those after it, together."""
    position = len(call.words) - len(call.operands)
    return scan(call.program, [*call.words[:position], *call.operands[1:]])


def _without_separator(words: Sequence[Value]) -> Sequence[Value]:
    return [words[0], *words[2:]] if words[1:2] == ["--"] else words


def _without_first_separator(words: Sequence[Value]) -> Sequence[Value]:
    at = words.index("--") if "--" in words else len(words)
    return [*words[:at], *words[at + 1 :]]


def _enter(call: Call, options: Arguments) -> Outcome:
    directory = options.value("prefix", "dir", "cwd")
    return True if directory is None else call.enter(directory)


def _script(call: Call, options: Arguments, words: Sequence[Value], *, or_program: bool = False) -> Outcome:
    if not words or options.has("help"):
        return call.opaque()
    if _enter(call, options) is False:
        return False
    if call.world.blind or not isinstance(call.cwd.physical, str):
        if or_program and words[0] in _USUAL_PROGRAMS:
            call.run(words)
        return call.opaque()
    from commandmod.programs.development.recipes.scripts import run_script

    return run_script(call, options, words, partial(_program, call, options, words) if or_program else None)


def _program(call: Call, options: Arguments, words: Sequence[Value]) -> Outcome:
    """Only pnpm and bun look beyond the programs that the project has installed."""
    if call.name == "yarn" and words[0] not in _USUAL_PROGRAMS and not is_installed(call, words[0]):
        return call.opaque()
    if not options.has("dir"):
        return run_installed(call, words, options)
    with call.maybe():  # pnpm 10 takes the folder for the program
        run_installed(call, words, options)
    return None


def _in_packages(call: Call, options: Arguments, words: Sequence[Value]) -> Outcome:
    if _enter(call, call.options) is False:
        return False
    if options.has("shell-mode"):
        words = ["sh", "-c", values.join(" ", words)]
    if words and not call.world.blind:
        from commandmod.programs.development.recipes.scripts import has_workspace, run_in_packages

        if has_workspace(call):
            return run_in_packages(call, options, words)
    call.incomplete(f"which packages {call.name} picks is not known")
    call.enter(values.UNKNOWN)
    return call.run(words) if words else call.opaque()
