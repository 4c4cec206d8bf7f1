"""What every git command has: the options before its subcommand, and the settings that they give."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.globs.wildmatch import has_wildcard
from commandmod.model import values
from commandmod.model.values import Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments, scan
from commandmod.world.protocols import Kind

GLOBAL_OPTIONS = (
    "-C=DIRECTORY, -c=SETTING, --config-env=SETTING, --git-dir=PATH, --work-tree=PATH, --namespace=NAME,"
    "--exec-path[=PATH], --attr-source=TREE, -p --paginate, -P --no-pager, --bare, --no-replace-objects,"
    "--no-lazy-fetch, --no-optional-locks, --no-advice, --literal-pathspecs, --glob-pathspecs, --noglob-pathspecs,"
    "--icase-pathspecs, -v --version, -h --help, --html-path, --man-path, --info-path, --list-cmds[=GROUP]"
)
_GLOBALS = Program("git", GLOBAL_OPTIONS, order="first")


def global_options(call: Call) -> Arguments:
    return scan(_GLOBALS, call.invocation.words[1:])


def setting_key(key: str) -> str:
    """As git lists it: only what lies between the first dot and the last keeps its case."""
    section, *middle = key.split(".")
    return ".".join([section.lower(), *middle[:-1], *(name.lower() for name in middle[-1:])])


def overrides(call: Call) -> dict[Value, Value]:
    """The settings given with `-c`."""
    settings: dict[Value, Value] = {}
    for option in global_options(call).given:
        if option.name not in ("c", "config-env") or option.value is None:
            continue
        key, equals, _ = values.prefix(option.value).partition("=")
        if equals:
            value = values.drop_prefix(option.value, len(key) + 1)
            settings[setting_key(key)] = value if option.name == "c" else values.UNKNOWN
        else:
            settings[setting_key(key) if isinstance(option.value, str) else values.UNKNOWN] = "true"
    return settings


def is_off(value: Value | None) -> bool:
    """Whether a setting is surely false."""
    return isinstance(value, str) and value.lower() in ("false", "no", "off", "0", "")


def is_on(call: Call, name: str, default: bool = False) -> bool:
    """Whether the last of an option and its `--no-` form is the option."""
    return call.options.last(name, f"no-{name}") in ((name, None) if default else (name,))


def title(call: Call) -> str:
    """The command's name for a message, such as `git stash`."""
    return " ".join(["git", *map(values.show, global_options(call).operands[:1])])


def pathspec_words(call: Call, operands: Sequence[Value]) -> list[Value]:
    """The pathspecs among the operands, and those from `--pathspec-from-file`."""
    if (file := call.options.value("pathspec-from-file")) is None:
        return list(operands)
    listed = call.input(file)[1].records("\0" if call.options.has("pathspec-file-nul") else "\n")
    return [*operands, *(values.UNKNOWN_WORDS if values.prefix(word).startswith('"') else word for word in listed)]


def looks_like_path(call: Call, word: str) -> bool:
    """Whether git would accept a word as a path where a revision could stand too."""
    if word in (".", ":/") or word.startswith((":!", ":^", ":(")) or has_wildcard(word):
        return True
    return call.stat(word, follow=False).kind not in (Kind.ABSENT, Kind.UNKNOWN)


def revisions_and_paths(call: Call, most: int | None = None) -> tuple[list[Value], list[Value]]:
    """Without `--`, the paths start at the first word that looks like one, or after the `most` revisions."""
    operands, count = call.operands, call.options.separator
    if count is None:
        paths = [isinstance(word, str) and looks_like_path(call, word) for word in operands[:most]]
        count = [*paths, True].index(True)
    return operands[:count], operands[count:]
