"""Programs that give a command its tools, variables or secrets. What else they do to provide them is opaque."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Literal

from attrs import evolve

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_roles
from commandmod.programs.sending import print_credential


def _provide(call: Call) -> Outcome:
    """The command follows `--` or the operands that are declared before it, or is the code of an option."""
    options = call.options
    if (folder := next((each.value for each in options.given if each.role == "CHDIR"), None)) is not None:
        call.enter(folder)
    if (code := next((each.value for each in options.given if each.role == "SHELL_CODE"), None)) is not None:
        return values.failing_with(call.run_shell(code))
    if "--" in call.operands and options.separator is None and call.program.operands != "COMMAND":
        return _run(call, call.operands[call.operands.index("--") + 1 :])
    if "COMMAND" in (roles := call.program.operands.split()):
        return _run(call, call.operands[roles.index("COMMAND") :])
    return None if options.separator is None else _run(call, call.operands[options.separator :])


def _run(call: Call, words: Sequence[Value]) -> Outcome:
    if call.options.undeclared and call.options.separator is None:  # it may have taken the first word as its value
        from commandmod.programs.wrappers.guessing import run_trailing_command

        run_trailing_command(call, ["--", *words])
        return None
    is_code = call.program.operands.endswith("COMMAND CODE")
    return values.failing_with(call.run_shell(values.join(" ", words)) if is_code else call.run(words))


def _nix(call: Call) -> Outcome:
    words = call.words
    start = next((index for index, word in enumerate(words) if word in ("-c", "--command")), None)
    if start is not None and any(word in ("develop", "shell") for word in words[:start]):
        return values.failing_with(call.run(words[start + 1 :]))
    if "run" in words and "--" in words:
        packages = (each for each in words[: words.index("--")] if values.prefix(each).startswith("nixpkgs#"))
        for package in list(packages)[:1]:
            call.run([values.drop_prefix(package, len("nixpkgs#")), *words[words.index("--") + 1 :]])
    return None


def _systemd_run(call: Call) -> Outcome:
    """A service starts in `/` or the user's home, and apart from the line."""
    options = call.options
    if options.has("host", "machine"):
        return call.run_elsewhere(options.value("host", "machine") or values.UNKNOWN, list(call.operands))
    start = (call.variable("HOME") or values.UNKNOWN) if options.has("user") else "/"
    if options.has("property", "uid") and not options.has("same-dir", "scope"):
        start = values.UNKNOWN
    call.enter(options.value("working-directory") or ("." if options.has("same-dir", "scope", "shell") else start))
    with call.maybe():
        _run(call, call.operands)
    return None


def _provider(names: str, options: str = "", operands: str = "COMMAND", summary: str = "") -> Program:
    order: Literal["first", "anywhere"] = "first" if "COMMAND" in operands else "anywhere"
    return Program(names, options, operands, order=order, run=_provide, opaque=True, summary=summary)


def _with_subcommand(names: str, options: str, subcommand: Program, *others: Program) -> Program:
    summary = f"`{subcommand.name.split()[0]}` runs the command that it is given."
    return Program(names, options, subcommands=(subcommand, *others), run=follow_roles, lenient=True, summary=summary)


def _print_secret(call: Call) -> Outcome:
    if {"list", "ls", "set", "delete", "create", "edit", "--only-names"}.isdisjoint(call.words):
        print_credential(call, call.name)
    return None


def _decrypt(call: Call) -> Outcome:
    if {"-i", "--in-place", "--output"}.isdisjoint(values.prefix(word).partition("=")[0] for word in call.words):
        print_credential(call, call.name)
    return call.opaque()


def _sops(call: Call) -> Outcome:
    return _decrypt(call) if call.options.has("decrypt") else follow_roles(call)


_SOPS = "-d --decrypt, -i --in-place, --output=FILE, --extract=PATH, --input-type=TYPE, --output-type=TYPE"
_DECRYPT = Program("decrypt", run=_decrypt, lenient=True)
_printing = partial(Program, run=_print_secret, opaque=True)
_alone = partial(_provider, summary="Runs a command.")

PROGRAMS = (
    _with_subcommand(
        "op",
        "--account=NAME",
        _provider("run", "--env-file=FILE, --no-masking, --account=NAME, --environment=NAME"),
        _printing("read item inject"),
    ),
    _with_subcommand(
        "doppler infisical",
        "",
        _provider("run", "-p --project --projectId=NAME, -c --config -e --env=NAME, --path=PATH, --command=SHELL_CODE"),
        _printing("secrets export"),
    ),
    _with_subcommand(
        "dotenvx", "", _provider("run", "-f --env-file=FILE, -e --env=SETTING, -o --overload, -q --quiet")
    ),
    _with_subcommand(
        "aws-vault chamber", "", _provider("exec", "-d --duration=TIME, -n --no-session, --region=NAME", "NAME COMMAND")
    ),
    evolve(
        _with_subcommand(
            "sops", _SOPS, _provider("exec-env", "--background, --pristine", "FILE COMMAND CODE"), _DECRYPT
        ),
        run=_sops,
    ),
    _with_subcommand(
        "pixi",
        "-q --quiet, -v --verbose, --color=WHEN",
        _provider(
            "run r exec x",
            "-e --environment=NAME, -m --manifest-path=PATH, -s --spec=NAME, -c --channel=NAME, --frozen, --locked,"
            "--no-install, --as-is, --clean-env, -q --quiet, -v --verbose",
            "COMMAND CODE",
        ),
    ),
    _with_subcommand("devbox", "", _provider("run", "-c --config=PATH, -e --env=SETTING, --pure, -q --quiet")),
    _with_subcommand("flox", "", _provider("activate", "-d --dir=PATH, -r --remote=NAME, -c --command=SHELL_CODE", "")),
    _with_subcommand("asdf pyenv rbenv nodenv goenv", "", _provider("exec")),
    _with_subcommand("fnm volta", "", _provider("exec run", "--using --node=VERSION, --npm=VERSION, --yarn=VERSION")),
    _with_subcommand("nvm rustup", "", _provider("exec run", "--silent, --install", "VERSION COMMAND")),
    Program("nix", order="none", run=_nix, opaque=True, summary="`develop`, `shell` and `run` run their command."),
    _alone("nix-shell", "--run --command=SHELL_CODE, -p --packages, --pure, -A --attr=NAME, -I=PATH", ""),
    _alone("env-cmd", "-f --file=FILE, -e --environments=NAMES, --no-override, --silent, --fallback"),
    _alone("envchain", "", "NAME COMMAND"),
    _alone("wsl", "-e --exec, -d --distribution=NAME, -u --user=USER, --cd=CHDIR"),
    Program(
        "systemd-run",
        "--user, --system, --scope, -d --same-dir, --working-directory=DIRECTORY, --wait, -P --pipe, -t --pty,"
        "-S --shell, -q --quiet, -G --collect, -u --unit=NAME, --description=TEXT, --slice=NAME,"
        "-p --property=SETTING, --uid=USER, --gid=GROUP, --nice=N, -E --setenv=SETTING, -r --remain-after-exit,"
        "--no-block, --service-type=TYPE, --on-active=TIME, --on-calendar=TIME, --on-boot=TIME, -H --host=HOST,"
        "-M --machine=NAME",
        "COMMAND",
        order="first",
        run=_systemd_run,
        opaque=True,
        summary="May run its command, in the directory that it gives it.",
    ),
)
