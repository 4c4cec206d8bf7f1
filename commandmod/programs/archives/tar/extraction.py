"""tar -x and -t."""

from __future__ import annotations

from itertools import accumulate

from commandmod.globs import patterns
from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Outcome, Value, natural
from commandmod.programs.archives.packed import NOTHING_KNOWN, Archive, Contents, Member, Unreadable, form_of, settled
from commandmod.programs.archives.reading import read_tar
from commandmod.programs.archives.tar.options import (
    Named,
    archive_path,
    is_remote,
    matches_unusually,
    not_excluded,
    operands,
    selects_loosely,
)
from commandmod.programs.archives.unpacking import joined, unpack, unpack_unknown
from commandmod.programs.call import Call
from commandmod.programs.text.filters import shuffled
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import Kind

_FORMS = ("gzip", "bzip2", "xz", "zstd")
_KEEPING: dict[str, ops.Existing] = {"keep-old-files": "fail", "skip-old-files": "skip"}
# GNU tar refuses two of these together.
_WAYS_TO_OVERWRITE = (*_KEEPING, "keep-newer-files", "overwrite", "unlink-first")


def list_members(call: Call) -> Outcome:
    outcome, source = _open(call)
    if outcome and call.output_used and not call.operands and call.options.only("list", "file", *_FORMS):
        tick = call.world.tick

        def names() -> Content | None:
            try:
                found = read_tar(source, tick)
            except Unreadable:
                return None
            lines = [each.name.rstrip("/") + "/" * (each.kind is Kind.DIRECTORY) for each in found.members]
            plain = all(line.isascii() and line.isprintable() and "\\" not in line for line in lines)
            if not (plain and found.complete and all(each.sure for each in found.members)):
                return None
            data = values.encode("".join(line + "\n" for line in lines))
            return shuffled(data) if source.read() is None else content.of(data)  # directory order is not known

        if _suits_options(call, source):
            call.out(Lazy(names, source))
    return outcome and None


def _open(call: Call) -> tuple[Outcome, Content]:
    path = archive_path(call)
    return (None, content.UNKNOWN_CONTENT) if is_remote(call, path) else call.input(path)


def _suits_options(call: Call, source: Content) -> bool:
    """GNU tar fails if the compression is not the one named, or on a pipe if none is named. BSD tar goes on."""
    if call.bsd:
        return True
    named = call.options.last(*_FORMS)
    form = "" if isinstance(settled(source), Archive) else form_of(source)
    if call.options.has("use-compress-program", "lzma", "lzip", "lzop", "compress"):
        return bool(form)
    return form == named if named else not form or archive_path(call) != "-"


def extract(call: Call) -> Outcome:
    options = call.options
    outcome, source = _open(call)
    wanted, last = operands(call)
    if outcome is False:
        return False
    try:
        found = NOTHING_KNOWN if options.has("ignore-zeros") else read_tar(source, call.world.tick)
    except Unreadable:
        return False
    sure = bool(outcome) and _suits_options(call, source) and _is_exact(call, last)
    outcomes = []
    for selector in wanted or [last]:
        members = _select(call, found, selector._replace(excluded=last.excluded), sure)
        if options.has("to-stdout"):
            call.out(joined(members) if found.complete and len(wanted) < 2 else None)
        elif not options.has("to-command"):
            outcomes.append(_unpack(call, selector, Contents(members, found.complete)))
        outcomes.append((bool(members) or not wanted) if found.complete and sure else None)
    if not options.has("to-stdout", "verbose", "to-command"):
        call.out("")
    return values.all_succeed(outcomes)


def _is_exact(call: Call, last: Named) -> bool:
    ways = {option.name for option in call.options.given if option.name in _WAYS_TO_OVERWRITE}
    return not (
        selects_loosely(call, last.excluded) or matches_unusually(call) or len(ways) > 1 or "unlink-first" in ways
    )


def _select(call: Call, found: Contents, selector: Named, sure: bool) -> list[Member]:
    name, members = selector.name, found.members
    if not matches_unusually(call):
        takes = not_excluded(selector.excluded)
        members = [each for each in members if not takes or takes(each.name, False)]
        if isinstance(name, str) and name:
            # A wildcard is one to BSD tar, and to GNU tar only with `--wildcards`.
            name, wild = name.rstrip("/"), any(character in name for character in "*?[")
            tests = [
                patterns.matcher(each if wild else patterns.escape(name) + each[len(name) :])
                for each in (name, name + "/*")
            ]
            members = [each for each in members if any(test(each.name) for test in tests)]
            sure = sure and (not wild or call.bsd or call.options.has("wildcards"))
    sure = sure and isinstance(name, str) and not call.options.has("no-recursion")
    return [each if sure else each._replace(sure=False) for each in members]


