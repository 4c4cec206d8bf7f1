"""sed, GNU's and BSD's."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from commandmod.languages import markers
from commandmod.languages.effort import Effort, GaveUp, Invalid
from commandmod.languages.host import Reach, follow
from commandmod.languages.sed.parser import Command, Regex, Script, parse_script
from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.once import once
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.editors.in_place import backup_path, given_script, rewrite
from commandmod.programs.makers import has_gnu_options
from commandmod.programs.scanner import scan
from commandmod.programs.search.unordered import each_line
from commandmod.world.protocols import Kind

if TYPE_CHECKING:
    from commandmod.languages.sed.evaluator import Result

# Stands for an unknown part of a script. As a number it is valid in an address, a pattern, a text and a file name.
_FILLER = "7305186249"
_SUFFIX = r"[._~][\w.~-]*"  # of a backup, which nobody would take for a script


def _sed(call: Call) -> Outcome:
    options, paths = call.options, call.operands
    in_place = options.has("in-place", "I")
    suffix = options.value("I") or next((each.value for each in options.given[::-1] if each.name == "in-place"), None)
    either = in_place and not call.bsd and not suffix and _starts_with_bsd_suffix(call)
    if either:
        suffix, paths = paths[0], paths[1:]
    if (text := given_script(call, "expression", "file")) is None:
        if not paths:
            return False
        text, paths = paths[0], paths[1:]
    editor = _Editor(call, text, either=either or (options.has("I") and not call.bsd))
    if not values.is_numbered(text):
        call.incomplete("the script of sed is not fully known")
    if editor.refused:
        if not (call.bsd and _misreads(call.words)):  # GNU's reading of them is followed too
            call.incomplete("another sed may take the script that we refuse")
        editor.write_files([], optional=False)
        return False
    outcome = editor.edit(paths, suffix) if in_place else editor.filter(paths)
    if editor.script.executes or editor.script.error:
        follow(call, (Reach("run", each.text) for each in editor.commands_run()))
        return call.opaque("its script runs commands" if editor.script.executes else "its script is not known")
    return outcome if editor.exact and not editor.either else None


def _starts_with_bsd_suffix(call: Call) -> bool:
    """`-i ''` and `-i .bak`, where GNU sed would take the suffix for the script or a file."""
    flag = next(each for each in call.options.given if each.name in ("in-place", "I"))
    if flag.spelling != "i" or flag.position or len(call.operands) < 2 or call.invocation.bin == "gsed":
        return False
    word = call.operands[0]
    if word == "" or not isinstance(word, str) or not re.fullmatch(_SUFFIX, word):
        return word == ""
    return not call.options.has("expression", "file") or call.stat(word).exists is False


def _misreads(words: Sequence[Value]) -> bool:
    """After `-i`, BSD's sed takes the next word for the suffix of the backups, be it the script or an option."""
    arguments = scan(_BSD, words)
    suffix = arguments.value("in-place") or ""
    apart = suffix != "" and suffix in words and not re.fullmatch(_SUFFIX + r"|[a-z]{3,}", values.show(suffix))
    return apart or has_gnu_options(_GNU, _BSD, words)


def _as_bsd_reads(text: str) -> Script:
    from commandmod.languages.sed.bsd import BsdParser

    return parse_script(text, BsdParser)


