"""rsync: its options, and copies to and from other machines."""

from __future__ import annotations

from commandmod.globs.rsync import Filters
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives import gathering
from commandmod.programs.archives.rsync.mirroring import Mirror, Source, deletes, enabled
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.copying import may_be_remote, reach
from commandmod.programs.network.remote import remote_path
from commandmod.programs.roles import act
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import Kind


def _rsync(call: Call) -> Outcome:
    options = call.options
    if call.unsure and all(name.startswith("no-") for name in options.undeclared):  # any option can be turned off
        call.unsure = None
    for option in options.given:
        if option.value is not None and option.name in ("log-file", "password-file", "write-batch"):
            act(call, option.role, option.value)
    filters = _filters(call)
    _reach_other_machines(call)
    if len(call.operands) < 2 or options.has("dry-run", "list-only"):
        local = [path for path in call.operands if remote_path(path) is None]
        call.look_at(local, "always" if options.has("copy-links") else "starts")
        return None
    if deletes(options) and not _enters_directories(call):
        return False
    *paths, destination = call.operands
    fetched = [remote for path in paths if (remote := remote_path(path)) is not None]
    if fetched:
        return None if remote_path(destination) is not None else _download(call, fetched, destination)
    sources = _sources(call, paths)
    for source in sources:
        _read(call, source, filters)
    if remote_path(destination) is None:
        return Mirror(call, filters, sources, destination).run()
    for source in sources if options.has("remove-source-files") else ():
        call.keep(source.path)
        call.remove(source.path, recursive=True, optional=True)
    return None


def _read(call: Call, source: Source, filters: Filters) -> None:
    follow = call.options.has("copy-links")
    kind = call.stat(source.path, follow=follow).kind
    if kind is not Kind.SYMLINK and (kind is not Kind.DIRECTORY or _enters_directories(call)):
        gathering.read_source(call, source.path, source.name, filters.takes if filters.rules else None, follow=follow)


def _enters_directories(call: Call) -> bool:
    return enabled(call.options, "recursive") or call.options.has("dirs")


def _reach_other_machines(call: Call) -> None:
    options = call.options
    remote = [place for place in call.operands if remote_path(place) is not None]
    if remote and options.has("rsh", "rsync-path"):
        call.incomplete("rsync is told which program to connect with")
    lists = len(call.operands) < 2 or options.has("dry-run", "list-only")
    if not lists and may_be_remote(call.operands[-1]):
        _upload(call, call.operands[:-1], call.operands[-1])
        return
    for place in remote:
        reach(call, Does.DELETE if options.has("remove-source-files") and not lists else Does.READ, place)


def _upload(call: Call, paths: list[Value], destination: Value) -> None:
    reach(call, Does.MODIFY, destination, [call.peek(path) for path in paths])
    if deletes(call.options) and remote_path(destination) is not None:
        loss = f"the files at {values.show(destination)} that the source lacks"
        reach(call, Does.DELETE, destination, loss="" if call.options.has("backup", "backup-dir") else loss)


def _sources(call: Call, paths: list[Value]) -> list[Source]:
    if (listing := call.options.value("files-from")) is not None:
        lines = call.input(listing)[1].records("\0" if call.options.has("from0") else "\n")
        names = [line.lstrip("/") if isinstance(line, str) else line for line in lines]
        listed = [name for name in names if name and not values.prefix(name).startswith(("#", ";"))]
        return [Source(values.concat(paths[0], "/", name), _whole_name(name)) for name in listed]
    if call.options.has("relative"):
        return [Source(path, _whole_name(path)) for path in paths]
    return [Source(path, _name(path)) for path in paths]


def _name(path: Value) -> Value:
    """What a source is called at the destination. With a trailing slash it stands for its contents, and has none."""
    name = values.basename(path)
    return "" if values.suffix(path).endswith("/") or name in (".", "..") else name


def _whole_name(path: Value) -> Value:
    if not isinstance(path, str) or ".." in path.split("/"):
        return values.UNKNOWN
    return "/".join(part for part in path.rpartition("/./")[2].split("/") if part not in ("", "."))


