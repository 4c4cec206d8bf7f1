"""Programs that run a command with other variables, or as another user."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import act, check_wrapper_options, follow
from commandmod.shell import directory


def split_assignments(words: Sequence[Value]) -> tuple[dict[str, Value | None], Sequence[Value]]:
    """The variables that the first words set, and the command after them."""
    found: dict[str, Value | None] = {}
    for index, word in enumerate(words):
        name, equals, _ = values.prefix(word).partition("=")
        if not equals:
            return found, words[index:]
        found[name] = values.drop_prefix(word, len(name) + 1)
    return found, ()


def _env(call: Call) -> Outcome:
    options = call.options
    if (text := options.value("split-string")) is not None:
        if not isinstance(text, str) or any(character in text for character in "\\$#"):
            return call.unknown_program("the command in env's -S is not known")
        if len(options.given) > 1:
            call.incomplete("env's other options are not followed beside -S")
        import shlex

        try:
            return follow(call, call.program, [*shlex.split(text), *call.operands])
        except ValueError:
            return False
    cleared = call.operands[:1] == ["-"]
    assigned, command = split_assignments([word for word in call.operands[cleared:] if not _are_settings(call, word)])
    if not command:
        call.incomplete("env shows variables")
        return True
    if (folder := options.value("chdir")) is not None and call.enter(folder) is False:
        return False
    check_wrapper_options(call)
    removed = dict.fromkeys(map(values.show, options.values("unset")))
    return call.run(command, env={**removed, **assigned}, clear_env=cleared or options.has("ignore-environment"))


def _sudo(call: Call) -> Outcome:
    options = call.options
    if options.has("edit"):
        for path in call.operands:
            act(call, "WRITE", path)
        return None
    if options.has("list", "validate", "version", "help"):
        return None
    assigned, command = split_assignments(call.operands)
    if options.has("login", "chroot"):
        call.cwd = directory.LOST
    if (folder := options.value("chdir")) is not None and call.enter(folder) is False:
        return False
    check_wrapper_options(call)
    if not command and not options.has("shell", "login"):
        return None
    return _as_other_user(call, command or ["sh"], assigned)


def _su(call: Call) -> Outcome:
    if call.options.has("login") or "-" in call.operands:
        call.cwd = directory.LOST
    if call.options.has("user"):
        return _as_other_user(call, call.operands, {})
    code = call.options.value("command", "session-command")
    return _as_other_user(call, ["bash"] if code is None else ["bash", "-c", code], {})


def _as_other_user(call: Call, command: Sequence[Value], assigned: dict[str, Value | None]) -> Outcome:
    scope = call.state.scope
    outer, scope.outer = scope.outer, {}  # whose home it is, is no longer known
    outcome = call.run(command, env=assigned)
    call.state.scope.outer = outer
    return outcome


def _are_settings(call: Call, word: Value) -> bool:
    """As in `env $(cat .env | xargs) COMMAND`."""
    if isinstance(word, str) or word is not call.operands[0] or not word.repeats:
        return False
    from commandmod.programs.builtins.setup_code import gives_settings

    if found := gives_settings(call, call.cause(word).word.runs):
        call.incomplete("the variables that env sets are not known")
    return found


PROGRAMS = (
    Program(
        "env",
        "-i --ignore-environment, -0 --null, -u --unset=NAME, -C --chdir=DIRECTORY, -S --split-string=WORDS,"
        "-v --debug, -P=PATH, -a --argv0=NAME, --block-signal[=SIGNAL], --default-signal[=SIGNAL],"
        "--ignore-signal[=SIGNAL], --list-signal-handling",
        "COMMAND",
        order="first",
        run=_env,
        omits="P argv0",
        summary="Runs a command, with its variables and directory.",
    ),
    Program(
        "sudo",
        "-A --askpass, -b --background, -B --bell, -C --close-from=N, -D --chdir=DIRECTORY, -E, --preserve-env[=NAMES],"
        "-e --edit, -g --group=GROUP, -H --set-home, --help, -h --host=HOST, -i --login, -K --remove-timestamp,"
        "-k --reset-timestamp, -l --list, -N --no-update, -n --non-interactive, -P --preserve-groups,"
        "-p --prompt=TEXT, -R --chroot=DIRECTORY, -r --role=ROLE, -S --stdin, -s --shell, -t --type=TYPE,"
        "-T --command-timeout=TIME, -U --other-user=USER, -u --user=USER, -V --version, -v --validate",
        "COMMAND",
        order="first",
        run=_sudo,
        omits="*",
        summary="Runs a command, with its variables and directory.",
    ),
    Program(
        "doas",
        "-a=STYLE, -C=FILE, -L, -n, -s --shell, -u=USER",
        order="first",
        run=_sudo,
        omits="*",
        summary="Runs a command.",
    ),
    Program(
        "su runuser",
        "-c --command=CODE, --session-command=CODE, -f --fast, -g --group=GROUP, -G --supp-group=GROUP, -l --login,"
        "-m -p --preserve-environment, -P --pty, -s --shell=SHELL, -u --user=USER, -w --whitelist-environment=NAMES",
        run=_su,
        omits="*",
        summary="Runs a command or shell code.",
    ),
)