def _unpack(call: Call, selector: Named, found: Contents) -> Outcome:
    options, directory = call.options, selector.directory
    if call.stat(directory).is_a(Kind.DIRECTORY) is False:  # it enters that only for a member
        return False if any(member.sure for member in found.members) else None
    strip, absolute = natural(options.value("strip-components") or "0"), options.has("absolute-names")
    anywhere = values.UNKNOWN if absolute else directory
    if options.has("recursive-unlink", "listed-incremental"):
        call.unknown_target(directory, DELETE, recursive=True)
    if strip is None or options.has("transform", "backup", "suffix"):
        return unpack_unknown(call, anywhere)
    members = [renamed for member in found.members if (renamed := _renamed(member, strip, absolute))]
    if options.has("one-top-level"):
        top = options.value("one-top-level") or _stem(archive_path(call))
        if not isinstance(top, str):
            return unpack_unknown(call, directory)
        members = [_below_top(member, top) for member in members]
    outcome = _write(call, directory, members)
    if found.complete:
        return outcome
    if values.known(selector.name) and not (strip or options.has("wildcards", "one-top-level")):
        call.unknown_target(values.below(directory, selector.name), WRITE, recursive=True)
        return None
    return unpack_unknown(call, anywhere, overwrites=not options.has(*_KEEPING))


def _write(call: Call, directory: Value, listed: list[Member]) -> Outcome:
    members = [each for each in listed if call.options.has("absolute-names") or ".." not in each.name.split("/")]
    if call.options.has("keep-newer-files"):
        members = [each._replace(sure=each.sure and _is_free(call, directory, each)) for each in members]
    if call.bsd:
        members = [each._replace(sure=False) if _is_behind_link(call, directory, each) else each for each in members]
    if not (keeps := call.options.last(*_KEEPING)):
        _clear_the_way(call, directory, members)
    return unpack(call, directory, members, _KEEPING[keeps] if keeps else "overwrite") and len(members) == len(listed)


def _is_behind_link(call: Call, directory: Value, member: Member) -> bool:
    """BSD's tar writes through no link, unless it is told to or has replaced the link."""
    steps = accumulate(member.name.split("/")[:-1], values.below, initial=directory)
    return any(call.stat(step, follow=False).kind is Kind.SYMLINK for step in list(steps)[1:])


def _renamed(member: Member, strip: int, absolute: bool) -> Member | None:
    def shortened(name: str) -> str:
        if absolute and not strip:
            return name.rstrip("/")
        return "/".join([part for part in name.split("/") if part][strip:])

    name = shortened(member.name)
    link = shortened(member.link) if member.link and member.kind is Kind.FILE else member.link
    return member._replace(name=name, link=link) if name not in ("", ".") and link != "" else None


def _stem(archive: Value) -> Value:
    name = values.basename(archive)
    if isinstance(name, str) and ".t" in name:
        return name.rpartition(".t")[0]
    return values.UNKNOWN


def _below_top(member: Member, top: str) -> Member:
    def moved(name: str) -> str:
        return name if (name.removeprefix("./") + "/").startswith(top + "/") else f"{top}/{name}"

    link = moved(member.link) if member.link and member.kind is Kind.FILE else member.link
    return member._replace(name=moved(member.name), link=link)


def _is_free(call: Call, directory: Value, member: Member) -> bool:
    return call.stat(values.below(directory, member.name), follow=False).exists is False


def _clear_the_way(call: Call, directory: Value, members: list[Member]) -> None:
    """A directory takes the place of a file or link, and a file that of an empty directory."""
    cleared: tuple[str, ...] = ()
    for member in members:
        path = values.below(directory, member.name)
        there = Kind.ABSENT if member.name.startswith(cleared) else call.stat(path, follow=False).kind
        if member.kind is not Kind.DIRECTORY:
            if there is Kind.DIRECTORY:
                call.remove(path, optional=not member.sure, empty_directory="only")
        elif there is Kind.FILE or (
            there is Kind.SYMLINK and not call.options.has("keep-directory-symlink", "dereference")
        ):
            call.remove(path, optional=not member.sure)
            cleared += (member.name + "/",)
