"""rm and its kin."""

from __future__ import annotations

import posixpath
from functools import partial

from commandmod.expansion import globbing
from commandmod.expansion.pieces import WRITTEN
from commandmod.expansion.store import is_exact
from commandmod.model import operations as ops
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.world.protocols import Kind


def _rm(call: Call) -> Outcome:
    options = call.options
    mode = options.last("force", "i", "interactive", *([] if call.bsd else ["I"]))
    recursive = options.has("recursive")
    few = len(call.operands) <= 3 and not recursive and is_exact(call.operands)
    agreed = _consent(call, mode, few)
    if agreed is False and not call.world.blind:
        return None
    if not call.operands:
        return mode == "force"
    agreed = None if call.bsd and options.has("I") and not few else agreed  # it counts only those that exist
    empty: ops.EmptyDirectory = "too" if options.has("dir") else "refuse"
    remove = partial(call.remove, recursive=recursive, missing_ok=mode == "force", empty_directory=empty)
    behind = [each for path in call.operands if call.bsd and recursive and (each := behind_slash(call, path))]
    outcome = values.all_succeed(
        not _is_dot(call, path) and remove(path, optional=not agreed or _is_root(path)) for path in call.operands
    )
    for directory in behind:
        remove(directory, optional=True)
    return None if behind or (outcome and _may_fail_on_bsd(call, agreed)) else outcome


def _consent(call: Call, mode: str | None, few: bool) -> Outcome:
    """The answer to its prompt. True if it asks nothing."""
    asks = mode not in (None, "force") and call.options.value("interactive") not in ("never", "no", "none")
    if not asks or (mode == "I" and few):
        return True
    from commandmod.programs.files.prompts import consent

    call.complain()
    return consent(call, once=mode == "I" or (few and len(call.operands) == 1))


def _may_fail_on_bsd(call: Call, agreed: Outcome) -> bool:
    """It counts a refusal at its prompt, and under -f a file that is named as a directory, as a failure."""
    return call.bsd and (not agreed or any(_passes_through_file(call, path) for path in call.operands))


def _passes_through_file(call: Call, path: Value) -> bool:
    """Whether something that is no directory may stand before one of its slashes."""
    if not isinstance(path, str) or call.stat(path, follow=False).exists:
        return False
    above = (path[:end] for end in range(1, len(path)) if path[end] == "/")
    return any(
        call.stat(each, follow=False).kind is not Kind.ABSENT and not call.stat(each).is_a(Kind.DIRECTORY)
        for each in above
    )


def behind_slash(call: Call, path: Value) -> str | None:
    """To a BSD kernel `link/` is the directory that the link leads to, which may then be removed or renamed."""
    if not (isinstance(path, str) and path.endswith("/") and call.stat(path.rstrip("/") or path, follow=False).link):
        return None
    info = call.stat(path)
    if info.kind is not Kind.DIRECTORY or info.physical is None:
        return None
    call.traces = {**call.traces, info.physical: call.cause(path).word}
    return info.physical


def _is_dot(call: Call, path: Value) -> bool:
    return values.basename(path) in (".", "..") and not call.world.blind


def _is_root(path: Value) -> bool:
    """GNU's rm spares `/`, but not every rm does."""
    return isinstance(path, str) and set(path) == {"/"}


def _rmdir(call: Call) -> Outcome:
    outcomes = []
    for path in call.operands:
        outcome = _remove_empty(call, path)
        while call.options.has("parents") and outcome is not False and isinstance(path, str):
            if (path := posixpath.dirname(path.rstrip("/"))) in ("", "/"):
                break
            outcome = _remove_empty(call, path)
        spared = outcome is False and call.options.has("ignore-fail-on-non-empty") and values.basename(path) != "."
        entry = path.rstrip("/") or path if isinstance(path, str) else path  # not even `link/` is followed
        outcomes.append(call.stat(entry, follow=False).is_a(Kind.DIRECTORY) if spared else outcome)
    return values.all_succeed(outcomes) if outcomes else False


def _remove_empty(call: Call, path: Value) -> Outcome:
    return not _is_dot(call, path) and call.remove(path, empty_directory="only", optional=_is_root(path))


