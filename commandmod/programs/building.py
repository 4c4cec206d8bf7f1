"""Which runs do no more than run the project's own tests, builds, linters or formatters.

Such a run stays opaque. `Invocation.builds` only tells those who choose to trust the project's code.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from commandmod.model import values
from commandmod.model.paths import TEMPORARY, within
from commandmod.model.values import Value
from commandmod.programs import catalog
from commandmod.programs.call import Call
from commandmod.programs.scanner import Arguments, scan
from commandmod.shell.variables import Variable

_BEYOND = frozenset({"CODE", "PROGRAM"})  # an option with such a value runs more than the project's code
_REPORTED = frozenset({"WRITE", "OUTPUT", "APPEND", "REMOVE_TREE", "PATTERN", "N", "COMMIT"})  # no code to run
# Variables that carry options or name programs, and all those of the tools themselves.
_STEERING = re.compile(
    r"PATH|ENV|PS4|BASH.*|.*(?:OPTS?|OPTIONS|FLAGS|WRAPPER|PRELOAD|PLUGINS|RUNNER|LINKER|STARTUP|HOME|TOOLCHAIN|SHELL)"
    r"|CC|CXX|CPP|FC|AR|AS|LD|PKG_CONFIG|MAKEFILES|KUBECONFIG|GO[A-Z0-9]+|(?:GCC|RUST|PYTHON|PERL|RUBY|JAVA|MSBUILD).*"
    r"|(?:(?:DY)?LD|CGO|CARGO|NODE|COREPACK|YARN|BUN|UV|PIP|TOX|BUNDLE|GEM|DOTNET|CMAKE|JUST|MISE|DOCKER)_.*"
    r"|(?i:npm_config_.*|(?:https?|all)_proxy)"
)
_TUNING = re.compile(
    r"GO(?:OS|ARCH|ARM|AMD64|(?:MOD)?CACHE|TMPDIR|COVERDIR|MAXPROCS|MEMLIMIT|GC|DEBUG|TRACEBACK|EXPERIMENT)|CGO_ENABLED"
    r"|RUST_(?:LOG|BACKTRACE|TEST_THREADS)|CARGO_(?:TARGET_DIR|INCREMENTAL|TERM_.*)|NODE_(?:ENV|NO_WARNINGS)|MAKEFLAGS"
    r"|PYTHON(?:PATH|UNBUFFERED|DONTWRITEBYTECODE|UTF8|HASHSEED)|UV_CACHE_DIR|DOTNET_(?:NOLOGO|CLI_TELEMETRY_OPTOUT)"
    r"|MISE_(?:(?:CONFIG|PROJECT)_ROOT|ORIGINAL_CWD|TASK_(?:NAME|DIR|FILE))"
)
_RECORDS = frozenset({"PWD", "OLDPWD", "INIT_CWD", "MISE_ORIGINAL_CWD"})  # where the shell is, or was
_LOOPBACK = r"(?:localhost|127\.0\.0\.1|\[?::1\]?)?(?::\d+)?"
# The address of another machine, such as a database for the tests to empty; settings as JSON; code in place of a
# module's name; Go's other linker.
_FOREIGN = re.compile(rf"://(?!(?:[^/@]*@)?{_LOOPBACK}(?:/|$))|^\s*\{{|^(?:data|file|npm|jsr):|-extld|-extar")
_LIVE = re.compile(r"(?i)(?<![a-z])(?:prod|production|live|staging)(?![a-z])")
# After `--`, options go on to a compiler or a test program that we have no declaration of.
_PASSED_ON = re.compile(
    r"-[ADFWq]|-[ADFW][\w:-]+|--(?:no-?capture|exact|(?:include-)?ignored|show-output|check|list|skip|quiet|allow|deny"
    r"|warn|test-threads|color)(?:=\w+)?"
)
_OF_SYSTEM = re.compile(r"[^/]*|/(?:usr/(?:local/)?)?bin/[^/]+")
_OF_PROJECT = re.compile(r"(?:.*/)?(?:node_modules/\.bin|\.?venv/bin)/[^/]*|\./\w+w")


def note_build(call: Call, own: Arguments | None = None) -> None:
    """Mark the run, unless its options, paths or variables take it beyond the project's code.

    A program that runs commands gives its `own` options: its operands are then left to those commands.
    """
    if call.world.blind or not _is_inside(call, ".") or not _is_installed(call):
        return
    options = [*_outer_options(call), own or call.options]
    variables = call.state.scope.variables.items()
    call.own_run.builds = (
        not any(map(_goes_beyond, options))
        and all(_stays_inside(call, path) for each in options for path in _possible_paths(each))
        and all(_is_plain_operand(call, word) for word in (() if own or call.program.inert else call.operands))
        and all(_is_plain_variable(call, name, each) for name, each in variables if each.held is not None)
    )


def is_own_folder(call: Call, path: Value) -> bool:
    """Whether a build may fill it with files that we can't name."""
    return _stays_inside(call, path, (call.world.start, *TEMPORARY))


