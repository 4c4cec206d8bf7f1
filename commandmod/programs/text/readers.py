"""Programs that show files in ways that we don't work out, jq and yq among them."""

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


def _reader(name: str, options: str = "", operands: str = "READ...", summary: str = "Reads its files.") -> Program:
    """Only the options that take a value need declaring."""
    return Program(name, options, operands, lenient=True, summary=summary)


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
    _reader(
        "less more most",
        "-o -O --log-file --LOG-FILE=WRITE, -p --pattern=TEXT, -P --prompt=TEXT, -x --tabs=N, -b=N, -h=N, -j=N, -y=N",
        summary="Reads its files, and writes `-o`.",
    ),
    _reader(
        "bat batcat",
        "-l --language=NAME, -r --line-range=RANGE, -H --highlight-line=RANGE, --style=STYLE, --theme=NAME,"
        "--color=WHEN, --paging=WHEN, --tabs=N, --file-name=NAME",
    ),
    _reader("od", "-A --address-radix=RADIX, -j --skip-bytes=N, -N --read-bytes=N, -t --format=TYPE, -w --width[=N]"),
    _reader("hexdump hd", "-e --format=FORMAT, -f --format-file=READ, -n --length=N, -s --skip=N"),
    _reader("strings", "-n --bytes=N, -t --radix=RADIX, -e --encoding=NAME, -T --target=NAME"),
    _reader(
        "file",
        "-f --files-from=READ, -m --magic-file=READ, -F --separator=TEXT, -e --exclude=TEST, -P --parameter=TEXT",
        "NAME...",
        "Shows only what type its files have, which is not counted as a read.",
    ),
    _reader("comm", "--output-delimiter=TEXT"),
    _reader("join", "-a=N, -e=TEXT, -j=N, -o=FORMAT, -t=CHARACTER, -v=N, -1=N, -2=N"),
    _reader("column", "-s --separator=TEXT, -o --output-separator=TEXT, -c --output-width=N, -N --table-columns=NAMES"),
    _reader("fold fmt", "-w --width=N, -p --prefix=TEXT, -g --goal=N"),
    _reader("expand unexpand", "-t --tabs=LIST"),
    _reader("pr", "-h --header=TEXT, -l --length=N, -o --indent=N, -w -W --width=N, -s[=TEXT], -n[=TEXT], -S[=TEXT]"),
    _reader("look", "-t --terminate=CHARACTER", "TEXT READ"),
    _reader("md5", "-s=TEXT"),
    _reader("cksum sum basenc tsort diff3 colordiff bc", "-a --algorithm=NAME, -L --label=TEXT"),
    _reader("dc", "-e --expression=TEXT, -f --file=READ"),
    _reader("sdiff diffstat", "-o --output=WRITE, -w --width=N, -p=N", summary="Reads its files, and writes `-o`."),
    _reader(
        "pv",
        "-o --output=WRITE, -P --pidfile=WRITE, -s --size=N, -L --rate-limit=N, -N --name=NAME, -i --interval=N",
        summary="Reads its files, and writes `-o`.",
    ),
    _reader("readelf", "-x --hex-dump=SECTION, -p --string-dump=SECTION"),
    _reader("objdump nm size", "-j --section=NAME, -M --disassembler-options=TEXT, -b --target=NAME, -m=MACHINE"),
    _reader(
        "tree",
        "-o=WRITE, -L=N, -I=PATTERN, -P=PATTERN, -H=BASE, -T=TITLE",
        "DIRECTORY...",
        "Reads no file's content. Writes `-o`.",
    ),
)
