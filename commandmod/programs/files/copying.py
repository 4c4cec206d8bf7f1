"""cp, mv, install and ln."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from contextlib import nullcontext

from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.paths import within
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.files.permissions import mode_change
from commandmod.programs.files.removing import behind_slash
from commandmod.programs.makers import has_gnu_options
from commandmod.programs.scanner import scan
from commandmod.world.protocols import Kind

_SHARED = (
    "-b, --backup[=CONTROL], -S --suffix=SUFFIX, -t --target-directory=DIRECTORY, -T --no-target-directory,"
    "-v --verbose, -Z, --context[=CONTEXT],"
)
_REPLACING = "-f --force, -i --interactive, -n --no-clobber, -u, --update[=WHICH], --strip-trailing-slashes,"
_FOLLOWING: dict[str, ops.Dereference] = {
    "dereference": "always",
    "H": "operands",
    "no-dereference": "never",
    "d": "never",
    "archive": "never",
}
_BSD_CP_REFUSES = (("r", "R"), ("r", "archive"), ("c", "X"), ("link", "symbolic-link"))


def _transfer(call: Call, how: ops.Transfer, operands: Sequence[Value]) -> Outcome:
    """What all four share: which operand is the destination, and the backups."""
    how = how._replace(backup=_backup(call), careful=not call.bsd)
    if call.options.has("no-target-directory"):
        how = how._replace(destination="name")
    if (folder := call.options.value("target-directory")) is not None:
        return call.transfer(operands, folder, how._replace(destination="directory")) if operands else False
    if operands and isinstance(last := operands[-1], Partial) and last.repeats and not last.written:
        return call.transfer(operands, values.single(last), how)  # it may stand for sources too
    if len(operands) < 2 or (len(operands) > 2 and how.destination == "name" and not call.context.frame.doubtful):
        return None if call.world.blind else False
    return call.transfer(operands[:-1], operands[-1], how)


def _backup(call: Call) -> ops.Backup | None:
    if call.bsd:  # only install makes any
        ending = values.known(call.options.value("B") or ".old")
        call.unsure = call.unsure if ending else "the suffix of the backups is not known"
        return ops.Backup(ending, "simple") if ending and call.options.has("b", "B") else None
    control = call.options.value("backup") or call.variable("VERSION_CONTROL")
    if not call.options.has("b", "backup", "suffix") or control in ("none", "off"):
        return None
    suffix = call.options.value("suffix") or call.variable("SIMPLE_BACKUP_SUFFIX") or "~"
    if not isinstance(suffix, str):
        call.unsure = "the suffix of the backups is not known"
    if control in ("numbered", "t"):
        return ops.Backup(control="numbered")
    if not isinstance(suffix, str):
        return None
    return ops.Backup(suffix, "simple" if control in ("simple", "never") else "existing")


def _existing(call: Call, choice: str | None, default: ops.Existing = "overwrite") -> ops.Existing:
    """What becomes of a file that is there. `choice` is the last of the options that say so."""
    if choice == "no-clobber" or call.options.value("update") == "none":
        return "skip"
    agreed: Outcome = True
    if choice == "interactive":
        from commandmod.programs.files.prompts import consent

        call.complain()
        agreed = consent(call, once=len(call.operands) == 2 and call.stat(call.operands[0]).kind is Kind.FILE)
    if agreed is False:
        return "skip"
    return default if agreed and not call.options.has("u", "update") else "maybe"


def _cp(call: Call) -> Outcome:
    options, operands, how = call.options, call.operands, _copying(call)
    backup = _backup(call)
    twice = len(operands) == 2 and operands[0] == operands[1]
    if backup and twice and options.has("force") and call.stat(operands[0]).kind is not Kind.DIRECTORY:
        name = values.concat(operands[0], ".~1~" if backup.control == "numbered" else backup.suffix)
        return call.transfer(operands[:1], name, how)  # the manual's way to make just a backup
    existing = _existing(call, options.last("interactive", "no-clobber"), how.existing)
    return _transfer(call, how._replace(existing=existing), operands)


def _copying(call: Call) -> ops.Copy | ops.Link:
    options = call.options
    recursive, replace = options.has("recursive", "archive"), options.has("remove-destination")
    default = "archive" if recursive and not options.has("link") else "dereference"
    dereference = _FOLLOWING[options.last(*_FOLLOWING) or default]
    if not options.has("link", "symbolic-link"):
        return ops.Copy(recursive=recursive, dereference=dereference, replace=replace, full_path=options.has("parents"))
    if recursive and not options.has("link"):
        call.unsure = "a tree of links is not modelled"
    return ops.Link(
        existing="overwrite" if replace or options.has("force") else "fail",
        recursive=recursive,
        dereference=dereference,
        replace=replace,
        full_path=options.has("parents"),
        symbolic=not options.has("link"),
    )


def _bsd_cp(call: Call) -> Outcome:
    """`-r` follows links, and a source that ends in a slash stands for what is in it."""
    options = call.options
    if any(options.has(first) and options.has(second) for first, second in _BSD_CP_REFUSES):
        return False
    recursive, choice = options.has("R", "r", "archive"), options.last("interactive", "no-clobber", "force")
    choice = "interactive" if choice == "force" and options.has("interactive") else choice
    following = options.last(*_FOLLOWING, "r") or ("archive" if recursive else "dereference")
    dereference = _FOLLOWING.get(following, "always")
    how: ops.Copy | ops.Link = ops.Copy(recursive=recursive, dereference=dereference, replace=options.has("c"))
    if options.has("link", "symbolic-link"):
        existing: ops.Existing = "overwrite" if options.has("force") else "fail"
        how = ops.Link(
            existing=existing, recursive=recursive, dereference=dereference, symbolic=not options.has("link")
        )
        call.unsure = "a tree of links is not modelled" if recursive else call.unsure
    elif options.has("force") and call.operands and call.stat(call.operands[-1]).kind is Kind.ABSENT:
        how = how._replace(replace=True)  # a link that leads nowhere
    return _copy_as_bsd(call, how._replace(existing=_existing(call, choice, how.existing)), choice)


def _copy_as_bsd(call: Call, how: ops.Copy | ops.Link, choice: str | None) -> Outcome:
    if len(call.operands) < 2:
        return _transfer(call, how, call.operands)
    *named, target = call.operands
    sources = [
        contents_of(call, each) if how.recursive and values.suffix(each).endswith("/") else each for each in named
    ]
    entry = target.rstrip("/") or target if isinstance(target, str) else target
    # Versions differ on putting a directory's contents behind a link, and on a clone that would replace a link.
    unsure = (sources != named or call.options.has("c")) and call.stat(entry, follow=False).kind is Kind.SYMLINK
    if how.recursive and any(_is_inside(call, target, each) for each in named[:-1]):  # it may give up there
        unsure = True
    with call.maybe() if unsure else nullcontext():
        outcome = _transfer(call, how, [*sources, target])
    if unsure or (outcome is False and how.recursive):  # it may copy a directory into itself and succeed
        return None
    return outcome and None if choice in ("interactive", "no-clobber") else outcome  # newer ones fail if they skip


def _is_inside(call: Call, path: Value, directory: Value) -> bool:
    inner, outer = call.stat(path).physical, call.stat(directory).physical
    return bool(inner and outer and within(inner, outer))


def contents_of(call: Call, source: Value) -> Value:
    """As the source of a copy, it stands for all that is in the directory."""
    contents = values.concat(source, "." if values.suffix(source).endswith("/") else "/.")
    call.traces = {**call.traces, values.single(contents): call.cause(source).word}
    return values.repeated(contents) if isinstance(source, Partial) and source.repeats else contents


def _mv(call: Call) -> Outcome:
    options, operands = call.options, call.operands
    if len(operands) == 2 and _differ_only_in_case(call, *operands):
        call.incomplete("a name that changes only in case is not followed")
        return call.change_metadata(operands[0], follow=False) and None
    existing = _existing(call, options.last("interactive", "no-clobber", "force"))
    move = ops.Move(existing=existing, destination="unfollowed" if options.has("h") else "either")
    if options.has("h") and len(operands) > 2:
        move = move._replace(destination="directory" if call.stat(operands[-1]).exists is None else "name")
    for source in operands[:-1] if call.bsd else ():
        if directory := behind_slash(call, source):
            call.transfer([directory], operands[-1], move, optional=True)
    if call.bsd and existing == "skip":  # it looks through a link for what is in the way, and before all else
        dangles = any(call.stat(each, follow=False).link and not call.stat(each).exists for each in operands[-1:])
        return _transfer(call, move._replace(existing="maybe") if dangles else move, operands) or None
    return _transfer(call, move, operands)


def _differ_only_in_case(call: Call, first: Value, second: Value) -> bool:
    """Whether they are two spellings of one name, on a disk that ignores case."""
    names = values.show(values.basename(first)), values.show(values.basename(second))
    if names[0] == names[1] or names[0].casefold() != names[1].casefold():
        return False
    old, new = call.stat(first, follow=False), call.stat(second, follow=False)
    return old.physical is not None and old.physical == new.physical


def _install(call: Call) -> Outcome:
    options = call.options
    if options.has("directory"):
        return values.all_succeed(call.mkdir(path, parents=True) for path in call.operands)
    if options.has("D") and (folder := options.value("target-directory")) is not None:
        call.mkdir(folder, parents=True)
    elif options.has("D") and len(call.operands) == 2 and not call.world.blind:  # even if there is no source
        parent = posixpath.dirname((values.known(call.operands[1]) or "").rstrip("/"))
        call.mkdir(parent or ".", parents=True)
    change = mode_change(options.value("mode") or "755")
    copy = ops.Copy(replace=True, parents=options.has("D"), mode=lambda _, directory: change(0, directory))
    stops = call.bsd and any(call.stat(source).kind is not Kind.FILE for source in call.operands[:-2])
    with call.maybe() if stops else nullcontext():  # BSD's gives up at the first source that it can't copy
        return _transfer(call, copy._replace(existing="maybe") if options.has("compare") else copy, call.operands)


def _is_gnus_install(words: Sequence[Value]) -> bool:
    """To BSD's, `-D` takes a value."""
    return scan(_BSD_INSTALL, words).has("destdir") or has_gnu_options(_INSTALL, _BSD_INSTALL, words)


