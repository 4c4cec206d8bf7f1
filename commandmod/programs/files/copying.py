"""cp, mv, install and ln."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.manner import Manner
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.files.modes import mode_change
from commandmod.world.protocols import Kind

_SHARED = (
    "-b, --backup[=CONTROL], -S --suffix=SUFFIX, -t --target-directory=DIRECTORY, -T --no-target-directory,"
    "-v --verbose, -Z, --context[=CONTEXT],"
)
_REPLACING = "-f --force, -i --interactive, -n --no-clobber, -u, --update[=WHICH], --strip-trailing-slashes,"


def _transfer(call: Call, manner: Manner, operands: Sequence[Value] | None = None) -> Outcome:
    """What all four share: which operand is the destination, and what becomes of a file that is there."""
    options, operands = call.options, call.operands if operands is None else operands
    simple = (options.value("backup") or call.variable("VERSION_CONTROL")) in ("simple", "never")
    manner = manner._replace(backup=_backup_suffix(call), keeps_numbering=not simple)
    if options.has("no-target-directory"):
        manner = manner._replace(destination="name")
    if (folder := options.value("target-directory")) is not None:
        return call.transfer(operands, folder, manner._replace(destination="directory")) if operands else False
    if operands and isinstance(last := operands[-1], Partial) and last.repeats and not last.written:
        return call.transfer(operands, values.single(last), manner)  # it may stand for sources too
    if len(operands) < 2 or (len(operands) > 2 and manner.destination == "name"):
        return None if call.world.blind else False
    return call.transfer(operands[:-1], operands[-1], manner)


def _backup_suffix(call: Call) -> str | None:
    control = call.options.value("backup") or call.variable("VERSION_CONTROL")
    if not call.options.has("b", "backup", "suffix") or control in ("none", "off"):
        return None
    suffix = call.options.value("suffix") or call.variable("SIMPLE_BACKUP_SUFFIX") or "~"
    if not isinstance(suffix, str):
        call.unsure = "the suffix of the backups is not known"
    return "#" if control in ("numbered", "t") else values.known(suffix)


def _replacing(call: Call, manner: Manner) -> Manner:
    options = call.options
    choice = options.last("interactive", "no-clobber", *(["force"] if manner.transfer == "move" else []))
    if choice == "no-clobber" or options.value("update") == "none":
        return manner._replace(existing="skip")
    agreed: Outcome = True
    if choice == "interactive":
        from commandmod.programs.files.prompts import consent

        call.complain()
        agreed = consent(call, once=len(call.operands) == 2 and call.stat(call.operands[0]).kind is Kind.FILE)
    if agreed is False:
        return manner._replace(existing="skip")
    return manner if agreed and not options.has("u", "update") else manner._replace(existing="maybe")


def _cp(call: Call) -> Outcome:
    options = call.options
    recursive = options.has("recursive", "archive")
    following = options.last("dereference", "H", "no-dereference", "d", "archive")
    manner = Manner(
        directories=recursive,
        dereference="operands" if following == "H" else "always",
        replace=options.has("remove-destination"),
        full_path=options.has("parents"),
    )
    if following not in (None, "dereference", "H") or (following is None and recursive and not options.has("link")):
        manner = manner._replace(dereference="never")
    if options.has("link", "symbolic-link"):
        manner = manner._replace(transfer="hardlink" if options.has("link") else "symlink")
        manner = manner if options.has("force", "remove-destination") else manner._replace(existing="fail")
        if recursive and manner.transfer == "symlink":
            call.unsure = "a tree of links is not modelled"
    suffix = _backup_suffix(call)
    twice = len(call.operands) == 2 and call.operands[0] == call.operands[1]
    if suffix and twice and options.has("force") and call.stat(call.operands[0]).kind is not Kind.DIRECTORY:
        backup = values.concat(call.operands[0], ".~1~" if suffix == "#" else suffix)
        return call.transfer(call.operands[:1], backup, manner)  # the manual's way to make just a backup
    return _transfer(call, _replacing(call, manner))


def _mv(call: Call) -> Outcome:
    return _transfer(call, _replacing(call, Manner(transfer="move", directories=True, dereference="never")))


def _install(call: Call) -> Outcome:
    options = call.options
    if options.has("directory"):
        return values.all_succeed(call.mkdir(path, manner=Manner(parents=True)) for path in call.operands)
    if options.has("D") and (folder := options.value("target-directory")) is not None:
        call.mkdir(folder, manner=Manner(parents=True))
    elif options.has("D") and len(call.operands) == 2 and not call.world.blind:  # even if there is no source
        parent = posixpath.dirname((values.known(call.operands[1]) or "").rstrip("/"))
        call.mkdir(parent or ".", manner=Manner(parents=True))
    change = mode_change(options.value("mode") or "755")
    manner = Manner(replace=True, parents=options.has("D"), mode=lambda _, directory: change(0, directory))
    return _transfer(call, manner._replace(existing="maybe") if options.has("compare") else manner)


def _ln(call: Call) -> Outcome:
    options, operands = call.options, call.operands
    choice = options.last("force", "interactive")
    manner = Manner(
        transfer="symlink" if options.has("symbolic") else "hardlink",
        existing="overwrite" if choice or _backup_suffix(call) else "fail",
        destination="unfollowed" if options.has("no-dereference") else "either",
        dereference="always" if options.last("logical", "physical") == "logical" else "never",
    )
    if choice == "interactive":
        manner = manner._replace(existing="maybe")
    if call.name == "link":
        manner = manner._replace(destination="name")
    elif len(operands) == 1 and not options.has("target-directory"):
        operands = [*operands, "."]
    if options.has("relative") and operands:
        folder = options.value("target-directory")
        sources, destination = (operands, folder) if folder is not None else (operands[:-1], operands[-1])
        relative = [_relative(call, source, destination, manner) for source in sources]
        operands = relative if folder is not None else [*relative, destination]
    return _transfer(call, manner, operands)


def _relative(call: Call, source: Value, destination: Value, manner: Manner) -> Value:
    """What `ln -r` puts in the link."""
    place = call.stat(destination, follow=manner.destination != "unfollowed")
    if place.kind is not Kind.DIRECTORY or call.options.has("no-target-directory"):
        place = call.stat(posixpath.dirname(destination) or "." if isinstance(destination, str) else destination)
    physical = call.stat(source).physical
    return posixpath.relpath(physical, place.physical) if physical and place.physical else source


def _rename(call: Call) -> Outcome:
    """Perl's and util-linux's differ in all but this: the files among the operands may get other names."""
    if call.options.has("no-act"):
        return None
    paths = call.operands[0 if call.options.has("e") else 1 :] or call.stdin().records()
    for path in paths:
        if call.stat(path, follow=False).exists is not False:
            call.keep(path)
            call.remove(path, recursive=True, manner=Manner(optional=True))
    return call.opaque("the names that rename gives are not modelled")


PROGRAMS = (
    Program(
        "cp",
        _SHARED + _REPLACING + "-a --archive, --copy-contents, -d, -H, -l --link, -L --dereference,"
        "-P --no-dereference, -p, --preserve[=WHAT], --no-preserve=WHAT, --parents, -r -R --recursive, -c,"
        "--reflink[=WHEN], --remove-destination, --sparse=WHEN, -s --symbolic-link, -x --one-file-system",
        run=_cp,
        quiet=True,
        summary="Reads and copies files and directories, with their content.",
    ),
    Program(
        "mv", _SHARED + _REPLACING, run=_mv, quiet=True, summary="Moves files and directories, with their content."
    ),
    Program(
        "install",
        _SHARED + "-c, -C --compare, -d --directory, -D, -g --group=GROUP, -m --mode=MODE, -o --owner=OWNER,"
        "-p --preserve-timestamps, --preserve-context",
        run=_install,
        quiet=True,
        summary="Reads and copies files, with their content; or makes directories.",
    ),
    Program(
        "ln link",
        _SHARED + "-d -F --directory, -f --force, -i --interactive, -L --logical, -n -h --no-dereference,"
        "-P --physical, -r --relative, -s --symbolic",
        run=_ln,
        quiet=True,
        summary="Makes links, which later steps follow.",
    ),
    Program(
        "rename",
        "-n --no-act --nono, -e -E=CODE",
        run=_rename,
        lenient=True,
        summary="Its files may lose their names; the new ones are opaque.",
    ),
)
