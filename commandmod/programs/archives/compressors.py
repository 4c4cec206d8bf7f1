"""gzip, bzip2, xz and zstd, which put a compressed file in the place of a plain one, and back."""

from __future__ import annotations

from commandmod.model import content, limits, values
from commandmod.model import operations as ops
from commandmod.model.content import Content
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.archives.gathering import gather
from commandmod.programs.archives.packed import Compressed, Unreadable, expand, expand_lazily, form_of
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import DELETE, WRITE
from commandmod.shell.streams import Output
from commandmod.world.protocols import Kind


class _Format(NamedTuple):
    name: str
    endings: dict[str, str]  # the first is the one that it adds; each with what replaces it on unpacking
    also_reads: tuple[str, ...] = ()


_FORMATS = {
    "gz": _Format("gzip", {".gz": "", ".tgz": ".tar", ".taz": ".tar", ".z": "", ".Z": "", "-gz": ""}, ("compress",)),
    "bz": _Format("bzip2", {".bz2": "", ".bz": "", ".tbz2": ".tar", ".tbz": ".tar"}),
    "xz": _Format("xz", {".xz": "", ".txz": ".tar", ".lzma": "", ".tlz": ".tar"}, ("lzma", "lzip")),
    "lz": _Format("lzma", {".lzma": "", ".tlz": ".tar"}),
    "zs": _Format("zstd", {".zst": "", ".tzst": ".tar", ".gz": "", ".xz": ""}, ("gzip", "xz", "lzma", "lz4")),
}


class _Job(NamedTuple):
    format: _Format
    unpacks: bool
    keeps: bool


def _compressor(call: Call) -> Outcome:
    options, name = call.options, call.name
    form = _FORMATS.get(name.removeprefix("un").replace("bun", "b")[:2], _FORMATS["gz"])
    if options.has("format") and options.value("format") != "auto":
        call.unsure = call.unsure or f"what --format makes {name} do is not known"
    unpacks = options.has("decompress") or (("un" in name or "cat" in name) and not options.has("compress"))
    job = _Job(form, unpacks, options.last("keep", "rm") != "rm" if form.name == "zstd" else options.has("keep"))
    if options.has("list", "test"):
        return call.inputs(call.operands)[0] and None
    outcomes = []
    for path in call.operands or ["-"]:
        if options.has("recursive") and call.stat(path).kind in (Kind.DIRECTORY, Kind.UNKNOWN):
            outcomes.append(_each_below(call, job, path))
        else:
            outcomes.append(_one(call, job, path))
    if not call.printed:
        call.out("")
    call.complain()
    return values.all_succeed(outcomes)


def _prints(call: Call) -> bool:
    return call.options.has("stdout") or "cat" in call.name


def _each_below(call: Call, job: _Job, directory: Value) -> Outcome:
    found = gather(call.world, call.locate(directory), values.show(directory))
    for member in found.members:
        if member.kind is not Kind.DIRECTORY:
            _one(call, job, member.name)
    if _prints(call):
        call.read_tree(directory)
        call.out(None)
    elif not found.complete:
        call.unknown_target(directory, WRITE if job.keeps else WRITE | DELETE, recursive=True)
    return None


def _one(call: Call, job: _Job, path: Value) -> Outcome:
    output = call.options.value("o")
    if job.format.name == "gzip" and job.unpacks and path != "-" and call.stat(path, follow=False).exists is False:
        path = longer if call.stat(longer := values.concat(path, ".gz")).kind is Kind.FILE else path
    if (path != "-" and not _prints(call)) or output is not None:
        return _replace(call, job, path, output or _new_name(call, job, path))
    outcome, source = call.input(path)
    if outcome is False:
        return False
    if job.unpacks:
        result = expand_lazily(source, call.world.tick)
        call.out(result if form_of(source) in (job.format.name, *job.format.also_reads) else None)
        return None
    call.out(Compressed(job.format.name, source))
    if path != "-" and isinstance(call.state.stream(1), Output):
        call.keep(path)
    return outcome