def _is_installed(call: Call) -> bool:
    word = next(iter(call.invocation.argv), "/")
    if _OF_SYSTEM.fullmatch(word):
        return True
    # A virtual environment's python is a link to the system's, so it is the folder that counts.
    return bool(_OF_PROJECT.fullmatch(word)) and _is_inside(call, posixpath.dirname(word))


def _goes_beyond(options: Arguments) -> bool:
    return bool(options.undeclared) or options.abbreviated or any(option.role in _BEYOND for option in options.given)


def _possible_paths(options: Arguments) -> list[Value]:
    return [option.value for option in options.given if option.value is not None and option.role not in _REPORTED]


def _is_plain_operand(call: Call, word: Value) -> bool:
    """`@file` stands for the options in that file."""
    text = values.show(word)
    return _stays_inside(call, word) and (not text.startswith(("-", "@")) or bool(_PASSED_ON.fullmatch(text)))


def _is_plain_variable(call: Call, name: str, variable: Variable) -> bool:
    """For the names that we know, one that the line only sets counts too, since the user may have exported it."""
    held = variable.held
    if name in _RECORDS or (_STEERING.fullmatch(name) and not _TUNING.fullmatch(name)):
        return name in _RECORDS
    if name.endswith(("URL", "URI", "DSN", "ENDPOINT")):
        return isinstance(held, str) and not _FOREIGN.search(held)
    if name.endswith(("HOST", "HOSTNAME", "SERVER")):
        return isinstance(held, str) and bool(re.fullmatch(_LOOPBACK, held))
    if "x" not in variable.attributes:
        return not name.endswith("PATH") or _stays_inside(call, held)
    if name.endswith(("PATH", "FILE", "CONFIG", "BIN")):
        return _stays_inside(call, held)
    if not isinstance(held, str):
        return not name.endswith(("DIR", "ROOT", "ENV"))
    return name == "NODE_ENV" or (is_own_folder(call, held) and not _LIVE.search(posixpath.basename(held)))


def _stays_inside(call: Call, word: object, folders: Sequence[str] = ()) -> bool:
    """Any part of it may be a path, also one that an option's letter comes before."""
    if not isinstance(word, str) or _FOREIGN.search(word) or (".env" in word and _LIVE.search(word)):
        return False
    parts = (re.sub(r"^-\w", "", part) for part in re.split("""[:=,@ "']""", word))
    return all(_is_inside(call, part, folders) for part in parts)


def _outer_options(call: Call) -> Iterator[Arguments]:
    """Those before each subcommand that has led to `call.program`."""
    program, words = catalog.find(call.name), list(call.invocation.words[1:])
    words = words[1:] if words and values.prefix(words[0]).startswith("+") else words  # a toolchain, to cargo
    while program and program is not call.program:
        yield (arguments := scan(program, words))
        program = program.subcommand(arguments.operands[0]) if arguments.operands else None
        words = arguments.operands[1:]


def _is_inside(call: Call, path: str, folders: Sequence[str] = ()) -> bool:
    """Inside the project, or else one of `folders`, wherever its links lead. Git's own folder is no part of it."""
    if path[:1] == "~" or (located := call.locate(path or ".")) is None:
        return False
    physical = call.world.stat(located).physical or posixpath.normpath(located)
    return any(within(physical, each) for each in folders or [call.world.start]) and "/.git/" not in physical + "/"
