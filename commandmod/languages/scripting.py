"""Ruby and PHP are only searched for calls that name a file or a command in a plain string."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from commandmod.languages import inline
from commandmod.languages.host import Host, Reach, follow
from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Value

_STRING = r"""'[^'\\\n]*+'|"(?:[^"\\$#\n]|\#(?![{$@]))*+\""""
# The leading arguments that are plain strings, or a list of those; and what follows them in the statement.
_ARGUMENTS = (
    rf"[ \t]*+\(?\s*+\[?\s*+(?P<strings>(?:{_STRING})(?:\s*+,\s*+(?:{_STRING}))*)"
    r"(?=[ \t]*+(?:[,;)\]}{\n]|\Z|(?:do|if|unless|or|and|rescue)\b))(?=(?P<rest>[^\n;]{0,200}))"
)
# Matched so that what they hold is passed over.
_SKIPPED = r"""(?:\#|(?<!\S)//)[^\n]*|'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?"""

RUBY = {
    "read": "File.read File.readlines File.binread File.foreach IO.read IO.readlines IO.binread IO.foreach "
    "YAML.load_file JSON.load_file",
    "write": "File.write File.binwrite IO.write IO.binwrite File.truncate",
    "open": "File.open File.new",
    "remove": "File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.remove FileUtils.safe_unlink",
    "remove_tree": "FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree FileUtils.remove_dir FileUtils.remove_entry",
    "move": "File.rename FileUtils.mv FileUtils.move",
    "copy": "FileUtils.cp FileUtils.copy FileUtils.cp_r FileUtils.copy_file",
    "enter": "Dir.chdir FileUtils.cd",
    "run": "system exec spawn IO.popen",
}
PHP = {
    "read": "file_get_contents readfile file parse_ini_file",
    "write": "file_put_contents",
    "open": "fopen",
    "remove": "unlink",
    "move": "rename",
    "copy": "copy",
    "enter": "chdir",
    "run": "system exec shell_exec passthru popen",
}


def report_effects(host: Host, text: str, functions: Mapping[str, str]) -> None:
    for action, strings, rest in _calls(text, functions):
        host.world.tick()
        paths = [inline.with_holes(each) for each in strings]
        if action == "enter":  # Ruby comes back after a block, so later paths may start at either place
            with host.maybe():
                host.enter(paths[0])
        elif action == "run":
            _run(host, paths)
        elif action in ("move", "copy"):
            _transfer(host, paths, moves=action == "move")
        else:
            follow(host, (each for each in _reaches(action, paths, rest) if inline.is_placed(each.what)))


def _calls(text: str, functions: Mapping[str, str]) -> Iterator[tuple[str, list[str], str]]:
    actions = {name: action for action, names in functions.items() for name in names.split()}
    if any(name in text for name in (*actions, "`")):
        plain_call = rf"(?<![\w$@>.])(?P<name>\w++(?:\.\w++)?){_ARGUMENTS}"
        for found in re.finditer(rf"{plain_call}|`(?P<command>[^`\\$#\n]++)`|{_SKIPPED}", text, re.DOTALL):
            if found["command"]:
                yield "run", [found["command"]], ""
            elif action := actions.get(found["name"]):
                yield action, [each[1:-1] for each in re.findall(_STRING, found["strings"])], found["rest"]


def _reaches(action: str, paths: Sequence[Value], rest: str) -> list[Reach]:
    if action == "remove":
        return [Reach("remove", path) for path in paths]
    if action == "remove_tree":
        return [Reach("remove_tree", path) for path in paths]
    named = re.search(r"""mode: *['"]([\w+]+)|FILE_APPEND""", rest)
    if named:
        mode = named[1] or "a"
    else:
        mode = values.show(paths[1]) if action == "open" and paths[1:] else ""
    if action == "read" or (action == "open" and mode[:1] in ("", "r") and "+" not in mode):
        return [Reach("read", paths[0])]
    return [Reach("append" if mode.startswith("a") else "write", paths[0])]


def _transfer(host: Host, paths: Sequence[Value], *, moves: bool) -> None:
    if len(paths) == 2 and all(map(inline.is_placed, paths)):
        host.transfer(paths[:1], paths[1], ops.Move() if moves else ops.Copy(recursive=True), optional=True)


def _run(host: Host, words: Sequence[Value]) -> None:
    """One string is a line for the shell, and several are a command's words."""
    with host.maybe():
        if len(words) > 1 and isinstance(words[0], str) and " " not in words[0]:
            host.run(words)
        elif (code := inline.shell_code(words[0])) is not None:
            host.run_shell(code)
