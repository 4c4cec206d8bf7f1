"""fd, with the commands that `-x` and `-X` run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from attrs import evolve

from commandmod.globs import patterns
from commandmod.languages import markers
from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import limits, values
from commandmod.model.content import Lazy
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow
from commandmod.programs.search.launching import (
    batch_in_any_order,
    captured,
    may_repeat,
    whatever_the_order,
    within_limit,
)
from commandmod.programs.search.unordered import lines_of
from commandmod.programs.search.walking import Found, SkipFilter, SkipRules, Walk, as_prefix
from commandmod.world.protocols import Kind

_KINDS = {"f": Kind.FILE, "file": Kind.FILE, "d": Kind.DIRECTORY, "dir": Kind.DIRECTORY, "l": Kind.SYMLINK}
_KINDS |= {"directory": Kind.DIRECTORY, "symlink": Kind.SYMLINK}
_PLACEHOLDERS = ("{//}", "{/.}", "{/}", "{.}", "{}")
# With these it finds only some of the files that we list.
_FEWER = ("narrow", "one-file-system", "prune", "1", "and", "quiet")

Command = tuple[bool, list[Value]]  # whether it is given all the files at once, and its words


def _fd(call: Call) -> Outcome:
    """A command takes all words up to `;`, which the option scanner can't know."""
    own: list[Value] = []
    commands: list[Command] = []
    words = iter(call.words)
    for word in words:
        start = re.fullmatch(r"(?s)--exec(-batch)?(?:=(.*))?|(-[HIusigFaLp0]*)([xX])(.*)", values.show(word))
        if not start:
            own += [word, *words] if word == "--" else [word]
            continue
        if start[3] not in (None, "-"):
            own.append(start[3])
        first = [each for each in (start[2], start[5]) if each]
        commands.append((bool(start[1]) or start[4] == "X", [*first, *iter(partial(next, words, ";"), ";")]))
    if not all(command for _, command in commands):
        return False
    return follow(call, evolve(_OPTIONS, run=partial(_search, commands)), own)


def _search(commands: list[Command], call: Call) -> Outcome:
    options = call.options
    if any(each.spelling == "ignore-file" for each in options.given):
        call.incomplete("fd reads its patterns from a file")
    if any(call.enter(path) is False for path in options.values("base-directory")):
        return False
    starts = [*call.operands[1:], *options.values("search-path")]
    call.look_at(starts or ["."], "always" if options.has("follow") else "starts")
    if not (commands or call.output_used):
        return None
    finder = _Finder(call, dotted=bool(commands) or options.has("print0"))
    if not commands:
        formatted = options.has("list-details", "format", "quiet") or options.value("color") == "always"
        end = "\0" if options.has("print0") else "\n"
        call.out(None if formatted else Lazy(lambda: lines_of(finder.paths("/"), end)))
        return None
    paths = within_limit(call, finder.paths(""))
    if options.has("follow"):  # its commands run side by side, so one may get through a link before another removes it
        paths = [values.repeated(path) for path in reversed(paths)]
    with whatever_the_order(call, several=len(paths) > 1):
        outcomes = [_run(call, batched, words, paths) for batched, words in commands if paths]
    for _, words in () if paths else commands:
        call.context.mention([_filled(word, values.UNKNOWN) for word in words], call.state, call.span)
    call.out(None)
    return values.all_succeed(outcomes) and (True if finder.exact else None)


def _run(call: Call, batched: bool, words: list[Value], paths: list[Value]) -> Outcome:
    places = [index for index, word in enumerate(words) if any(each in values.show(word) for each in _PLACEHOLDERS)]
    words, place = (words, places[0]) if places else ([*words, "{}"], len(words))
    if batched:
        filled = [_filled(words[place], path) for path in paths]
        filled = [
            each if isinstance(path, str) else values.repeated(each) for each, path in zip(filled, paths, strict=True)
        ]
        sure = any(isinstance(path, str) for path in paths)
        if 0 < place == len(words) - 1:
            return batch_in_any_order(call, words[:place], filled, sure=sure)[0]
        return captured(call, [*words[:place], *filled, *words[place + 1 :]], sure=sure)[0]
    outcomes = []
    for path in paths if len(paths) <= limits.LOOP_ROUNDS else [values.repeated(values.generalize(paths))]:
        command = [_filled(word, path) for word in words]
        outcomes.append(captured(call, command, sure=isinstance(path, str), often=may_repeat(path))[0])
    return values.all_succeed(outcomes)


def _filled(word: Value, path: Value) -> Value:
    path = values.single(path)
    if isinstance(path, str):
        name = posixpath.basename(path)
        parts: Sequence[Value] = (
            posixpath.dirname(path) or ".",
            _stem(name),
            name,
            _stem(path).removeprefix("./"),
            path,
        )
    else:
        below = values.concat(path.prefix.rpartition("/")[0], Hole.ANY)
        parts = (below, values.UNKNOWN_NAME, values.basename(path), below, path)
    for placeholder, part in zip(_PLACEHOLDERS, parts, strict=True):
        word = markers.substitute(word, placeholder, part)
    return word


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0]