def _ln(call: Call) -> Outcome:
    options, operands = call.options, call.operands
    choice = options.last("force", "interactive")
    following = options.last("logical", "physical") or ("logical" if call.bsd else "physical")
    if call.bsd and options.has("F") and options.has("symbolic"):
        call.unsure = "versions of ln differ on which directory -F replaces"
    link = ops.Link(
        symbolic=options.has("symbolic"),
        existing="maybe" if choice == "interactive" else "overwrite" if choice or _backup(call) else "fail",
        destination="name" if call.name == "link" else "unfollowed" if options.has("no-dereference") else "either",
        dereference="always" if following == "logical" else "never",
    )
    if call.name != "link" and len(operands) == 1 and not options.has("target-directory"):
        operands = [*operands, "."]
    if options.has("relative") and operands:
        folder = options.value("target-directory")
        sources, destination = (operands, folder) if folder is not None else (operands[:-1], operands[-1])
        relative = [_relative(call, source, destination) for source in sources]
        operands = relative if folder is not None else [*relative, destination]
    return _transfer(call, link, operands)


def _relative(call: Call, source: Value, destination: Value) -> Value:
    """What `ln -r` puts in the link."""
    place = call.stat(destination, follow=not call.options.has("no-dereference"))
    if place.kind is not Kind.DIRECTORY or call.options.has("no-target-directory"):
        place = call.stat(posixpath.dirname(destination) or "." if isinstance(destination, str) else destination)
    physical = call.stat(source).physical
    return posixpath.relpath(physical, place.physical) if physical and place.physical else source


