"""jq and yq."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import Kind

_YQ_COMMANDS = ("e", "eval", "ea", "eval-all")


def _jq(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    if options.has("from-file") and call.operands:
        call.read(call.operands[0])
    # After `--args`, operands are text.
    end = next((each.position for each in options.given if each.name in ("args", "jsonargs")), None)
    paths = call.operands[1:end]
    if options.has("null-input") and "input" not in values.show(call.operands[0] if call.operands else ""):
        return None
    outcome, _ = call.inputs(paths)
    if options.has("in-place"):
        for path in paths:
            call.write(path, None, create=False)
    return outcome and None


def _yq(call: Call) -> Outcome:
    """Two programs have this name. In both, an expression comes before the files, and in one it may be left out."""
    options = call.options
    follow_option_roles(call)
    paths = call.operands[1:] if call.operands[:1] and call.operands[0] in _YQ_COMMANDS else call.operands
    if paths and not options.has("expression", "from-file") and not _names_file(call, paths[0]):
        paths = paths[1:]
    call.inputs(paths)
    if options.has("inplace"):
        for index, path in enumerate(paths):  # one rewrites them all, and the other only the first
            call.write(path, None, create=False, optional=index > 0)
    if options.has("split-exp") and not options.has("inplace"):
        return call.opaque("yq -s names its files by an expression")
    return None


def _names_file(call: Call, word: values.Value) -> bool:
    return isinstance(word, str) and len(word) < 256 and call.stat(word).kind is Kind.FILE


_VARIABLES = "--arg=NAME=TEXT, --argjson=NAME=TEXT, --slurpfile=NAME=READ, --rawfile=NAME=READ, --argfile=NAME=READ"

PROGRAMS = (
    Program(
        "jq gojq jaq",
        f"{_VARIABLES}, -n --null-input, -f --from-file, -L=DIRECTORY, --indent=N, --args, --jsonargs, -i --in-place,"
        "-r --raw-output, -c --compact-output, -s --slurp, -e --exit-status, -R --raw-input, -S --sort-keys",
        "FILTER READ...",
        run=_jq,
        lenient=True,
        summary="Reads its files, and those of `-f`, `--rawfile` and `--slurpfile`.",
    ),
    Program(
        "yq",
        f"{_VARIABLES}, -i --inplace --in-place, -o --output-format=FORMAT, -p --input-format=FORMAT, -I --indent=N,"
        "--expression=TEXT, --from-file=READ, -s --split-exp=TEXT, -w --width=N, -f --front-matter=HOW",
        "EXPRESSION READ...",
        run=_yq,
        lenient=True,
        summary="Reads its files, and rewrites them with `-i`.",
    ),
)