class _Finder:
    def __init__(self, call: Call, *, dotted: bool) -> None:
        options = self.options = call.options
        self.view, self.tick = call.snapshot(), call.world.tick
        self.pattern = call.operands[0] if call.operands else ""
        self.types = [values.show(each) for each in options.values("type")]
        self.extensions = options.values("extension")
        depths = [options.value(name, "exact-depth") for name in ("min-depth", "max-depth")]
        self.min_depth, max_depth = map(natural, depths)
        self.exact = not options.has(*_FEWER) and not options.undeclared and set(self.types) <= _KINDS.keys()
        self.exact &= all(isinstance(each, str) for each in (*self.extensions, *filter(None, depths)))
        ignores = not options.has("no-ignore", "unrestricted")
        skips = SkipRules(
            hidden=options.has("hidden", "unrestricted"),
            files=(".fdignore", ".ignore") if ignores else (),
            git=ignores and not options.has("no-ignore-vcs"),
            parents=not options.has("no-ignore-parent"),
            globs=[values.concat("!", glob) for glob in options.values("exclude")],
            max_depth=max_depth,
        )
        dotted &= not options.has("strip-cwd-prefix")
        self.starts: list[tuple[Value, str | None, SkipFilter]] = []
        for path in [*call.operands[1:], *options.values("search-path")] or ["." if dotted else ""]:
            shown = call.stat(path or ".").physical or values.UNKNOWN if options.has("absolute-path") else path
            self.starts.append((shown, call.locate(path or "."), SkipFilter(call, path, skips)))
        self.matcher = cache(self._matcher)

    def paths(self, directory_end: str) -> list[Value]:
        found: list[Value] = []
        for start, located, takes in self.starts:
            if located is not None and self.view.stat(located).is_a(Kind.DIRECTORY) is False:
                continue
            above = as_prefix(start)
            walk = Walk(self.view, located, takes, self.tick, follow=self.options.has("follow"))
            for entry in walk.found:
                if (matched := self._matches(entry)) is not False:
                    path = values.concat(above, entry.path, directory_end if entry.kind is Kind.DIRECTORY else "")
                    sure = matched and entry.sure and self.exact and takes.exact and not self._is_versioned(entry)
                    found.append(path if sure else values.repeated(path))
            found += map(values.repeated, walk.shapes(above, [values.concat("*.", each) for each in self.extensions]))
        return found

    def _is_versioned(self, entry: Found) -> bool:
        """Some versions leave out `.git` even when they take hidden entries."""
        return ".git" in entry.path.split("/")

    def _matches(self, entry: Found) -> Outcome:
        name = entry.path.rpartition("/")[2]
        if entry.path.count("/") + 1 < (self.min_depth or 0):
            return False
        if self.types and set(self.types) <= _KINDS.keys() and entry.kind not in [_KINDS[each] for each in self.types]:
            return False
        endings = tuple("." + each.lstrip(".").lower() if isinstance(each, str) else "" for each in self.extensions)
        if endings and not name[1:].lower().endswith(endings):
            return False
        try:
            return self.matcher()(name)
        except GaveUp:
            return None

    def _matcher(self) -> Callable[[str], bool]:
        from commandmod.languages.matching import Pattern
        from commandmod.languages.perl_regex import translate

        pattern, options = self.pattern, self.options
        if not isinstance(pattern, str) or "/" in pattern or (pattern and options.has("full-path")):
            raise GaveUp("the pattern is not known, or is about whole paths")
        case = options.last("case-sensitive", "ignore-case")
        letters = re.sub(r"\\.", "", pattern)
        fold = case == "ignore-case" or (case is None and letters == letters.lower())
        if options.last("glob", "regex") == "glob" and pattern:
            globs = [patterns.matcher(glob, ignore_case=fold) for glob in patterns.alternatives(pattern)]
            return lambda name: any(matches(name) for matches in globs)
        if options.has("fixed-strings") or re.fullmatch(r"\w*", pattern, re.ASCII):
            return lambda name: pattern.lower() in name.lower() if fold else pattern in name
        return Pattern(translate(pattern, "is" if fold else "s", rust=True), effort=Effort(self.tick)).occurs_in


_OPTIONS = Program(
    "fd",
    "-H --hidden, -I --no-ignore, -u --unrestricted, --no-ignore-vcs, --no-ignore-parent, -s --case-sensitive,"
    "-i --ignore-case, -g --glob, --regex, -F --fixed-strings, --and=PATTERN, -a --absolute-path, -l --list-details,"
    "-L --follow, -p --full-path, -0 --print0, -d --max-depth --maxdepth=N, --min-depth=N, --exact-depth=N,"
    "-E --exclude=GLOB, --prune, -t --type=TYPE, -e --extension=EXTENSION, -c --color=WHEN, -j --threads=N, -1,"
    "--narrow -S --size --changed-within --changed-before --newer --older --change-newer-than --change-older-than "
    "-o --owner --ignore-file --max-results --batch-size=VALUE, --format --path-separator=TEXT, -q --quiet,"
    "--show-errors, --base-directory=DIRECTORY, --search-path=DIRECTORY, --strip-cwd-prefix, --one-file-system",
)

PROGRAMS = (
    Program(
        "fd fdfind",
        order="none",
        run=_fd,
        summary="Lists the files that match and are neither hidden nor ignored, and runs `-x` and `-X` on them.",
    ),
)
