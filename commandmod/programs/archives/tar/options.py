"""tar's options, and what its jobs take from them alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from commandmod.globs import patterns
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Value
from commandmod.programs.archives.gathering import Takes
from commandmod.programs.call import Call

OPTIONS = (
    "-A --catenate --concatenate, -c --create, --delete, -d --diff --compare, -r --append, --test-label, -t --list,"
    "-u --update, -x --extract --get, -f --file=ARCHIVE, -C --directory=DIRECTORY, -T --files-from=READ,"
    "-X --exclude-from=READ, --add-file=NAME, --exclude=PATTERN, --exclude-vcs, --exclude-vcs-ignores,"
    "--exclude-backups, --exclude-caches, --exclude-caches-all, --exclude-caches-under, --exclude-tag=NAME,"
    "--exclude-tag-all=NAME, --exclude-tag-under=NAME, --exclude-ignore=NAME, --exclude-ignore-recursive=NAME, --null,"
    "--no-recursion, --recursion, --verbatim-files-from, --anchored, --no-anchored, --ignore-case, --wildcards,"
    "--no-wildcards, --wildcards-match-slash, --no-wildcards-match-slash, --keep-directory-symlink, --keep-newer-files,"
    "-k --keep-old-files, --no-overwrite-dir, --one-top-level[=DIRECTORY], --overwrite, --overwrite-dir,"
    "--recursive-unlink, --remove-files, --skip-old-files, -U --unlink-first, -W --verify, -O --to-stdout,"
    "--to-command=CODE, --atime-preserve[=HOW], --clamp-mtime, --delay-directory-restore, --group=NAME, --mode=MODE,"
    "--mtime=DATE, -m --touch, -o --no-same-owner, --no-same-permissions, --numeric-owner, --owner=NAME, --same-owner,"
    "-p --preserve-permissions --same-permissions, --sort=ORDER, --acls, --no-acls, --selinux, --no-selinux, --xattrs,"
    "--no-xattrs, --xattrs-exclude=MASK, --xattrs-include=MASK, --no-mac-metadata, --disable-copyfile, --force-local,"
    "-F --info-script --new-volume-script=CODE, -b --blocking-factor=N, -B --read-full-records, -i --ignore-zeros,"
    "--record-size=N, -H --format=FORMAT, --posix, --pax-option=TEXT, -V --label=TEXT, -a --auto-compress,"
    "-I --use-compress-program=CODE, -j --bzip2, -J --xz, --lzip, --lzma, --lzop, --zstd, -z --gzip --gunzip --ungzip,"
    "-Z --compress --uncompress, --backup[=CONTROL], --suffix=TEXT, --hard-dereference, -h --dereference,"
    "-K --starting-file=NAME, --newer-mtime=DATE, -N --newer --after-date=DATE, --one-file-system, -P --absolute-names,"
    "--strip-components=N, --transform --xform=EXPRESSION, --checkpoint[=N], --checkpoint-action=ACTION, --full-time,"
    "--index-file=WRITE, --volno-file=WRITE, -g --listed-incremental=EDIT, -l --check-links, --totals[=SIGNAL], --utc,"
    "-v --verbose, --warning=KEYWORD, --ignore-failed-read, --occurrence[=N], -S --sparse, --show-transformed-names"
)
BSD_OPTIONS = (
    "-c --create, -r --append, -t --list, -u --update, -x --extract, -f --file=ARCHIVE, -C --directory --cd=DIRECTORY,"
    "-T -I --files-from=READ, -X --exclude-from=READ, --exclude=PATTERN, --exclude-vcs, --include=PATTERN, --null,"
    "-n --no-recursion --norecurse, --keep-newer-files, -k (skip-old-files) --keep-old-files,"
    "-U --unlink-first --unlink, -O --to-stdout, -m --modification-time, -o --no-same-owner, --same-owner,"
    "--no-same-permissions, --numeric-owner, --options=TEXT,"
    "-p --preserve-permissions --same-permissions, --uid=N, --gid=N, --uname=NAME, --gname=NAME, --owner=NAME,"
    "--group=NAME, --acls, --no-acls, --xattrs, --no-xattrs, --fflags, --no-fflags, --mac-metadata, --no-mac-metadata,"
    "--disable-copyfile, --hfsCompression, --nopreserveHFSCompression, --nodump, --safe-writes, --no-safe-writes,"
    "-b --block-size --blocking-factor=N, -B --read-full-blocks, --ignore-zeros, --format=FORMAT, --posix,"
    "-a --auto-compress, --use-compress-program=CODE, -j -y --bzip2 --bzip --bunzip2, -J --xz, --lzip, --lzma, --lzop,"
    "--zstd, -z --gzip --gunzip, -Z --compress --uncompress, -h -L --dereference, -H, --newer=DATE, --newer-mtime=DATE,"
    "--one-file-system, -P --absolute-names --absolute-paths --insecure, --strip-components=N, -s (transform)=PATTERN,"
    "-l --check-links, --totals, -v --verbose, -q --fast-read, -S"
)
_VERSION_CONTROL = ".git .gitignore .gitattributes .gitmodules .svn .hg .hgignore .hgtags .bzr .bzrignore CVS RCS SCCS"


class Named(NamedTuple):
    """An operand, with what the options before it say."""

    name: Value
    directory: Value
    excluded: Sequence[Value]


def archive_path(call: Call) -> Value:
    return call.options.value("file") or call.variable("TAPE") or "-"


def is_remote(call: Call, path: Value) -> bool:
    return values.prefix(path).partition("/")[0].find(":") > 0 and not (call.bsd or call.options.has("force-local"))


def operands(call: Call) -> tuple[list[Named], Named]:
    """The names, from the command and from `-T`; then how things stand after the last option."""
    found: list[Named] = []
    state = Named("", ".", ())
    for option, value in _in_order(call):
        if option is None or option == "add-file":
            found.append(state._replace(name=value))
        elif option == "directory":
            state = state._replace(directory=value if state.directory == "." else values.below(state.directory, value))
        elif option == "files-from":
            names = call.input(value)[1].records("\0" if call.options.has("null") else "\n")
            found += (state._replace(name=name) for name in names if name)
        elif option == "exclude-from":
            state = state._replace(excluded=(*state.excluded, *call.input(value)[1].records()))
        elif option in ("exclude", "exclude-vcs"):
            state = state._replace(excluded=(*state.excluded, *([value] if value else _VERSION_CONTROL.split())))
    return found, state


def _in_order(call: Call) -> Iterator[tuple[str | None, Value]]:
    if call.bsd:
        yield from _in_bsd_order(call)
        return
    done = 0
    for option in call.options.given:
        yield from ((None, operand) for operand in call.operands[done : option.position])
        yield option.name, option.value or ""
        done = option.position
    yield from ((None, operand) for operand in call.operands[done:])


def _in_bsd_order(call: Call) -> Iterator[tuple[str | None, Value]]:
    """Options count for all names, but for a `-C` among those that it packs."""
    given = sorted(call.options.given, key=lambda option: option.name == "files-from")
    yield from ((option.name, option.value or "") for option in given)
    words, packs = iter(call.operands), call.options.has("create", "append", "update")
    for word in words:
        if packs and values.prefix(word).startswith("-C"):
            yield "directory", values.drop_prefix(word, 2) or next(words, "")
        else:
            yield None, word


def not_excluded(excluded: Sequence[Value]) -> Takes | None:
    """A pattern may match any run of whole components. One that is not known is taken to match nothing."""
    tests = [patterns.matcher(each) for each in excluded if isinstance(each, str) and each]

    def takes(name: str, _is_directory: bool) -> bool:
        parts = name.rstrip("/").split("/")
        runs = ("/".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end))
        return not any(test(run) for run in runs for test in tests)

    return takes if tests else None


def selects_loosely(call: Call, excluded: Sequence[Value]) -> bool:
    """Whether options that we don't evaluate may leave members out."""
    names = [option.name for option in call.options.given]
    by_tag = any(name.startswith("exclude-") and name not in ("exclude-from", "exclude-vcs") for name in names)
    others = ("newer", "newer-mtime", "listed-incremental", "starting-file", "occurrence", "one-file-system")
    by_tag |= call.options.has("include", "nodump", "fast-read", "H")
    return by_tag or call.options.has(*others) or not all(isinstance(each, str) for each in excluded)


def matches_unusually(call: Call) -> bool:
    return call.options.has("anchored", "no-anchored", "ignore-case", "no-wildcards", "no-wildcards-match-slash")
