"""Formatters and linters. One that writes may rewrite the files it is given, and its kind in a directory."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.scanner import Arguments
from commandmod.shell.access import MODIFY
from commandmod.world.protocols import Kind

Writes = Callable[[Arguments], bool]

_SCRIPTS = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue"
_STYLES = ".css .scss .less"
_PYTHON = ".py .pyi .ipynb"


def _format(endings: str, writes: Writes, default: str | None, call: Call) -> Outcome:
    follow_option_roles(call)
    if any(values.prefix(word).startswith("@") or "file:" in values.show(word) for word in call.words):
        call.incomplete(f"{call.name} may take its options from a file")
    paths = [path for path in call.operands or ([default] if default else []) if path != "-"]
    for path in paths:
        if call.stat(path).kind is Kind.FILE:
            call.read(path)
        elif not call.program.opaque:
            call.read_tree(path, search=True, takes=lambda name, folder: folder or name.endswith((*endings.split(),)))
        if writes(call.options):
            _rewrite(call, path, endings.split())
    return None


def _rewrite(call: Call, path: Value, endings: list[str]) -> None:
    kind = call.stat(path).kind
    if kind is Kind.DIRECTORY or (kind is Kind.UNKNOWN and "." not in values.suffix(values.basename(path))[1:]):
        shapes = [values.concat(path, "/" * isinstance(path, str), Hole.ANY, ending) for ending in endings]
    elif isinstance(path, str) and kind is not Kind.FILE and any(character in path for character in "*?{"):
        shapes = [_shape(pattern) for pattern in patterns.alternatives(path) if not pattern.startswith("!")]
        shapes = [each for shape in shapes for each in _with_endings(shape, endings)]
    else:
        call.write(path, None, optional=True, create=False)
        return
    for shape in shapes:
        call.unknown_target(shape, MODIFY, reason=f"{call.name} may rewrite {values.show(shape)}")


def _shape(pattern: str) -> Value:
    shape = patterns.path_shape(pattern)
    return shape if values.prefix(shape) else values.concat("./", shape)


def _with_endings(shape: Value, endings: list[str]) -> list[Value]:
    return [shape] if values.suffix(shape) else [values.concat(shape, ending) for ending in endings]


def _with(*names: str) -> Writes:
    return lambda options: options.has(*names)


def _unless(*names: str) -> Writes:
    return lambda options: not options.has(*names)


def _formatter(
    name: str,
    options: str,
    endings: str,
    writes: Writes,
    when: str = "",
    *,
    default: str | None = None,
    plain: bool = False,
) -> Program:
    """A `plain` one keeps no cache and loads no plug-in, so it is not opaque."""
    summary = when and f"May rewrite its files {when}."
    run = partial(_format, endings, writes, default)
    return Program(name, options, "EDIT_TREE...", run=run, opaque=not plain, builds=True, summary=summary)


_RUFF = (
    "--config=SETTING, --select=RULES, --ignore=RULES, --extend-select=RULES, --exclude=PATTERNS, --line-length=N,"
    "--extend-exclude=PATTERNS, --target-version=VERSION, --output-format=FORMAT, --stdin-filename=NAME, --diff,"
    "--cache-dir=DIRECTORY, --check, --fix, --no-fix, --fix-only, --add-noqa, --unsafe-fixes, -o --output-file=WRITE,"
    "-q --quiet, --statistics, --no-cache, --preview, --show-fixes, --exit-zero"
)
_BIOME = (
    "--write, --fix, --apply, --apply-unsafe, --unsafe, --config-path=PATH, --max-diagnostics=N, --reporter=NAME,"
    "--error-on-warnings, --changed, --staged, --diagnostic-level=LEVEL, --colors=WHEN, --verbose"
)


def _ruff_fixes(options: Arguments) -> bool:
    return options.last("fix", "fix-only", "add-noqa", "no-fix") not in (None, "no-fix") and not options.has("diff")


def _rustfmt_writes(options: Arguments) -> bool:
    return not options.has("check") and options.value("emit") in (None, "files")


PROGRAMS = (
    _formatter(
        "prettier",
        "-w --write, -c --check, -l --list-different, --config=FILE, --ignore-path=FILE, --parser=NAME,"
        "--plugin=PROGRAM, --cache, -u --ignore-unknown, --log-level=LEVEL, --print-width=N, --tab-width=N,"
        "--trailing-comma=HOW, --stdin-filepath=NAME",
        f"{_SCRIPTS} {_STYLES} .json .jsonc .md .mdx .yml .yaml .html .graphql",
        _with("write"),
        "with `--write`",
    ),
    _formatter(
        "eslint stylelint",
        "--fix, --fix-dry-run, --fix-type=TYPES, -c --config=FILE, --ext=ENDINGS, -f --format=NAME, --rule=RULE,"
        "--quiet, --cache, --no-color, --report-unused-disable-directives,"
        "--max-warnings=N, --ignore-path=FILE, --ignore-pattern=PATTERN, -o --output-file=WRITE",
        f"{_SCRIPTS} {_STYLES}",
        _with("fix"),
        "with `--fix`",
        default=".",
    ),
    Program(
        "biome",
        subcommands=(
            _formatter(
                "check format lint ci",
                _BIOME,
                f"{_SCRIPTS} .css .json .jsonc",
                _with("write", "fix", "apply", "apply-unsafe"),
                default=".",
            ),
        ),
        opaque=True,
        summary="May rewrite its files with `--write` or `--fix`.",
    ),
    _formatter(
        "black",
        "--check, --diff, -c --code=TEXT, -l --line-length=N, -t --target-version=VERSION, --config=FILE,"
        "--include=PATTERN, --exclude=PATTERN, --extend-exclude=PATTERN, --force-exclude=PATTERN, -W --workers=N",
        _PYTHON,
        _unless("check", "diff", "code"),
        "unless `--check` or `--diff`",
    ),
    Program(
        "ruff",
        "--config=SETTING, -q --quiet, -v --verbose, -s --silent, --isolated",
        subcommands=(
            _formatter("format", _RUFF, _PYTHON, _unless("check", "diff"), default="."),
            _formatter("check", _RUFF, _PYTHON, _ruff_fixes, default="."),
        ),
        opaque=True,
        summary="`format` may rewrite its files unless `--check` or `--diff`, and `check` with `--fix`.",
    ),
    _formatter(
        "isort",
        "-c --check --check-only, --diff --df, -d --stdout, --profile=NAME, -l -w --line-length=N, -s --skip=NAME,"
        "--settings-path --sp=PATH, -p --project=NAME",
        ".py .pyi",
        _unless("check", "diff", "stdout"),
        "unless `--check` or `--diff`",
    ),
    _formatter(
        "autopep8 yapf autoflake",
        "-i --in-place, -r --recursive, -d --diff, --max-line-length=N, --style=STYLE, --exclude=PATTERN",
        ".py",
        _with("in-place"),
        "with `-i`",
    ),
    _formatter(
        "gofmt goimports gofumpt",
        "-w, -l, -d, -e, -s, -v, -r=RULE, -local=PREFIX, -srcdir=DIRECTORY, -format-only, -extra, -lang=VERSION",
        ".go",
        _with("w"),
        "with `-w`",
        plain=True,
    ),
    _formatter(
        "rustfmt",
        "--check, --emit=WHERE, --edition=YEAR, --config=SETTINGS, --config-path=PATH, --color=WHEN",
        ".rs",
        _rustfmt_writes,
        "unless `--check`",
    ),
    _formatter(
        "clang-format",
        "-i, -n --dry-run, --style -style=STYLE, --fallback-style -fallback-style=STYLE, --Werror -Werror, --verbose,"
        "--lines -lines=RANGE, --assume-filename -assume-filename=NAME, --sort-includes",
        ".c .h .cc .cpp .hpp",
        lambda options: options.has("i") and not options.has("dry-run"),
        "with `-i`",
        plain=True,
    ),
    _formatter(
        "shfmt",
        "-w --write, -l --list, -d --diff, -s --simplify, -i --indent=N, -ln --language-dialect=NAME, -p --posix, -bn,"
        "-ci, -sr, -kp, -fn, -mn, -f --find",
        ".sh .bash",
        _with("write"),
        "with `-w`",
        plain=True,
    ),
    _formatter(
        "rubocop",
        "-a --autocorrect --auto-correct, -A --autocorrect-all --auto-correct-all, -x --fix-layout, -c --config=FILE,"
        "--only=COPS, --except=COPS, -f --format=NAME, -o --out=WRITE",
        ".rb .rake .gemspec",
        _with("autocorrect", "autocorrect-all", "fix-layout"),
        "with `-a`, `-A` or `-x`",
        default=".",
    ),
)
