"""zip."""

from __future__ import annotations

import posixpath
from functools import cache

from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.archives import gathering
from commandmod.programs.archives.gathering import Takes
from commandmod.programs.archives.packed import NOTHING_KNOWN, Archive, Contents, Unreadable
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import Kind

_REWORKING = ("delete", "copy-entries", "fix", "fixfix", "freshen", "update", "filesync", "recurse-patterns")
_LOOSE = ("from-date", "before-date", "to-crlf", "from-crlf", "encrypt", "password", "no-wild", "wild-stop-dirs")


def _zip(call: Call) -> Outcome:
    options = call.options
    (target, *sources), lists = _sort_operands(call)
    if options.has("names-stdin"):
        sources += call.stdin().records()
    if options.has("show-files"):
        return None
    target = _with_extension(options.value("output-file") or target)
    junked = options.has("junk-paths") and any(lists.values())  # it then matches patterns in ways of its own
    takes = None if junked else _filter(lists)
    _read(call, sources, takes)
    known = all(isinstance(each, str) for words in lists.values() for each in words)
    exact = known and not (junked or "-" in sources or options.has(*_REWORKING, *_LOOSE))
    archive = _archive(call, target, sources, takes) if exact else Archive("zip", lambda: NOTHING_KNOWN)
    if target == "-":
        call.out(archive)
        return None
    something = _finds_something(call, archive, sources, takes) if exact else None
    if something is False:
        return False
    if len({posixpath.normpath(values.show(each)) for each in sources}) < len(set(sources)):
        something = None  # it refuses two spellings of one name
    if options.has("split-size"):
        call.unknown_target(values.concat(str(target).removesuffix("ip"), Hole.NUMBER), WRITE)
    if (outcome := call.write(target, archive, optional=not something)) is not False:
        _after_storing(call, sources, takes, exact=exact, surely=bool(something))
    return outcome and something


def _read(call: Call, sources: list[Value], takes: Takes | None) -> None:
    options, deep = call.options, call.options.has("recurse-paths")
    if options.has("recurse-patterns"):
        call.read_tree(".", search=True)
    for source in sources if not options.has("delete", "copy-entries", "recurse-patterns") else ():
        if source != "-" and not (options.has("symlinks") and call.stat(source, follow=False).is_a(Kind.SYMLINK)):
            gathering.read_source(call, source, source, takes, follow=not options.has("symlinks"), deep=deep)


def _after_storing(call: Call, sources: list[Value], takes: Takes | None, *, exact: bool, surely: bool) -> None:
    deep = call.options.has("recurse-paths")
    for source in sources:
        if exact and (deep or call.stat(source).kind is Kind.FILE):
            gathering.keep(call, source, source, takes)
        if call.options.has("move"):
            _remove(call, source, takes, deep, exact and surely)


def _sort_operands(call: Call) -> tuple[list[Value], dict[str, list[Value]]]:
    """`-x` and `-i` take all the words up to the next option."""
    lists: dict[str, list[Value]] = {"exclude": [], "include": []}
    listed: set[int] = set()
    given = call.options.given
    for index, option in enumerate(given):
        if option.name in lists and option.value is not None:
            end = given[index + 1].position if index + 1 < len(given) else len(call.operands)
            attached = option.value not in call.words
            span = range(option.position, option.position if attached else end)
            listed.update(span)
            for word in (option.value, *(call.operands[place] for place in span)):
                from_file = values.prefix(word).startswith("@")
                lists[option.name] += call.read(values.drop_prefix(word, 1)).records() if from_file else [word]
    return [word for index, word in enumerate(call.operands) if index not in listed] or ["-", "-"], lists


def _with_extension(path: Value) -> Value:
    name = values.basename(path)
    if path == "-" or "." in values.prefix(name) + values.suffix(name):
        return path
    return values.concat(path, ".zip" if isinstance(name, str) else Hole.NAME)


def _stored_name(name: str) -> str:
    name = name.lstrip("/")
    while name.startswith("./"):
        name = name[2:].lstrip("/")
    return "" if name == "." else name.rstrip("/")


