"""sh, bash and their kin, and the scripts that they are given."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell import zsh_options
from commandmod.shell.options import read_options
from commandmod.shell.scope import Source
from commandmod.shell.streams import REST_OF_SCRIPT, Edge
from commandmod.world.protocols import Kind

NAMES = frozenset({"sh", "bash", "dash", "zsh", "ksh", "ash"})
_DIALECTS: Mapping[str, Mapping[str, Outcome]] = {
    "bash": {},
    "dash": {"dash": True, "xpg_echo": True, "nobraceexpand": True, "expand_aliases": True},
    "zsh": {},
}
_ANY_SHELL: Mapping[str, Outcome] = {"dash": None, "xpg_echo": None}
# What dash refuses or reads otherwise.
_NOT_FOR_DASH = (
    r"\[\[|<<<|[<>]\(|&>|\|&|\$'|\w=\(|(?<!\$)\(\(|==|\b(?:source|function|declare|shopt|pushd|let|pipefail)\b"
    r"|\$\{[!#]?\w+(?:[/^,\[]|:[^-=?+])"
)


def _shell(call: Call) -> Outcome:
    words = list(call.words)
    while words and isinstance(first := words[0], str) and first.startswith("--") and first != "--":
        if first in ("--version", "--help"):
            return True
        del words[: 2 if first in ("--rcfile", "--init-file") else 1]
    options, letters, rest = options_of(call.name, words)
    if "c" in letters:
        return run_code(call, call.name, rest[0], rest[1:] or [call.name], options) if rest else False
    if rest and "s" not in letters:
        if options.get("noexec"):
            call.read(rest[0])
            return None
        script = load_script(call, rest[0])
        return script and run_code(call, call.name, script[0], rest, options, script[1])
    if call.state.stream(0) is Edge.OUTSIDE:
        return call.opaque(f"{call.name} takes commands from outside the line")
    code = call.state.take(call.state.stream(0), REST_OF_SCRIPT).text()
    outcome = run_code(call, call.name, code, [call.name, *(rest or ())], options)
    call.stdin()
    return outcome


def options_of(shell: str, words: Sequence[Value]) -> tuple[dict[str, Outcome], str, list[Value] | None]:
    return (zsh_options.read_options if shell == "zsh" else read_options)(words)


def run_code(
    call: Call,
    shell: str,
    code: Value,
    arguments: Sequence[Value] = ("sh",),
    options: Mapping[str, Outcome] | None = None,
    source: Source | None = None,
    env: Mapping[str, Value] | None = None,
) -> Outcome:
    """Run code in the named shell. Where dash may read it otherwise than bash, its effects are only possible."""
    options = options or {}
    if options.get("noexec"):
        return None
    if shell == "sh":
        shell = values.known(values.basename(call.stat("/bin/sh").physical or "")) or shell
    options = {**_DIALECTS.get(shell, _ANY_SHELL), **options}
    if shell not in _DIALECTS:
        call.incomplete(f"{shell} may read the code otherwise than bash")
    if shell == "zsh":
        if zsh_options.UNMODELLED in options:
            call.unknown_program("an option changes how zsh reads its code, in a way that is not modelled")
        return call.run_shell(code, arguments, env=env, options=options, source=source, shell="zsh")
    if shell != "dash" or not isinstance(code, str) or not re.search(_NOT_FOR_DASH, code):
        return call.run_shell(code, arguments, env=env, options=options, source=source)
    call.incomplete(f"{shell} may read the code otherwise than bash")
    with call.context.entering(doubtful=True):
        call.run_shell(code, arguments, env=env, options=options, source=source)
    return None


def load_script(call: Call, path: Value) -> tuple[str, Source] | None:
    """The code and where that comes from; or None, once it has been reported as unknown or opaque."""
    info = call.stat(path)
    code = call.read(path).text()
    if isinstance(code, str) and "\0" not in code:
        physical = info.physical if info.kind is Kind.FILE and not info.edited else None
        return code, Source(call.span, path, physical, call.context.frame.source.machine)
    name = values.show(path)
    if info.edited or info.kind is Kind.SPECIAL or values.suffix(path) == "":
        call.unknown_program(f"the shell code in {name} is not known" if name != "…" else "the script is not known")
    else:
        call.opaque(f"the script {name} can't be read")
    return None


PROGRAMS = (
    Program(
        "sh bash dash zsh ksh ash",
        "-c, -e, -i, -l --login, -n, -o=OPTION, -O=OPTION, -s, -u, -v, -x, -f, -C, --noprofile, --norc, --posix,"
        "--rcfile=FILE, --init-file=FILE, --version, --help",
        order="first",
        run=_shell,
        lenient=True,
        omits="i login rcfile init-file posix O",
        summary="Walks the code of `-c`, of a script or of its input.",
    ),
)