def _unlink(call: Call) -> Outcome:
    if len(call.operands) != 1 and not call.context.frame.doubtful and is_exact(call.operands):
        return False
    optional = len(call.operands) > 1  # any one of them may be all that there is
    return values.all_succeed(call.remove(path, optional=optional) for path in call.operands)


def _shred(call: Call) -> Outcome:
    outcomes = []
    for path in call.operands:
        if values.prefix(path).startswith("/dev/"):
            from commandmod.programs.system.volumes import erase

            erase(call, path)
        outcome = False if call.stat(path).exists is False else call.write(path, None, create=False)
        outcomes.append(call.remove(path) if outcome is not False and call.options.has("u", "remove") else outcome)
    return values.all_succeed(outcomes)


def _rimraf(call: Call) -> Outcome:
    if call.options.has("dry-run"):
        return None
    for operand in call.operands:
        paths = [operand]
        if isinstance(operand, str) and not call.options.has("no-glob"):  # older versions always expand patterns
            scope = call.state.scope
            options, scope.options = scope.options, {"globstar": True, "nullglob": True}
            paths = globbing.expand([(operand, WRITTEN)], operand, call.state)
            scope.options = options
        for path in paths:
            sure = isinstance(path, str) and (path == operand or call.options.has("glob"))
            path = path if isinstance(path, str) or path.written else values.single(path)
            call.remove(path, recursive=True, missing_ok=True, optional=call.options.has("interactive") or not sure)
    return None


def _trash(call: Call) -> Outcome:
    for path in call.operands:
        call.keep(path)
    return values.all_succeed(call.remove(path, recursive=True) for path in call.operands)


def _gio_trash(call: Call) -> Outcome:
    return None if call.options.has("empty", "list", "restore") else _trash(call)


PROGRAMS = (
    Program(
        "rm",
        "-f --force, -i, -I, --interactive[=WHEN], --one-file-system, --no-preserve-root, --preserve-root[=ALL],"
        "-r -R --recursive, -d --dir, -v --verbose",
        run=_rm,
        quiet=True,
        summary="Removes files, and with `-r` directories.",
        bsd=Program(
            "rm",
            "-d (dir), -f (force), -I, -i, -P, -r -R (recursive), -v (verbose), -x",
            order="first",
            run=_rm,
            omits="P",
            quiet=True,
        ),
    ),
    Program(
        "rmdir",
        "--ignore-fail-on-non-empty, -p --parents, -v --verbose",
        run=_rmdir,
        bsd=Program("rmdir", "-p (parents), -v (verbose)", order="first", run=_rmdir, quiet=True),
        quiet=True,
        summary="Removes empty directories.",
    ),
    Program("unlink", run=_unlink, quiet=True, summary="Removes a file."),
    Program(
        "shred",
        "-f --force, -n --iterations=N, --random-source=FILE, -s --size=N, -u, --remove[=HOW], -v --verbose,"
        "-x --exact, -z --zero",
        run=_shred,
        omits="random-source",
        quiet=True,
        summary="Overwrites files, and with `-u` removes them.",
    ),
    Program(
        "rimraf del-cli",
        "-g --glob, -G --no-glob, -i --interactive, -I --no-interactive, -v --verbose, -V --no-verbose, -f --force,"
        "-r, -d --dry-run, --preserve-root, --no-preserve-root, --impl=NAME, --max-retries=N, --retry-delay=N",
        run=_rimraf,
        summary="Removes files and directories, also by patterns of its own.",
    ),
    Program(
        "trash trash-put",
        "-d --directory, -f --force, -F, -i --interactive, -r -R --recursive, -v --verbose, --trash-dir=DIRECTORY,"
        "-s --stopOnError",
        run=_trash,
        omits="*",
        summary="Removes files and directories, which survive in the trash.",
    ),
    Program(
        "gio",
        subcommands=(
            Program("trash", "-f --force, --empty, --list, --restore", run=_gio_trash, opaque=True),
            Program("remove", "-f --force", "REMOVE...", opaque=True),
            Program("cat", operands="READ...", opaque=True),
        ),
        summary="`trash`, `remove` and `cat`, on plain paths. It takes URIs too, so it stays opaque.",
    ),
)