_BSD_INSTALL = Program(
    "install",
    "-B=SUFFIX, -b, -C -p (compare), -c, -d (directory), -f=FLAGS, -g=GROUP, -m (mode)=MODE, -o=OWNER, -S, -U,"
    "-v (verbose), -D (destdir)=DIRECTORY",
    order="first",
    run=_install,
    quiet=True,
    misreads=_is_gnus_install,
)
_INSTALL = Program(
    "install",
    _SHARED + "-c, -C --compare, -d --directory, -D, -g --group=GROUP, -m --mode=MODE, -o --owner=OWNER,"
    "-p --preserve-timestamps, --preserve-context",
    run=_install,
    bsd=_BSD_INSTALL,
    quiet=True,
    summary="Reads and copies files, with their content; or makes directories.",
)
PROGRAMS = (
    Program(
        "cp",
        _SHARED + _REPLACING + "-a --archive, --copy-contents, -d, -H, -l --link, -L --dereference,"
        "-P --no-dereference, -p, --preserve[=WHAT], --no-preserve=WHAT, --parents, -r -R --recursive, -c,"
        "--reflink[=WHEN], --remove-destination, --sparse=WHEN, -s --symbolic-link, -x --one-file-system",
        run=_cp,
        quiet=True,
        summary="Reads and copies files and directories, with their content.",
        bsd=Program(
            "cp",
            "-a (archive), -c, -f (force), -H, -i (interactive), -L (dereference), -l (link), -N, -n (no-clobber),"
            "-P (no-dereference), -p, -R, -r, -S, -s (symbolic-link), -v (verbose), -X, -x",
            order="first",
            run=_bsd_cp,
            quiet=True,
        ),
    ),
    Program(
        "mv",
        _SHARED + _REPLACING,
        run=_mv,
        quiet=True,
        summary="Moves files and directories, with their content.",
        bsd=Program(
            "mv", "-f (force), -h, -i (interactive), -n (no-clobber), -v (verbose)", order="first", run=_mv, quiet=True
        ),
    ),
    _INSTALL,
    Program(
        "ln link",
        _SHARED + "-d -F --directory, -f --force, -i --interactive, -L --logical, -n -h --no-dereference,"
        "-P --physical, -r --relative, -s --symbolic",
        run=_ln,
        quiet=True,
        summary="Makes links, which later steps follow.",
        bsd=Program(
            "ln link",
            "-F, -f (force), -h -n (no-dereference), -i (interactive), -L (logical), -P (physical), -s (symbolic),"
            "-v (verbose), -w",
            order="first",
            run=_ln,
            omits="F",
            quiet=True,
        ),
    ),
)