def _new_name(call: Call, job: _Job, path: Value) -> Value | None:
    """None if the program passes the file over."""
    endings, own = job.format.endings, call.options.value("suffix")
    if own is not None and not isinstance(own, str):
        return values.concat(values.prefix(path).rpartition("/")[0] or ".", "/", Hole.NAME)
    endings = {own: "", **endings} if own else endings
    ending = next((ending for ending in endings if values.suffix(path).endswith(ending)), None)
    if not job.unpacks:
        forced = call.options.has("force") and job.format.name == "gzip"
        done = ending and job.format.name != "zstd" and not (job.format.name == "xz" and ending in (".lzma", ".tlz"))
        return None if done and not forced else values.concat(path, next(iter(endings)))
    if call.options.has("name"):  # the name is taken from inside the file
        return values.concat(values.prefix(path).rpartition("/")[0] or ".", "/", Hole.NAME)
    if ending is None:
        if not isinstance(path, str):
            return path
        return path + ".out" if job.format.name == "bzip2" else None
    *start, last = values.parts_of(path)
    return values.concat(*start, str(last).removesuffix(ending), endings[ending])


def _replace(call: Call, job: _Job, path: Value, new: Value | None) -> Outcome:
    forced = call.options.has("force")
    info = call.stat(path, follow=False)
    tolerant = forced or (job.keeps and job.format.name in ("xz", "lzma"))
    if info.is_a(Kind.SYMLINK) and not tolerant:
        return None if job.format.name == "zstd" else False
    if new is None:
        call.incomplete(f"{call.name} opens a file that it then passes over")
        return None
    outcome, source = call.input(path)
    if outcome is False:
        return False
    free = True if forced else values.negate(call.stat(new, follow=False).exists)
    result, readable = _unpacked(call, job, source) if job.unpacks else (Compressed(job.format.name, source), True)
    alone = None if info.linked and not (tolerant or job.format.name == "zstd") else True  # it refuses a hard link
    proceeds = values.all_succeed([outcome, free, readable, alone])
    if proceeds is False:
        call.incomplete(f"{call.name} may leave a file that it has begun, or copy one that it can't unpack")
        return False
    mode = call.stat(path).mode
    existing: ops.Existing = "overwrite" if forced else "skip"
    written = call.write(new, result, existing=existing, replace=True, mode=lambda *_: mode, optional=not proceeds)
    if written is not False and path != "-":
        call.keep(path)
        if not job.keeps:
            call.remove(path, optional=not (proceeds and written))
    return written and proceeds


def _unpacked(call: Call, job: _Job, source: Content) -> tuple[Content, Outcome]:
    """What it holds, and whether the program can read it."""
    form = form_of(source)
    if form is None:
        return content.UNKNOWN_CONTENT, None
    if form not in (job.format.name, *job.format.also_reads):
        passed_on = call.options.has("force") and job.format.name != "gzip"
        return content.UNKNOWN_CONTENT, None if passed_on or (source.read() or b"").startswith(b"PK") else False
    try:
        result = expand(source, limits.BYTES_READ, call.world.tick)
    except Unreadable:  # some damage, such as bytes after the end, is let pass
        return content.UNKNOWN_CONTENT, None
    return content.Lazy(lambda: result, source), True


_SHARED = (
    "-c --stdout --to-stdout, -d --decompress --uncompress, -f --force, -k --keep, -t --test, -q --quiet, -v --verbose,"
    "-NUM, --best"
)
_SUMMARY = "Replaces each file by a compressed one, or back with exact content."

PROGRAMS = (
    Program(
        "gzip gunzip zcat gzcat pigz unpigz",
        f"{_SHARED}, --fast, -l --list, -n --no-name, -N --name, -r --recursive, -S --suffix=SUFFIX, --rsyncable,"
        "--synchronous, -p --processes=N",
        run=_compressor,
        summary=_SUMMARY,
    ),
    Program("bzip2 bunzip2 bzcat", f"{_SHARED}, --fast, -z --compress, -s --small", run=_compressor, summary=_SUMMARY),
    Program(
        "xz unxz xzcat lzma unlzma lzcat",
        f"{_SHARED}, --fast, -z --compress, -l --list, -S --suffix=SUFFIX, -F --format=FORMAT, -C --check=CHECK,"
        "-e --extreme, -T --threads=N, -M --memlimit=SIZE, --block-size=SIZE, --no-sparse, -Q --no-warn, --robot",
        run=_compressor,
        summary=_SUMMARY,
    ),
    Program(
        "zstd unzstd zstdcat",
        f"{_SHARED}, -z --compress, -l --list, -o=WRITE, --rm, -r --recursive, -T --threads[=N], --ultra, --fast[=N],"
        "--long[=N], --adapt, --no-progress, --progress, --check, --no-check, --rsyncable, --format=FORMAT",
        run=_compressor,
        summary="Writes a compressed or plain file beside each, and removes that with `--rm`.",
    ),
    Program("zless zmore zdiff zcmp", "", "READ...", lenient=True, summary="Reads its files."),
)