def _download(call: Call, fetched: list[Value], destination: Value) -> Outcome:
    accesses = WRITE | DELETE if deletes(call.options) else WRITE
    into = call.stat(destination).kind is Kind.DIRECTORY and not call.options.has("relative", "files-from")
    for path in fetched:
        name = _name(path)
        plain = into and name and not any(character in values.show(name) for character in "*?[~")
        call.unknown_target(values.below(destination, name) if plain else destination, accesses, recursive=True)
    return None


def _filters(call: Call) -> Filters:
    filters = Filters(exact=not call.options.has("cvs-exclude", "F"))
    for option in call.options.given:
        kind, _, from_file = option.name.partition("-")
        if option.value is not None and kind in ("include", "exclude", "filter"):
            for line in call.input(option.value)[1].records() if from_file else [option.value]:
                if not (from_file and (line == "" or values.prefix(line).startswith(("#", ";")))):
                    filters.add(kind, line)
    return filters


PROGRAMS = (
    Program(
        "rsync",
        "-a --archive, -r --recursive, -d --dirs, -R --relative, -l --links, -L --copy-links, -k --copy-dirlinks,"
        "-K --keep-dirlinks, --copy-unsafe-links, --safe-links, -n --dry-run, --list-only, -c --checksum, -u --update,"
        "-I --ignore-times, --size-only, --existing --ignore-non-existing, --ignore-existing, --inplace, --append,"
        "--append-verify, --mkpath, -b --backup, --backup-dir=DIRECTORY, --suffix=SUFFIX, --delete, --del,"
        "--delete-before, --delete-during, --delete-delay, --delete-after, --delete-excluded, --force, --max-delete=N,"
        "--remove-source-files --remove-sent-files, --max-size=SIZE, --min-size=SIZE, -m --prune-empty-dirs,"
        "--exclude=PATTERN, --exclude-from=READ, --include=PATTERN, --include-from=READ, -f --filter=RULE, -F,"
        "-C --cvs-exclude, --files-from=READ, -0 --from0, --compare-dest=DIRECTORY, --copy-dest=DIRECTORY,"
        "--link-dest=DIRECTORY, -x --one-file-system, --ignore-errors, --ignore-missing-args, -v --verbose, -q --quiet,"
        "--info=FLAGS, --debug=FLAGS, -H --hard-links, -p --perms, -E --executability, --chmod=MODE, --chown=OWNER,"
        "-A --acls, -X --xattrs, -o --owner, -g --group, -D, --devices, --specials, -t --times, -U --atimes,"
        "-N --crtimes, -O --omit-dir-times, -J --omit-link-times, --super, --fake-super, -S --sparse, -W --whole-file,"
        "-B --block-size=SIZE, -e --rsh=PROGRAM, --rsync-path=PROGRAM, --partial, --partial-dir=DIRECTORY, -P,"
        "--progress, --delay-updates, --numeric-ids, --usermap=MAP, --groupmap=MAP, --timeout=N, --contimeout=N,"
        "-@ --modify-window=N, -T --temp-dir=DIRECTORY, -y --fuzzy, -z --compress, --compress-level=N, --port=N,"
        "--compress-choice=NAME, -s --secluded-args --protect-args, --stats, -h --human-readable, -8 --8-bit-output,"
        "-i --itemize-changes, --out-format=FORMAT, --log-file=APPEND, --log-file-format=FORMAT, --password-file=READ,"
        "--write-batch=WRITE, --bwlimit=RATE, -4 --ipv4, -6 --ipv6, --no-motd, --no-recursive --no-r,"
        "--no-links --no-l, --no-perms --no-p, --no-owner --no-o, --no-group --no-g, --no-times --no-t",
        "SOURCE... DESTINATION",
        run=_rsync,
        omits="filter F cvs-exclude compare-dest copy-dest link-dest partial-dir temp-dir rsh rsync-path write-batch",
        summary="Local copies file by file, with `--delete` and filters. Uploads are reads; downloads are unknown.",
    ),
)
