"""Programs that show files in ways that we don't work out, jq and yq among them."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles, follow_roles
from commandmod.world.protocols import Kind

_JQ_REACHES = "import|include|modulemeta|env|ENV"
_YQ_REACHES = rf"{_JQ_REACHES}|(?:str_?|xml_?)?load\w*|strenv|envsubst|eval|system"
_YQ_COMMANDS = ("e", "eval", "ea", "eval-all")


def _jq(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    code = call.operands[0] if call.operands else "."
    if options.has("from-file") and call.operands:
        code = call.read(code).text()
    _check_expression(call, code, _JQ_REACHES)
    # After `--args`, operands are text.
    end = next((each.position for each in options.given if each.name in ("args", "jsonargs")), None)
    paths = call.operands[1:end]
    if options.has("null-input") and isinstance(code, str) and "input" not in code:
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
        _check_expression(call, paths[0], _YQ_REACHES)
        paths = paths[1:]
    elif paths and re.search(r"[\s(|$]", values.show(paths[0])):
        call.incomplete(f"yq may take {values.show(paths[0])} for its expression")
    for code in options.values("expression"):
        _check_expression(call, code, _YQ_REACHES)
    call.inputs(paths)
    if options.has("inplace"):
        for index, path in enumerate(paths):  # one rewrites them all, and the other only the first
            call.write(path, None, create=False, optional=index > 0)
    if options.has("split-exp") and not options.has("inplace"):
        return call.opaque("yq -s names its files by an expression")
    return None


def _check_expression(call: Call, code: values.Value, reaches: str) -> None:
    """The words count even in a string, which may hold code."""
    if not values.is_numbered(code):
        call.incomplete(f"the expression of {call.name} is not fully known")
    elif found := re.search(rf"(?<![\w.])(?:{reaches})\b|(?<=\.\.)(?:{reaches})\b", values.show(code)):
        call.incomplete(f"with {found[0]}, {call.name} reads more than its files")


def _names_file(call: Call, word: values.Value) -> bool:
    return isinstance(word, str) and len(word) < 256 and call.stat(word).kind is Kind.FILE


_VARIABLES = "--arg=NAME=TEXT, --argjson=NAME=TEXT, --slurpfile=NAME=READ, --rawfile=NAME=READ, --argfile=NAME=READ"


def _read_files(call: Call) -> Outcome:
    """To a pager `+…` is a command, and to the binutils `@…` is a file of options."""
    if any(values.prefix(word).startswith(("+", "@")) for word in call.words):
        call.incomplete(f"{call.name} may take more words or commands from an operand")
    return follow_roles(call)


def _file(call: Call) -> Outcome:
    if call.options.has("files-from"):
        call.incomplete("file takes more names from a file")
    call.look_at(call.operands)
    return _read_files(call)


def _tree(call: Call) -> Outcome:
    call.look_at(call.operands or ["."], "always" if call.options.has("l") else "starts")
    return _read_files(call)


def _reader(
    name: str, options: str = "", operands: str = "READ...", summary: str = "Reads its files.", omits: str = ""
) -> Program:
    return Program(name, options, operands, run=_read_files, lenient=True, omits=omits, summary=summary)


def _flags(letters: str) -> str:
    return "".join(f"-{letter}, " for letter in letters)


PROGRAMS = (
    Program(
        "jq gojq jaq",
        f"{_VARIABLES}, -n --null-input, -f --from-file, -L=DIRECTORY, --indent=N, --args, --jsonargs, -i --in-place,"
        "-r --raw-output, -c --compact-output, -s --slurp, -e --exit-status, -R --raw-input, -S --sort-keys,"
        "-j --join-output, -a --ascii-output, -C --color-output, -M --monochrome-output, --tab, --stream, --seq,"
        "--unbuffered, --raw-output0",
        "FILTER READ...",
        run=_jq,
        omits="L",
        lenient=True,
        summary="Reads its files, and those of `-f`, `--rawfile` and `--slurpfile`.",
    ),
    Program(
        "yq",
        f"{_VARIABLES}, -i --inplace --in-place, -o --output-format=FORMAT, -p --input-format=FORMAT, -I --indent=N,"
        "--expression=TEXT, --from-file=READ, -s --split-exp=TEXT, -w --width=N, -f --front-matter=HOW,"
        "-r, -P --prettyPrint, -y, -Y, -j, -c, -e, -M, -C, -N --no-doc",
        "EXPRESSION READ...",
        run=_yq,
        omits="from-file front-matter",
        lenient=True,
        summary="Reads its files, and rewrites them with `-i`.",
    ),
    _reader(
        "less more most",
        _flags("FNRSXinrs")
        + "-o -O --log-file --LOG-FILE=WRITE, -p --pattern=TEXT, -P --prompt=TEXT, -x --tabs=N, -b=N, -h=N, -j=N, -y=N",
        summary="Reads its files, and writes `-o`.",
        omits="pattern",  # to `more`, -p takes no value
    ),
    _reader(
        "bat batcat",
        "-p --plain, -n --number, -A --show-all, -P --no-paging,"
        "-l --language=NAME, -r --line-range=RANGE, -H --highlight-line=RANGE, --style=STYLE, --theme=NAME,"
        "--color=WHEN, --paging=WHEN, --tabs=N, --file-name=NAME",
        omits="*",
    ),
    _reader(
        "od",
        _flags("abcdfilosvx")
        + "-A --address-radix=RADIX, -j --skip-bytes=N, -N --read-bytes=N, -t --format=TYPE, -w --width[=N]",
    ),
    _reader("hexdump hd", _flags("bcCdovx") + "-e --format=FORMAT, -f --format-file=READ, -n --length=N, -s --skip=N"),
    _reader("strings", "-a --all, -NUM, -n --bytes=N, -t --radix=RADIX, -e --encoding=NAME, -T --target=NAME"),
    Program(
        "file",
        "-b --brief, -i -I --mime, --mime-type, --mime-encoding, -L --dereference, -h, -k,"
        "-f --files-from=READ, -m --magic-file=READ, -F --separator=TEXT, -e --exclude=TEST, -P --parameter=TEXT",
        "NAME...",
        run=_file,
        lenient=True,
        summary="Shows only what type its files have, which is not counted as a read.",
    ),
    _reader("comm", _flags("123iz") + "--nocheck-order, --total, --output-delimiter=TEXT"),
    _reader("join", "-i, --header, -a=N, -e=TEXT, -j=N, -o=FORMAT, -t=CHARACTER, -v=N, -1=N, -2=N"),
    _reader(
        "column",
        "-t --table, -x, -n, -s --separator=TEXT, -o --output-separator=TEXT,"
        "-c --output-width=N, -N --table-columns=NAMES",
    ),
    _reader("fold fmt", _flags("bcsu") + "-NUM, -w --width=N, -p --prefix=TEXT, -g --goal=N"),
    _reader("expand unexpand", "-t --tabs=LIST"),
    _reader("pr", "-h --header=TEXT, -l --length=N, -o --indent=N, -w -W --width=N, -s[=TEXT], -n[=TEXT], -S[=TEXT]"),
    _reader("look", "-t --terminate=CHARACTER", "TEXT READ", omits="*"),
    _reader("md5", "-q, -r, -s=TEXT"),
    _reader("cksum sum basenc tsort", "-a --algorithm=NAME"),
    _reader("diff3", "-a --text, -m --merge, -L --label=TEXT"),
    _reader("colordiff", "-L --label=TEXT", omits="*"),
    _reader("bc", "-l --mathlib, -q --quiet"),
    _reader("dc", "-e --expression=TEXT, -f --file=READ", omits="*"),
    _reader(
        "sdiff diffstat",
        "-o --output=WRITE, -w --width=N, -p=N",
        summary="Reads its files, and writes `-o`.",
        omits="*",
    ),
    _reader(
        "pv",
        "-o --output=WRITE, -P --pidfile=WRITE, -s --size=N, -L --rate-limit=N, -N --name=NAME, -i --interval=N",
        summary="Reads its files, and writes `-o`.",
    ),
    _reader("readelf", "-x --hex-dump=SECTION, -p --string-dump=SECTION"),
    _reader(
        "objdump nm size", "-j --section=NAME, -M --disassembler-options=TEXT, -b --target=NAME, -m=MACHINE", omits="*"
    ),
    Program(
        "tree",
        _flags("aCdDfFghilnpqstuJ")
        + "--dirsfirst, --gitignore, --noreport, --prune, --du, --charset=NAME, --filelimit=N,"
        "-o=WRITE, -L=N, -I=PATTERN, -P=PATTERN, -H=BASE, -T=TITLE",
        "DIRECTORY...",
        run=_tree,
        lenient=True,
        summary="Reads no file's content. Writes `-o`.",
    ),
)
