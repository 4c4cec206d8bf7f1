"""sed: GNU's, and the way in which BSD's takes `-i`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from commandmod.languages import markers
from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.host import Reach, follow
from commandmod.languages.sed.parser import Command, Regex, parse_script
from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.once import once
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.editors.in_place import backup_path, given_script, rewrite
from commandmod.programs.search.unordered import each_line
from commandmod.world.protocols import Kind

if TYPE_CHECKING:
    from commandmod.languages.sed.evaluator import Result

# Stands for an unknown part of a script. As a number it is valid in an address, a pattern, a text and a file name.
_FILLER = "7305186249"
# What BSD sed reads in another way: GNU's escapes and operators, and the commands that take a text.
_GNU_ONLY = r"\\[A-Za-z+?|<>]"


def _sed(call: Call) -> Outcome:
    options, paths = call.options, call.operands
    in_place = options.has("in-place", "I")
    suffix = options.value("I") or next((each.value for each in options.given[::-1] if each.name == "in-place"), None)
    bsd = in_place and not suffix and _starts_with_bsd_suffix(call)
    if bsd:
        suffix, paths = paths[0], paths[1:]
    if (text := given_script(call, "expression", "file")) is None:
        if not paths:
            return False
        text, paths = paths[0], paths[1:]
    editor = _Editor(call, text, bsd=bsd or options.has("I"))
    if not values.is_numbered(text):
        call.incomplete("the script of sed is not fully known")
    if editor.refused:
        call.incomplete("another sed may take the script that we refuse")
        editor.write_files([], optional=False)
        return False
    outcome = editor.edit(paths, suffix) if in_place else editor.filter(paths)
    if editor.script.executes or editor.script.error:
        follow(call, (Reach("run", each.text) for each in editor.commands_run()))
        return call.opaque("its script runs commands" if editor.script.executes else "its script is not known")
    return outcome if editor.exact and not editor.bsd else None


def _starts_with_bsd_suffix(call: Call) -> bool:
    """`-i ''` and `-i .bak`, where GNU sed would take the suffix for the script or a file."""
    flag = next(each for each in call.options.given if each.name in ("in-place", "I"))
    if flag.spelling != "i" or flag.position or len(call.operands) < 2 or call.name == "gsed":
        return False
    word = call.operands[0]
    if word == "" or not isinstance(word, str) or not re.fullmatch(r"[._~][\w.~-]*", word):
        return word == ""
    return not call.options.has("expression", "file") or call.stat(word).exists is False


class _Editor:
    def __init__(self, call: Call, text: Value, *, bsd: bool) -> None:
        self.call, self.bsd = call, bsd
        self.known = isinstance(text, str)
        self.text = markers.filled(text, _FILLER)
        self.script = parse_script(self.text)
        unusual = call.options.has("posix", "debug", "sandbox") or bool(call.options.undeclared)
        self.exact = self.known and not unusual  # as far as we have looked, we can evaluate it
        self.refused = self.known and bool(self.script.error) and not (bsd or unusual)
        if self.exact and (call.tested or self.script.writes or call.options.has("in-place")):
            self._check()
        self.files = {} if self.refused else {name: self._file(name) for name in self.script.reads}

    def commands_run(self) -> list[Command]:
        return [each for each in self.script.commands if each.name == "e" and each.text and self.known]

    def _check(self) -> None:
        from commandmod.languages.sed.evaluator import check

        try:
            check(self.script, self.call.options.has("regexp-extended"))
        except (Invalid, GaveUp) as reason:
            self.exact, self.refused = False, self.refused or (isinstance(reason, Invalid) and not self.bsd)

    def _path(self, name: str) -> Value:
        return name if self.known else markers.substitute(name, _FILLER, Hole.ANY)

    def _file(self, name: str) -> Content:
        path = self._path(name)
        data = self.call.read(path)
        if name in self.script.writes:
            return content.UNKNOWN_CONTENT
        return content.EMPTY if self.call.stat(path).exists is False else data

    def filter(self, paths: Sequence[Value]) -> Outcome:
        call, script = self.call, self.script
        quits = script.uses("qQ")
        outcome, sources = call.inputs(paths) if paths else (True, [call.stdin(partly=quits)])
        if not script.writes and not call.tested and not call.output_used:
            return None
        if any(call.stat(path).kind is Kind.DIRECTORY for path in paths[:-1]):  # some versions stop there
            outcome, sources = None, [content.UNKNOWN_CONTENT]
        self._mind_own_files(sources)
        separate = call.options.has("separate") and len(sources) > 1
        run = _Run(self, sources, possible=not separate)
        self.write_files([run], optional=not self.exact and self.known)
        call.out(run.output())
        if quits and (outcome is not True or any(each.number for each in script.commands if each.name in "qQ")):
            result = run.result() if outcome and call.tested else None
            return None if result is None else not result.status
        return outcome

    def _mind_own_files(self, sources: Sequence[Content], names: Sequence[str] = ()) -> None:
        """Nothing is known if its input is a file that it empties first or one of `names`, or has no known order."""
        if self.script.writes and len(sources) > 1 and self.call.context.frame.unordered:
            self.exact = False
        origins = frozenset[str]().union(*(source.origins() for source in sources))
        if any(self.call.stat(self._path(name)).physical in origins for name in (*self.script.writes, *names)):
            self.exact = False

    def edit(self, paths: Sequence[Value], suffix: Value | None) -> Outcome:
        call = self.call
        runs: list[_Run] = []
        outcomes: list[Outcome] = [bool(paths)]
        if self.script.writes or (self.script.reads and len(paths) > 1):
            self._mind_own_files([call.peek(path) for path in paths], self.script.reads)
        # GNU sed leaves the files as they are after `-i ''`, or refuses the line after `-i .bak`.
        optional = not self.exact or (self.bsd and bool(suffix)) or call.options.has("I")
        any_part = self._may_stop_anywhere(paths)
        optional |= any_part
        for path in paths:
            info, old = call.stat(path), call.read(path)
            if info.sure and info.kind is not Kind.FILE:
                outcomes.append(False)
                if info.kind is Kind.ABSENT or any_part:
                    continue
                break
            runs.append(_Run(self, [old]))
            outcomes.append(self._rewrite(path, old, runs[-1].output(), suffix, optional=optional))
            if self.script.uses("qQ"):
                result = runs[-1].result()
                optional |= result is None
                outcomes.append(None if result is None else not result.status)
                if result and result.status is not None and not any_part:
                    break
        self.write_files(runs, optional=optional)
        if not self.script.writes:
            call.out("")
        return values.all_succeed(outcomes)

    def _may_stop_anywhere(self, paths: Sequence[Value]) -> bool:
        """It stops at a directory and at `q`, so there the order decides which files it comes to."""
        frame = self.call.context.frame
        stops = self.script.uses("qQ") or any(self.call.stat(path).kind is Kind.DIRECTORY for path in paths)
        return stops and len(paths) > 1 and (frame.unordered or frame.doubtful)

    def _rewrite(self, path: Value, old: Content, new: Content, suffix: Value | None, *, optional: bool) -> Outcome:
        call = self.call
        if call.options.has("follow-symlinks") and call.stat(path, follow=False).kind is Kind.SYMLINK:
            path = call.stat(path).physical or values.UNKNOWN
        new = self._under_either_sed(old, new) if self.bsd else new
        return rewrite(call, path, new, backup=backup_path(path, suffix), optional=optional)

    def _under_either_sed(self, old: Content, new: Content) -> Content:
        if re.search(_GNU_ONLY, self.text) or self.script.uses("aicN"):
            return content.derive(lambda _: None, old)
        return new if self.call.options.has("expression", "file") else content.either(old, new)

    def write_files(self, runs: list[_Run], *, optional: bool) -> None:
        """Carry out the script's `w` commands."""
        for name in self.script.writes:
            data = content.concatenate(*(run.written(name, last=run is runs[-1]) for run in runs))
            unsure = optional or (self.refused and not self.script.error)
            self.call.write(self._path(name), data, optional=unsure)


