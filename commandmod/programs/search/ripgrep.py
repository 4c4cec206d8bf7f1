"""rg and ag, which search directories unasked and skip what is hidden or ignored."""

from __future__ import annotations

import re
from collections.abc import Iterator

from commandmod.languages import markers
from commandmod.model import values
from commandmod.model.content import Lazy
from commandmod.model.values import Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.search.searching import Style, Wanted, finish, patterns_and_paths, source, style_of, wanted_by
from commandmod.programs.search.unordered import lines_of
from commandmod.programs.search.walking import SkipFilter, SkipRules, Walk, as_prefix
from commandmod.world.protocols import NO_IDEA, Kind

# The extensions of the commonest types. Older versions know fewer, so a search by type is never exact.
_TYPES = {
    "c": "c h H c.in h.in H.in cats",
    "cpp": "C h H cc hh cpp hpp cxx hxx inl in",
    "css": "css scss",
    "go": "go",
    "html": "htm html ejs",
    "java": "java jsp jspx properties",
    "js": "js jsx vue cjs mjs",
    "json": "json lock sarif",
    "md markdown": "markdown md mdown mdwn mkd mkdn mdx",
    "py python": "py pyi",
    "rust": "rs",
    "sql": "sql psql",
    "toml": "toml lock",
    "ts typescript": "ts tsx cts mts",
    "txt": "txt",
    "yaml": "yaml yml",
}
# Options that leave the files that are searched, or the lines that match, other than we work out.
_FEWER_FILES = ("type", "type-not", "iglob", "ignore-file", "max-filesize", "one-file-system", "glob-case-insensitive")
_OTHER_MATCHES = ("multiline", "encoding", "search-zip", "crlf", "null-data", "pre", "engine", "no-unicode")


def _rg(call: Call) -> Outcome:
    options = call.options
    if options.has("version", "help", "type-list"):
        return None
    follow = options.has("follow")
    skips = _skip_rules(options)
    if options.has("files"):
        return _list_files(call, skips, follow)
    wanted, paths = patterns_and_paths(call)
    if wanted is None:
        return False
    default = "-" if call.has_stdin and "-" not in options.values("file") else ""
    sources = [
        source(call, path, lambda start: SkipFilter(call, start, skips), follow=follow) for path in paths or [default]
    ]
    outcome = finish(call, sources, lambda: _request(call, wanted, paths), follow=follow, ordered=False)
    return call.opaque("it runs a program on each file") if options.has("pre", "hostname-bin") else outcome


def _skip_rules(options: Arguments) -> SkipRules:
    unrestricted = sum(each.name == "unrestricted" for each in options.given)
    ignores = not unrestricted and options.last("no-ignore", "ignore") != "no-ignore"
    names = _type_names(options)
    globs = options.values("glob")
    if options.has("iglob", "glob-case-insensitive"):
        globs = [_any_case(glob) for glob in options.values("glob", "iglob") if not values.prefix(glob).startswith("!")]
    partly = options.has("no-ignore-exclude", "no-ignore-global")
    return SkipRules(
        hidden=unrestricted > 1 or options.last("hidden", "no-hidden") == "hidden",
        files=(".rgignore", ".ignore") if ignores and not options.has("no-ignore-dot") else (),
        git=ignores and not partly and not options.has("no-ignore-vcs"),
        outside_git=options.has("no-require-git"),
        parents=not options.has("no-ignore-parent"),
        globs=globs,
        names=names,
        max_depth=natural(options.value("max-depth")),
        exact=not (partly or options.has(*_FEWER_FILES) or isinstance(options.value("max-depth"), values.Partial)),
    )


def _type_names(options: Arguments) -> list[str] | None:
    if not options.has("type"):
        return None
    extensions = {name: listed for names, listed in _TYPES.items() for name in names.split()}
    wanted = [extensions.get(values.show(name)) for name in options.values("type")]
    if None in wanted or options.has("type-add"):
        return ["*"]
    return [f"*.{extension}" for listed in wanted for extension in (listed or "").split()]


def _any_case(glob: Value) -> str:
    text = markers.filled(glob, "*")
    return (
        "*"
        if "[" in text or "\\" in text
        else re.sub("[A-Za-z]", lambda found: f"[{found[0]}{found[0].swapcase()}]", text)
    )


def _request(call: Call, wanted: list[Value], paths: list[Value]) -> tuple[Wanted | None, Style | None]:
    options, style = call.options, style_of(call)
    if style is None or _is_unusual(call, style, paths):
        return None, None
    style = style._replace(counts_none=False)
    case = options.last("ignore-case", "case-sensitive", "smart-case")
    text = "".join(map(values.show, wanted))
    if options.has(*_OTHER_MATCHES) or (case == "smart-case" and ("\\" in text or "[" in text or not text.isascii())):
        return None, style
    ignore_case = case == "ignore-case" or (case == "smart-case" and text == text.lower())
    return wanted_by(call, wanted, "perl" if options.has("pcre2") else "rust", ignore_case=ignore_case), style


def _is_unusual(call: Call, style: Style, paths: list[Value]) -> bool:
    """Whether it prints in a way that we don't work out."""
    options, lists_names = call.options, style.mode in ("with", "without")
    if options.has("format", "replace", "max-columns", "separator") or options.value("color") == "always":
        return True
    names_stdin = (style.named or len(paths) > 1 or lists_names) and "-" in (paths or ["-" * call.has_stdin])
    odd_count = options.has("count") and (lists_names or (style.mode == "count" and options.has("only-matching")))
    return names_stdin or odd_count or style.context == (0, 0)


