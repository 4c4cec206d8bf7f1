"""diff and cmp."""

from __future__ import annotations

from commandmod.globs import patterns
from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.world.protocols import Kind

# With no other option than these, files are the same just when their bytes are.
_STRICT = ("brief", "u", "U", "unified", "c", "C", "context", "text", "recursive", "color", "label", "silent")


def _diff(call: Call) -> Outcome:
    paths = [*call.operands, *call.options.values("from-file", "to-file")]
    for path in call.options.values("exclude-from"):
        call.read(path)
    folders = [path for path in paths if call.stat(path).kind is Kind.DIRECTORY]
    if not folders:
        return _compare(call, paths)
    if call.options.has("new-file"):  # it takes a missing folder for an empty one
        folders = [path for path in paths if call.stat(path).kind is not Kind.FILE]
    files = [path for path in paths if path not in folders]
    for path in files:
        call.input(path)
    for folder in folders:
        for path in files:
            call.read(values.concat(folder, "/", values.basename(path)))
        if len(folders) > 1:
            _read_folder(call, folder)
    return None


def _read_folder(call: Call, folder: Value) -> None:
    excluded = [patterns.matcher(each) for each in call.options.values("exclude") if isinstance(each, str)]
    deep = call.options.has("recursive")

    def takes(path: str, is_directory: bool) -> bool:
        name = path.rpartition("/")[2]
        return (deep or not is_directory) and not any(matches(name) for matches in excluded)

    call.read_tree(folder, search=True, takes=takes, follows=True)


def _cmp(call: Call) -> Outcome:
    outcome = _compare(call, [*call.operands, "-"][:2])
    return outcome if len(call.operands) <= 2 else None


def _compare(call: Call, paths: list[Value]) -> Outcome:
    outcome, sources = call.inputs(paths)
    if len(sources) != 2 or not call.options.only(*_STRICT) or paths == ["-", "-"]:
        return None
    if call.options.has("silent") or outcome is False:
        call.out("")
    elif call.output_used:
        call.out(Lazy(lambda: content.EMPTY if _same(*sources) else None, *sources))
    return outcome and (_same(*sources) if call.tested else None)


def _same(first: Content, second: Content) -> Outcome:
    mine, theirs = first.read(), second.read()
    return None if mine is None or theirs is None else mine == theirs


PROGRAMS = (
    Program(
        "diff",
        "-q --brief, -s --report-identical-files, -c, -C=N, --context[=N], -u, -U=N, --unified[=N], -y --side-by-side,"
        "-W --width=N, -F --show-function-line=PATTERN, -L --label=TEXT, --tabsize=N, -r --recursive, -N --new-file,"
        "-x --exclude=PATTERN, -X --exclude-from=READ, -S --starting-file=NAME, --from-file=READ, --to-file=READ,"
        "-i --ignore-case, -b --ignore-space-change, -w --ignore-all-space, -B --ignore-blank-lines, -a --text,"
        "-I --ignore-matching-lines=PATTERN, -D --ifdef=NAME, --line-format=FORMAT, --old-line-format=FORMAT,"
        "--new-line-format=FORMAT, --unchanged-line-format=FORMAT, --horizon-lines=N, --color[=WHEN],"
        "-p --show-c-function, -t --expand-tabs, -T --initial-tab, -d --minimal, -e --ed, -n --rcs, --normal,"
        "-E --ignore-tab-expansion, -Z --ignore-trailing-space, --strip-trailing-cr, --suppress-common-lines,"
        "--left-column, --no-dereference",
        "READ...",
        run=_diff,
        lenient=True,
        summary="Reads its files, and searches directories. Whether two files differ is known.",
    ),
    Program(
        "cmp",
        "-b --print-bytes, -i --ignore-initial=N, -l --verbose, -n --bytes=N, -s --silent --quiet",
        "READ READ",
        run=_cmp,
        lenient=True,
        summary="Reads its files. Whether they differ is known.",
    ),
)
