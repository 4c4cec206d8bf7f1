"""tar -c, -r and -u."""

from __future__ import annotations

from functools import cache

from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives import gathering
from commandmod.programs.archives.packed import NOTHING_KNOWN, Archive, Compressed, Contents, Unreadable
from commandmod.programs.archives.tar.options import (
    Named,
    archive_path,
    is_remote,
    matches_unusually,
    not_excluded,
    operands,
    selects_loosely,
)
from commandmod.programs.call import Call
from commandmod.shell.access import DELETE
from commandmod.shell.streams import Output
from commandmod.world.protocols import Kind

_FORMS = ("gzip", "bzip2", "xz", "lzma", "zstd", "compress", "lzip", "lzop")
_ENDINGS = {".gz": "gzip", ".tgz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd"}


def create(call: Call, *, adding: bool) -> Outcome:
    options, target = call.options, archive_path(call)
    sources, last = operands(call)
    if not sources and not options.has("files-from"):
        return False
    sources = [_cleaned(call, source) for source in sources]
    exact = not (selects_loosely(call, last.excluded) or matches_unusually(call) or options.has("update"))
    deep = options.last("recursion", "no-recursion") != "no-recursion"
    for source in sources:
        _read(call, source, deep)
    found = values.all_succeed(call.stat(_path(source), follow=False).exists for source in sources)
    written, stored = _write(call, target, _archive(call, sources, target, exact, deep, adding))
    for source in sources if stored and exact and deep else ():
        gathering.keep(call, _path(source), source.name, not_excluded(source.excluded))
    for source in sources if options.has("remove-files") and written is not False else ():
        _remove(call, source, exact and deep)
    return values.all_succeed([written, found if exact and not options.has("ignore-failed-read") else None])


def _cleaned(call: Call, source: Named) -> Named:
    name = (source.name.rstrip("/") or "/") if isinstance(source.name, str) else source.name
    return Named(name, source.directory, () if matches_unusually(call) else source.excluded)


def _read(call: Call, source: Named, deep: bool) -> None:
    if (follow := call.options.has("dereference", "H")) or not call.stat(_path(source), follow=False).is_a(
        Kind.SYMLINK
    ):
        gathering.read_source(call, _path(source), source.name, not_excluded(source.excluded), follow=follow, deep=deep)


def _path(source: Named) -> Value:
    return source.name if source.directory == "." else values.below(source.directory, source.name)


def _archive(call: Call, sources: list[Named], target: Value, exact: bool, deep: bool, adding: bool) -> Content:
    options, view, tick = call.options, call.snapshot(), call.world.tick
    places = [(call.locate(_path(each)) if isinstance(each.name, str) else None, each) for each in sources]
    old = call.peek(target) if adding and call.stat(target).exists is not False else None
    itself = call.stat(target).physical

    @cache
    def contents() -> Contents:
        if options.has("transform", "absolute-names", "mode", "strip-components", "H") or options.undeclared:
            return NOTHING_KNOWN
        found = gathering.combine(
            gathering.gather(
                view,
                located,
                str(each.name),
                not_excluded(each.excluded),
                follow=options.has("dereference"),
                keep_broken=call.bsd,
                deep=deep,
            )
            for located, each in places
        )
        members = [
            member._replace(name=_stored_name(member.name, bsd=call.bsd), sure=member.sure and exact)
            for member in found.members
            if itself not in member.data.origins() or not member.name.endswith(str(itself).rpartition("/")[2])
        ]
        return gathering.combine([_held(old), Contents(members, found.complete)])

    def _held(archive: Content | None) -> Contents:
        from commandmod.programs.archives.reading import read_tar

        try:
            return Contents(()) if archive is None else read_tar(archive, tick)
        except Unreadable:
            return NOTHING_KNOWN

    form = options.last(*_FORMS) or ("other" if options.has("use-compress-program") else None)
    if options.has("auto-compress"):
        form = _ENDINGS.get("." + values.suffix(target).rpartition(".")[2], form)
    return Compressed(form, Archive("tar", contents)) if form else Archive("tar", contents)


def _stored_name(name: str, *, bsd: bool) -> str:
    """Without the leading `/`, and without all up to the last `..`. BSD's tar keeps a `..`."""
    if bsd:
        return name.lstrip("/") or "."
    parts = name.split("/")
    start = max((index + 1 for index, part in enumerate(parts) if part == ".."), default=0)
    return "/".join(parts[start:]).lstrip("/") or "."


def _write(call: Call, target: Value, archive: Content) -> tuple[Outcome, bool]:
    """How it went, and whether the archive is surely in a file."""
    if is_remote(call, target):
        return None, False
    if target == "-":
        call.out(archive)
        return True, isinstance(call.state.stream(1), Output)
    call.complain()
    if not call.options.has("verbose"):
        call.out("")
    outcome = call.write(target, archive)
    return outcome, outcome is not False and call.stat(target).kind is not Kind.SPECIAL


def _remove(call: Call, source: Named, exact: bool) -> None:
    takes = not_excluded(source.excluded)
    if call.options.has("dereference"):  # what a link leads to goes, and the link may stay
        call.unknown_target(_path(source), DELETE, recursive=True)
        exact = False
    if takes and isinstance(source.name, str) and exact:
        found = gathering.gather(call.world, call.locate(_path(source)), source.name, takes)
        gathering.remove_gathered(call, source.directory, found, folders=True)
        if found.complete:
            return
    call.remove(_path(source), recursive=True, optional=not exact or takes is not None)
