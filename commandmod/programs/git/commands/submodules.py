"""submodule. What it checks out is opaque, but it is known which edits that discards."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.git.commands.unmodelled import run_at
from commandmod.programs.git.state.git_call import git_calls
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.steps import REWRITE, may_change
from commandmod.programs.git.state.writer import discard_edits_in
from commandmod.programs.scanner import scan
from commandmod.world.protocols import Kind
from commandmod.world.repository import SUBMODULE, GitError

_UPDATING = Program("update", "-f --force, --depth=COUNT, -j --jobs=COUNT, --reference=PATH, --filter=SPEC")
_FOREACH = Program("foreach", "--recursive, -q --quiet", order="first")


def submodule(call: Call) -> Outcome:
    action, *rest = call.operands or ["status"]
    if action in ("status", "summary"):
        return None
    if action == "foreach":
        _foreach(call, rest)
    elif action in ("update", "deinit") and (arguments := scan(_UPDATING, rest)).has("force"):
        try:
            for directory in _checked_out(call, arguments.operands):
                _discard(call, directory, removes=action == "deinit")
        except GitError as error:
            may_change(call, locate(call), arguments.operands, REWRITE, str(error))
    return call.opaque("what git submodule does is not modelled")


def _checked_out(call: Call, words: list[Value]) -> list[str]:
    if not (gits := git_calls(call)):
        raise GitError("the state of the repository is not known")
    git = gits[0]
    paths = git.pathspec(words).select(path for path, each in git.index().files.items() if each.mode == SUBMODULE)
    directories = (git.work.absolute(path) for path in paths)
    return [each for each in directories if call.stat(each + "/.git").kind is not Kind.ABSENT]


def _discard(call: Call, directory: str, removes: bool) -> None:
    listing = call.listing(directory) if removes else None
    if listing is None:
        discard_edits_in(call, directory)
    for entry in listing.entries if listing else ():
        if entry.name != ".git":
            call.remove(f"{directory}/{entry.name}", recursive=True, discard=True)


def _foreach(call: Call, words: list[Value]) -> None:
    arguments = scan(_FOREACH, words)
    anywhere = values.concat(locate(call).top or ".", "/", values.UNKNOWN)
    try:
        directories: list[Value] = list(_checked_out(call, []))
    except GitError:
        directories = [anywhere]
    if arguments.has("recursive"):
        nested = (each for each in directories if call.stat(values.concat(each, "/.gitmodules")).kind is Kind.FILE)
        directories += [values.concat(each, "/", values.UNKNOWN) for each in nested]
    for directory in (directories or [anywhere]) if arguments.operands else ():
        run_at(call, directory, values.join(" ", arguments.operands))
