"""cd, pushd, popd and pwd."""

from __future__ import annotations

from commandmod.expansion.store import Store
from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell import directory
from commandmod.shell.directory import Directory, enter
from commandmod.shell.variables import Variable
from commandmod.world.protocols import Kind

_PREVIOUS = "previous directory"  # no variable's name; without a tree, OLDPWD is unknown where a relative path is not


def _cd(call: Call) -> Outcome:
    store = Store(call.context, call.state)
    if sum(isinstance(word, str) or not word.repeats for word in call.operands) > 1:
        return _arrive(call, False, call.cwd)
    path = values.generalize(call.operands) if call.operands else store.item("HOME")
    if path == "-" and call.world.blind:
        previous = store.setting(_PREVIOUS) or values.UNKNOWN
        call.out(None)
        return _arrive(call, True, Directory(previous, previous))
    if path == "-":
        path = store.item("OLDPWD")
        call.out(values.concat(path, "\n") if path and not call.zsh else "")
    if path is None:
        return _arrive(call, False, call.cwd)
    return _arrive(call, *_destination(call, path))


def _destination(call: Call, path: Value) -> tuple[Outcome, Directory]:
    if path == "":
        return True, call.cwd
    if folders := Store(call.context, call.state).setting("CDPATH"):
        path = _search(call, folders, path)
    if call.state.scope.option("cdable_vars") is not False and not call.stat(path).is_a(Kind.DIRECTORY):
        return None, directory.LOST
    chosen = call.options.last("L", "P")
    return enter(
        call.world, call.cwd, path, logically=chosen == "L" or not (chosen or call.state.scope.option("physical"))
    )


def _search(call: Call, folders: Value, path: Value) -> Value:
    """Where CDPATH leads a name."""
    if path in (".", "..") or values.prefix(path).startswith(("/", "./", "../")):
        return path
    if not isinstance(folders, str):
        return values.UNKNOWN
    for folder in folders.split(":"):
        candidate = values.below(folder or ".", path)
        if (found := call.stat(candidate).is_a(Kind.DIRECTORY)) is not False:
            call.out(None if folder else "")
            return candidate if found else values.UNKNOWN
    return path


def _arrive(
    call: Call, outcome: Outcome, place: Directory, stack: tuple[Directory, ...] | None = None, *, restack: bool = False
) -> Outcome:
    """Go there on the ways of the line on which that works."""
    state = call.state
    call.ways = []
    if outcome is not True:
        failed = state if outcome is False else state.fork()
        failed.write(failed.stream(2), content.UNKNOWN_CONTENT, optional=True)
        call.ways += failed.end(False, 1)
    if outcome is not False:
        store = Store(call.context, state)
        state.scope.set("OLDPWD", store.item("PWD"))
        if call.world.blind:
            state.scope.variables[_PREVIOUS] = Variable((call.cwd.physical,))
        state.scope.variables.pop("PWD", None)
        state.scope.directories = (place,)
        if restack:
            state.scope.stack = stack
            call.out(None)
        call.ways.insert(0, *state.end(True))
    return outcome


def _pushd(call: Call) -> Outcome:
    stack = call.state.scope.stack
    if call.options.given or any(values.prefix(word).startswith("+") for word in call.operands):
        return _arrive(call, None, directory.LOST, restack=True)
    if call.operands or (call.zsh and stack == ()):  # with nothing to swap, zsh goes home
        home = Store(call.context, call.state).item("HOME") or values.UNKNOWN
        outcome, place = _destination(call, values.generalize(call.operands or [home]))
        return _arrive(call, outcome, place, None if stack is None else (call.cwd, *stack), restack=True)
    return _return_to_top(call, (call.cwd,))


def _popd(call: Call) -> Outcome:
    return _arrive(call, None, directory.LOST, restack=True) if call.words else _return_to_top(call, ())


def _return_to_top(call: Call, leaving: tuple[Directory, ...]) -> Outcome:
    stack = call.state.scope.stack
    if not stack:
        return _arrive(call, None if stack is None else False, directory.LOST, restack=True)
    outcome, place = (True, stack[0]) if call.world.blind else _destination(call, stack[0].logical)
    return _arrive(call, outcome, place._replace(absolute=stack[0].absolute), leaving + stack[1:], restack=True)


def _dirs(call: Call) -> Outcome:
    if call.options.has("c"):
        call.state.scope.stack = ()
    return True


def _pwd(call: Call) -> Outcome:
    physically = call.options.last("L", "P") == "P" or call.state.scope.option("physical")
    if physically and call.world.renames and call.stat(call.cwd.logical).kind is not Kind.DIRECTORY:
        # Bash notices that the name has gone stale: from now on `pwd` and `$PWD` differ.
        call.state.scope.directories = (call.cwd._replace(logical=values.UNKNOWN),)
    path = call.cwd.physical if physically else call.cwd.logical
    call.out(values.concat(path, "\n") if values.prefix(path).startswith("/") else None)
    return True


PROGRAMS = (
    Program("cd", "-L, -P, -e, -@", order="first", run=_cd, lenient=True, summary="Followed, and so is its failure."),
    Program(
        "pushd", "-n", order="first", run=_pushd, lenient=True, summary="Followed; a rotation loses the directory."
    ),
    Program("popd", "-n", order="first", run=_popd, lenient=True, summary="Followed; a rotation loses the directory."),
    Program("dirs", "-c, -l, -p, -v", run=_dirs, lenient=True, summary="Touches no file."),
    Program("pwd", "-L, -P", run=_pwd, lenient=True, summary="Exact output."),
)
