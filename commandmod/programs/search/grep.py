"""grep."""

from __future__ import annotations

from commandmod.globs import patterns
from commandmod.languages import markers
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.search.searching import (
    Style,
    Syntax,
    Wanted,
    finish,
    patterns_and_paths,
    source,
    style_of,
    wanted_by,
)
from commandmod.world.protocols import Kind

_SYNTAXES: dict[str, Syntax] = {"extended-regexp": "extended", "egrep": "extended", "perl-regexp": "perl"}
# With these we don't work out what is printed.
_UNUSUAL = ("null-data", "byte-offset", "label", "initial-tab", "group-separator", "no-group-separator", "version")
_PASSED_ON = ("extended-regexp", "fixed-strings", "ignore-case", "invert-match", "line-number", "count", "regexp")


class _Filter:
    """`--include`, `--exclude` and `--exclude-dir`."""

    def __init__(self, options: Arguments) -> None:
        self.given = [each for each in options.given if each.name in ("include", "exclude", "exclude-dir")]
        self.exact = not options.has("exclude-from") and all(isinstance(each.value, str) for each in self.given)

    def __call__(self, path: str, is_directory: bool, /) -> bool:
        return not self.given or self.takes([path.rpartition("/")[2]], is_directory)

    def names(self) -> list[Value]:
        files = [each for each in self.given if each.name != "exclude-dir"]
        included = [each.value or "" for each in files if each.name == "include"]
        return included if files and files[0].name == "include" else []

    def takes(self, names: list[str], is_directory: bool) -> bool:
        """The last option that matches decides. If none does, a file is left out only if the first one includes."""
        relevant = [each for each in self.given if (each.name == "exclude-dir") == is_directory]
        for option in reversed(relevant):
            if option.value is not None and (isinstance(option.value, str) or option.name == "include"):
                glob = markers.filled(option.value, "*")
                if any(map(patterns.matcher((glob.rstrip("/") or glob) if is_directory else glob), names)):
                    return option.name == "include"
        return not relevant or relevant[0].name != "include"

    def takes_operand(self, call: Call, path: Value) -> bool:
        if not self.given or not isinstance(path, str) or path in ("", "-"):
            return True
        kind = call.stat(path).kind
        tails = [path, *(path[index + 1 :] for index, each in enumerate(path[:-1]) if each == "/")]
        return kind not in (Kind.FILE, Kind.DIRECTORY) or self.takes(tails, kind is Kind.DIRECTORY)


def _grep(call: Call) -> Outcome:
    options = call.options
    wanted, paths = patterns_and_paths(call)
    if wanted is None:
        return None
    if call.name.startswith("z") and not options.only(*_PASSED_ON):
        call.incomplete(f"{call.name} is a script, which reads its options otherwise than grep")
    for path in options.values("exclude-from"):
        call.read(path)
    follow = options.has("dereference-recursive")
    recursive = follow or options.has("recursive") or call.name == "rgrep" or _may_recurse(options)
    chosen = _Filter(options)
    taken = [path for path in paths if path != "" and chosen.takes_operand(call, path)]
    implied = "" if recursive else "-"
    sources = [
        source(call, path, (lambda _: chosen) if recursive else None, follow=follow)
        for path in (taken if paths else [implied])
    ]
    outcome = finish(call, sources, lambda: _request(call, wanted, len(paths)), follow=follow)
    return None if "" in paths else outcome


def _may_recurse(options: Arguments) -> bool:
    """grep takes any unique start of `--directories=recurse`."""
    action = options.value("directories")
    return action is not None and (not isinstance(action, str) or action.startswith("rec"))


def _request(call: Call, wanted: list[Value], operands: int) -> tuple[Wanted | None, Style | None]:
    options = call.options
    colored = options.value("color") not in (None, "never", "auto")
    if options.has(*_UNUSUAL) or colored or options.value("directories") == "skip" or call.name.startswith("z"):
        return None, None
    style = style_of(call)
    if style and style.named is None and operands > 1:
        style = style._replace(named=True)
    matchers = {each.name for each in options.given} & {"basic-regexp", "fixed-strings", *_SYNTAXES}
    if len(matchers | ({call.name} & {"egrep", "fgrep"})) > 1:
        return None, style
    ignore_case = options.last("ignore-case", "no-ignore-case") == "ignore-case"
    syntax = _SYNTAXES.get(next(iter(matchers), call.name), "basic")
    found = wanted_by(call, wanted, syntax, ignore_case=ignore_case)
    return found and found._replace(fixed=found.fixed or call.name == "fgrep"), style


PROGRAMS = (
    Program(
        "grep egrep fgrep rgrep ggrep zgrep zegrep zfgrep",
        "-E --extended-regexp, -F --fixed-strings, -G --basic-regexp, -P --perl-regexp, -e --regexp=PATTERN,"
        "-f --file=READ, -i -y --ignore-case, --no-ignore-case, -w --word-regexp, -x --line-regexp, -z --null-data,"
        "-s --no-messages, -v --invert-match, -m --max-count=N, -b --byte-offset, -n --line-number, --line-buffered,"
        "-H --with-filename, -h --no-filename, --label=NAME, -o --only-matching, -q --quiet --silent,"
        "--binary-files=TYPE, -a --text, -I, -d --directories=ACTION, -D --devices=ACTION, -r --recursive,"
        "-R --dereference-recursive, --include=GLOB, --exclude=GLOB, --exclude-from=READ, --exclude-dir=GLOB,"
        "-L --files-without-match, -l --files-with-matches, -c --count, -T --initial-tab, -Z --null,"
        "-B --before-context=N, -A --after-context=N, -C --context=N, -NUM, --group-separator=TEXT,"
        "--no-group-separator, --color --colour[=WHEN], -U --binary, -V --version",
        "PATTERN READ...",
        run=_grep,
        lenient=True,
        summary="Reads its files; with `-r`, those that `--include` and `--exclude` leave. Exact status and output, "
        "and with `-r` exact names and counts.",
    ),
)