def _list_files(call: Call, skips: SkipRules, follow: bool) -> Outcome:
    call.look_at(call.operands or ["."], "always" if follow else "starts")
    if not call.output_used:
        return None
    view, tick, end = call.snapshot(), call.world.tick, "\0" if call.options.has("null") else "\n"
    starts = [(path, call.locate(path or "."), SkipFilter(call, path, skips)) for path in call.operands or [""]]

    def names() -> Iterator[Value]:
        for start, located, takes in starts:
            info = NO_IDEA if located is None else view.stat(located)
            if info.kind is not Kind.DIRECTORY and info.exists is not False and start:
                yield start if info.sure else values.repeated(start)
            if info.is_a(Kind.DIRECTORY) is False:
                continue
            walk, above = Walk(view, located, takes, tick, follow=follow), as_prefix(start)
            yield from map(values.repeated, walk.shapes(above, takes.names()))
            for path, kind, sure in walk.found:
                if kind is Kind.FILE:
                    name = values.concat(above, path)
                    yield name if sure and takes.exact else values.repeated(name)

    call.out(Lazy(lambda: lines_of([*names()], end)))
    return None


def _ag(call: Call) -> Outcome:
    options = call.options
    if options.has("g"):
        call.look_at(call.operands or ["."], "always" if options.has("follow") else "starts")
        return None
    everything = options.has("unrestricted")
    ignores = not (everything or options.has("all-types", "all-text"))
    # It heeds only some patterns of the ignore files above its starting point, so we take it to heed none.
    git = ignores and not options.has("skip-vcs-ignores")
    skips = SkipRules(everything or options.has("hidden"), (".ignore",) * ignores, git, True, False, exact=False)
    paths = call.operands[1:] or ["-" if call.has_stdin else ""]
    follow = options.has("follow")
    sources = [
        source(call, path, lambda start: SkipFilter(call, start, skips), follow=follow)
        for path in paths
        if call.operands
    ]
    listing = options.has("files-with-matches", "files-without-matches") and not options.has("pager")
    style = Style("with", name_end="\0" * options.has("null")) if listing else None
    finish(call, sources, lambda: (None, style), follow=follow, ordered=False)
    return call.opaque("it runs a pager") if options.has("pager") else None


PROGRAMS = (
    Program(
        "rg",
        "-e --regexp=PATTERN, -f --file=READ, -F --fixed-strings, -i --ignore-case, -s --case-sensitive,"
        "-S --smart-case, -w --word-regexp, -x --line-regexp, -v --invert-match, -m --max-count=N, -P --pcre2,"
        "-U --multiline, --multiline-dotall, -E --encoding=NAME, -z --search-zip, --crlf, --null-data, --engine=NAME,"
        "--no-unicode, -a --text, --binary, --pre=PROGRAM, --pre-glob=GLOB, --hostname-bin=PROGRAM, -j --threads=N,"
        "-g --glob=GLOB, --iglob=GLOB, --glob-case-insensitive, -. --hidden, --no-hidden, -u --unrestricted,"
        "--no-ignore, --ignore, --no-ignore-vcs, --no-ignore-dot, --no-ignore-parent, --no-ignore-exclude,"
        "--no-ignore-global, --no-ignore-files, --no-require-git, --ignore-file=FILE, -L --follow, --one-file-system,"
        "-d --max-depth --maxdepth=N, --max-filesize=SIZE, -t --type=TYPE, -T --type-not=TYPE, --type-add=TYPE,"
        "--type-clear=TYPE, --type-list, --files, -l --files-with-matches, --files-without-match, -c --count,"
        "-o --only-matching, -q --quiet, -n --line-number, -N --no-line-number, -H --with-filename, -I --no-filename,"
        "-0 --null, -A --after-context=N, -B --before-context=N, -C --context=N, -r --replace=TEXT,"
        "-M --max-columns=N, --color=WHEN, --colors=COLORS, --sort=KEY, --sortr=KEY, --sort-files, --no-heading,"
        "--no-messages, --no-config, --line-buffered, --regex-size-limit=SIZE, --dfa-size-limit=SIZE,"
        "--format --json --vimgrep --heading -p --pretty --column -b --byte-offset --stats --trim --passthru "
        "--count-matches --include-zero --max-columns-preview,"
        "--separator --context-separator --path-separator --field-match-separator --field-context-separator=TEXT,"
        "-h --help, -V --version",
        "PATTERN READ_TREE...",
        run=_rg,
        omits="search-zip ignore-file pre hostname-bin",
        lenient=True,
        summary="Reads the files that its globs, types and ignore files leave. Exact status, names and counts. "
        "Opaque with `--pre`.",
    ),
    Program(
        "ag",
        "-u --unrestricted, --hidden, -a --all-types, -t --all-text, -U --skip-vcs-ignores, -f --follow, -g=PATTERN,"
        "-G --file-search-regex=PATTERN, --ignore --ignore-dir=PATTERN, -p --path-to-ignore=FILE, --depth=N,"
        "-l --files-with-matches, -L --files-without-matches, -0 --null --print0, -m --max-count=N, -A --after=N,"
        "-B --before=N, -C --context[=N], -W --width=N, --workers=N, --pager=PROGRAM, -i --ignore-case,"
        "-s --case-sensitive, -S --smart-case, -Q -F --literal, -w --word-regexp, -v --invert-match",
        "PATTERN READ_TREE...",
        run=_ag,
        omits="path-to-ignore after before pager",
        lenient=True,
        summary="Reads the files that are neither hidden nor ignored.",
    ),
)