class _Run:
    """The script applied to some input. Nothing is computed until it is asked for."""

    def __init__(self, editor: _Editor, sources: list[Content], *, possible: bool = True) -> None:
        options = editor.call.options
        self.script, self.files, self.sources = editor.script, editor.files, sources
        self.possible = possible and editor.exact
        self.quiet, self.extended = options.has("quiet"), options.has("regexp-extended")
        self.end = "\0" if options.has("null-data") else "\n"
        self.effort = Effort(editor.call.world.tick)
        self.result = once(lambda: self._evaluate([source.text() for source in sources]))

    def _evaluate(self, inputs: Sequence[Value]) -> Result | None:
        from commandmod.languages.sed.evaluator import Settings, evaluate

        texts = [text for text in inputs if isinstance(text, str)]
        files = {name: text for name, file in self.files.items() if isinstance(text := file.text(), str)}
        if not self.possible or len(texts) < len(inputs) or len(files) < len(self.files):
            return None
        try:
            return evaluate(self.script, texts, Settings(self.quiet, self.extended, self.end), files, self.effort)
        except (GaveUp, Invalid):
            return None

    def output(self) -> Content:
        return Lazy(self._output, *self.sources, *self.files.values())

    def _output(self) -> Content | bytes | None:
        if result := self.result():
            return values.encode(result.output)
        if not self.possible or len(self.sources) != 1:
            return None
        commands = self.script.commands
        picks = all(each.name in "dpqQn{}#" for each in commands)
        by_line = all(
            each.name in "sydp{}#" and each.last is None and isinstance(each.first, Regex | None) for each in commands
        )
        by_line &= self.sources[0].read() is None
        return each_line(self.sources[0], self._line if by_line else lambda _: None, self.end, picks=picks)

    def _line(self, line: str) -> str | None:
        result = self._evaluate([line + self.end])
        return result.output if result else None

    def written(self, name: str, *, last: bool) -> Content:
        def compute() -> bytes | None:
            text = result.written[name] if (result := self.result()) else None
            return None if text is None or not (last or text[-1:] in ("", self.end)) else values.encode(text)

        return Lazy(compute, *self.sources)


PROGRAMS = (
    Program(
        "sed gsed",
        "-n --quiet --silent, --debug, -e --expression=SCRIPT, -f --file=READ, --follow-symlinks,"
        "-i --in-place[=SUFFIX], -I=SUFFIX, -l --line-length=N, --posix, -E -r --regexp-extended, -s --separate,"
        "--sandbox, -u --unbuffered, -z --null-data --zero-terminated, -b --binary",
        "SCRIPT READ...",
        run=_sed,
        summary="Exact output and `-i` content, with backups and `r` and `w` files. Opaque with `e`. "
        "After BSD's `-i ''` a file holds what either sed would leave.",
    ),
)