class _Editor:
    def __init__(self, call: Call, text: Value, *, either: bool) -> None:
        self.call, self.either = call, either  # GNU's sed has been given `-i` as BSD's takes it
        self.known = isinstance(text, str)
        self.text = markers.filled(text, _FILLER)
        self.script = _as_bsd_reads(self.text) if call.bsd else parse_script(self.text)
        unusual = call.options.has("posix", "debug", "sandbox", "H", "I", "a") or bool(call.options.undeclared)
        if call.bsd and self.script.error and not _misreads(call.words):
            unusual |= self._allow_for_extensions()
        self.exact = self.known and not unusual  # as far as we have looked, we can evaluate it
        self.refused = self.known and bool(self.script.error) and not (either or unusual)
        if self.exact and (call.tested or self.script.writes or call.options.has("in-place")):
            self._check()
        self.files = {} if self.refused else {name: self._file(name) for name in self.script.reads}

    def _allow_for_extensions(self) -> bool:
        """BSD's sed takes up GNU's syntax bit by bit, so a script that only GNU's reads may still do its work."""
        own, extended = self.script, parse_script(self.text)
        if not extended.error:
            self.script = extended._replace(writes=tuple(dict.fromkeys(extended.writes + own.writes)))
        return not extended.error

    def commands_run(self) -> list[Command]:
        return [each for each in self.script.commands if each.name == "e" and each.text and self.known]

    def _check(self) -> None:
        from commandmod.languages.sed.evaluator import check

        try:
            if self.call.bsd:
                self.check_portable()
            check(self.script, self.call.options.has("regexp-extended"))
        except (Invalid, GaveUp) as reason:
            self.exact, self.refused = False, self.refused or (isinstance(reason, Invalid) and not self.either)

    def check_portable(self) -> None:
        from commandmod.languages.sed.bsd import check_portable

        check_portable(self.script, self.text, extended=self.call.options.has("regexp-extended"))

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
        if call.bsd and not outcome:  # it may take a directory for an empty file, or end before it tells of an error
            outcome = None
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
        optional = not self.exact or (self.either and bool(suffix))
        if call.bsd and len(paths) > 1 and self.script.uses("nNqt"):  # these reach into the next file
            self.exact, optional = False, True
        any_part = self._may_stop_anywhere(paths)
        optional |= any_part
        for path in paths:
            info, old = call.stat(path, follow=not call.bsd), call.read(path)
            if info.sure and info.kind is not Kind.FILE:
                outcomes.append(False)
                if (info.kind is Kind.ABSENT and not call.bsd) or any_part:
                    continue
                break
            runs.append(_Run(self, [old]))
            doubt = call.bsd and not info.sure
            outcomes.append(self._rewrite(path, old, runs[-1].output(), suffix, optional=optional))
            optional |= doubt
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
        """It stops at `q` and at a directory, and BSD's at all but a plain file. There the order decides."""
        call, frame = self.call, self.call.context.frame
        ends = (Kind.DIRECTORY, Kind.ABSENT, Kind.SYMLINK) if call.bsd else (Kind.DIRECTORY,)
        stops = self.script.uses("qQ") or any(call.stat(path, follow=not call.bsd).kind in ends for path in paths)
        return stops and len(paths) > 1 and (frame.unordered or frame.doubtful)

    def _rewrite(self, path: Value, old: Content, new: Content, suffix: Value | None, *, optional: bool) -> Outcome:
        call = self.call
        if call.options.has("follow-symlinks") and call.stat(path, follow=False).kind is Kind.SYMLINK:
            path = call.stat(path).physical or values.UNKNOWN
        new = self._under_either_sed(old, new) if self.either else new
        backup = values.concat(path, suffix) if call.bsd and suffix else backup_path(path, suffix)
        return rewrite(call, path, new, backup=backup, optional=optional)

    def _under_either_sed(self, old: Content, new: Content) -> Content:
        try:
            self.check_portable()
        except GaveUp:
            return content.derive(lambda _: None, old)
        if _as_bsd_reads(self.text) != self.script or self.script.uses("N"):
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
        self.editor, self.script, self.files, self.sources = editor, editor.script, editor.files, sources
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
        settings = Settings(self.quiet, self.extended, self.end, self.editor.call.bsd)
        try:
            if settings.bsd:
                self.editor.check_portable()
            return evaluate(self.script, texts, settings, files, self.effort)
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


_BSD = Program(
    "sed",
    "-a, -E -r (regexp-extended), -e (expression)=SCRIPT, -f (file)=READ, -H, -I=SUFFIX, -i (in-place)=SUFFIX, -l,"
    "-n (quiet), -u",
    "SCRIPT READ...",
    order="first",
    run=_sed,
    misreads=_misreads,
)
_GNU = Program(
    "sed",
    "-n --quiet --silent, --debug, -e --expression=SCRIPT, -f --file=READ, --follow-symlinks,"
    "-i --in-place[=SUFFIX], -I=SUFFIX, -l --line-length=N, --posix, -E -r --regexp-extended, -s --separate,"
    "--sandbox, -u --unbuffered, -z --null-data --zero-terminated, -b --binary",
    "SCRIPT READ...",
    run=_sed,
    bsd=_BSD,
    summary="Exact output and `-i` content, with backups and `r` and `w` files. Opaque with `e`. "
    "When GNU's is given `-i ''`, a file holds what either sed would leave.",
)
PROGRAMS = (_GNU,)