def _filter(lists: dict[str, list[Value]]) -> Takes | None:
    known = {
        kind: [each.removeprefix("./") for each in words if isinstance(each, str)] for kind, words in lists.items()
    }
    excluded = [(patterns.matcher(each), each.endswith("*")) for each in known["exclude"]]
    included = [patterns.matcher(each) for each in known["include"]] if known["include"] == lists["include"] else []

    def takes(name: str, is_directory: bool) -> bool:
        name = _stored_name(name)
        if is_directory:  # what is in it is left out too only if the pattern covers that
            return not name or not any(open_ended and test(name + "/") for test, open_ended in excluded)
        return not any(test(name) for test, _ in excluded) and (not included or any(test(name) for test in included))

    return takes if excluded or included else None


def _archive(call: Call, target: Value, sources: list[Value], takes: Takes | None) -> Archive:
    options, view = call.options, call.snapshot()
    places = [(call.locate(source), str(source)) for source in sources]
    old: Content | None = call.peek(target) if target != "-" and call.stat(target).exists is not False else None
    itself = call.stat(target).physical

    @cache
    def contents() -> Contents:
        from commandmod.programs.archives.reading import read_zip

        follow, deep = not options.has("symlinks"), options.has("recurse-paths")
        found = gathering.combine(gathering.gather(view, *place, takes, follow=follow, deep=deep) for place in places)
        try:
            held = Contents(()) if old is None else read_zip(old)
        except Unreadable:
            held = NOTHING_KNOWN
        members = {member.name.rstrip("/"): member for member in held.members}
        for member in found.members:
            name = (
                _stored_name(member.name).rpartition("/")[2] if options.has("junk-paths") else _stored_name(member.name)
            )
            if member.kind is Kind.DIRECTORY:
                if name and not options.has("junk-paths", "no-dir-entries"):
                    members[name] = member._replace(name=name, sure=member.sure and takes is None)
            elif old is None or itself not in member.data.origins():
                members[name] = member._replace(name=name)
        return Contents(list(members.values()), found.complete and held.complete and not options.undeclared)

    return Archive("zip", contents)


def _finds_something(call: Call, archive: Archive, sources: list[Value], takes: Takes | None) -> Outcome:
    """With nothing to add, zip makes no archive."""
    found = [call.stat(source, follow=not call.options.has("symlinks")).exists for source in sources]
    wild = any(character in values.show(source) for source in sources for character in "*?[")
    if not any(found):
        return None if None in found or wild else False
    if takes is None and not call.options.has("junk-paths", "no-dir-entries") and sources != ["."]:
        return True
    return True if any(member.sure for member in archive.contents().members) else None


def _remove(call: Call, source: Value, takes: Takes | None, deep: bool, exact: bool) -> None:
    """What it reached through a link goes too."""
    options = call.options
    found = gathering.gather(
        call.world, call.locate(source), str(source), takes, follow=not options.has("symlinks"), deep=deep
    )
    if not (exact and found.complete):
        call.unknown_target(source, DELETE, recursive=True)
        return
    gathering.remove_gathered(call, ".", found, folders=not options.has("junk-paths", "no-dir-entries", "include"))


PROGRAMS = (
    Program(
        "zip",
        "-r --recurse-paths, -R --recurse-patterns, -x --exclude=PATTERN, -i --include=PATTERN, -j --junk-paths,"
        "-m --move, -d --delete, -u --update, -f --freshen, -FS --filesync, -U --copy-entries, -F --fix, -FF --fixfix,"
        "-O --output-file --out=WRITE, -@ --names-stdin, -y --symlinks, -D --no-dir-entries, -q --quiet, -v --verbose,"
        "-NUM, -X --strip-extra, -T --test, -e --encrypt, -P --password=TEXT, -g --grow, -o --latest-time,"
        "-l --to-crlf, -ll --from-crlf, -t --from-date=DATE, -tt --before-date=DATE, -n --suffixes=LIST,"
        "-b --temp-path=DIRECTORY, -s --split-size=SIZE, -Z --compression-method=NAME,"
        "-sf --show-files, -nw --no-wild, -ws --wild-stop-dirs",
        "WRITE READ_TREE...",
        run=_zip,
        omits="test temp-path split-size fix fixfix",
        summary="Reads what it packs, writes the archive, and removes the files with `-m`.",
    ),
)
