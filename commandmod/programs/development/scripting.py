"""ruby and php. Their inline code is only searched for calls that name a file or a command in a plain string."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from commandmod.languages.reach import Reach
from commandmod.model import values
from commandmod.model.manner import Manner
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development import inline
from commandmod.programs.editors.reaching import follow

_STRING = r"""'[^'\\\n]*+'|"(?:[^"\\$#\n]|\#(?![{$@]))*+\""""
# The leading arguments that are plain strings, or a list of those; and what follows them in the statement.
_ARGUMENTS = (
    rf"[ \t]*+\(?\s*+\[?\s*+(?P<strings>(?:{_STRING})(?:\s*+,\s*+(?:{_STRING}))*)"
    r"(?=[ \t]*+(?:[,;)\]}{\n]|\Z|(?:do|if|unless|or|and|rescue)\b))(?=(?P<rest>[^\n;]{0,200}))"
)
# Matched so that what they hold is passed over.
_SKIPPED = r"""(?:\#|(?<!\S)//)[^\n]*|'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?"""

_RUBY = {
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
_PHP = {
    "read": "file_get_contents readfile file parse_ini_file",
    "write": "file_put_contents",
    "open": "fopen",
    "remove": "unlink",
    "move": "rename",
    "copy": "copy",
    "enter": "chdir",
    "run": "system exec shell_exec passthru popen",
}


def _ruby(call: Call) -> Outcome:
    options, operands = call.options, call.operands
    given = options.values("e")
    if given:
        _report_effects(call, values.join("\n", given), _RUBY)
    elif not options.has("version", "v", "help", "c"):
        _report_effects(call, inline.script_code(call, operands[0] if operands else None), _RUBY)
    for path in operands[not given :] if options.has("n", "p", "i") else ():
        call.read(path)
        if options.has("i"):
            call.write(path, None, manner=Manner(optional=True, replace=True, missing="skip"))
            if suffix := options.value("i"):
                call.write(values.concat(path, suffix), None, manner=Manner(optional=True, replace=True))
    return None


def _php(call: Call) -> Outcome:
    code = call.options.value("run")
    if code is None and not call.options.has("version", "help", "syntax-check", "process-code"):
        code = inline.script_code(call, call.options.value("file") or next(iter(call.operands), None))
    _report_effects(call, code, _PHP)
    return None


def _report_effects(call: Call, code: Value | None, functions: Mapping[str, str]) -> None:
    text = None if code is None else inline.readable(call, code)
    for action, strings, rest in _calls(text or "", functions):
        call.world.tick()
        paths = [inline.with_holes(each) for each in strings]
        if action == "enter":  # Ruby comes back after a block, so later paths may start at either place
            with call.maybe():
                call.enter(paths[0])
        elif action == "run":
            _run(call, paths)
        elif action in ("move", "copy"):
            _transfer(call, paths, moves=action == "move")
        else:
            follow(call, (each for each in _reaches(action, paths, rest) if inline.is_placed(each.what)))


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


def _transfer(call: Call, paths: Sequence[Value], *, moves: bool) -> None:
    if len(paths) == 2 and all(map(inline.is_placed, paths)):
        manner = Manner(transfer="move", dereference="never") if moves else Manner()
        call.transfer(paths[:1], paths[1], manner._replace(directories=True, optional=True))


def _run(call: Call, words: Sequence[Value]) -> None:
    """One string is a line for the shell, and several are a command's words."""
    with call.maybe():
        if len(words) > 1 and isinstance(words[0], str) and " " not in words[0]:
            call.run(words)
        elif (code := inline.shell_code(words[0])) is not None:
            call.run_shell(code)


_SUMMARY = "Calls in inline code that name a file or a command in a plain string are possible effects."

PROGRAMS = (
    Program(
        "ruby",
        "-e=CODE, -i[=SUFFIX], -r=LIBRARY, -I=DIRECTORY, -E --encoding=NAME, -F[=PATTERN], -W[=LEVEL], -n, -p, -a, -l,"
        "-c, -w, -v, -S, --version, -h --help, -NUM",
        "SCRIPT WORD...",
        order="first",
        run=_ruby,
        opaque=True,
        summary=_SUMMARY + " `-i` may rewrite its files.",
    ),
    Program(
        "php",
        "-r --run=CODE, -R --process-code=CODE, -f --file=SCRIPT, -d --define=SETTING, -c --php-ini=PATH,"
        "-S --server=ADDRESS, -t --docroot=DIRECTORY, -l --syntax-check, -n --no-php-ini, -v --version, -h --help",
        "SCRIPT WORD...",
        order="first",
        run=_php,
        opaque=True,
        summary=_SUMMARY,
    ),
)
