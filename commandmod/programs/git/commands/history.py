"""diff, show, log, blame and cat-file. A file whose content they print counts as read, whichever version it is."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.paths import within
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.output import WorkDiff, listed, on_demand
from commandmod.programs.git.commands.staging import updates
from commandmod.programs.git.common import global_options, is_off, revisions_and_paths
from commandmod.programs.git.state.git_call import GitCall, certain_git_call
from commandmod.programs.git.state.ledger import with_files
from commandmod.programs.git.state.pathspec import Pathspec
from commandmod.programs.git.state.place import locate
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.scanner import Arguments
from commandmod.shell.streams import Output
from commandmod.world.protocols import Kind
from commandmod.world.repository import SUBMODULE, GitError, Tree

_SUMMARIES = ("stat", "shortstat", "numstat", "name-only", "name-status", "summary", "quiet", "no-patch", "raw")
_PATCHES = ("patch", "unified", "patch-with-stat", "binary", "check", "c", "cc")  # they show lines beside a summary
_SAME_OUTPUT = ("cached", "no-color", "no-ext-diff", "output")


def log(call: Call) -> Outcome:
    follow_option_roles(call)
    if call.options.has(*_PATCHES):
        _read_named(call)
    git = certain_git_call(call) if call.tested and not call.operands else None
    return True if git and not git.ledger.refs and git.ledger.has_ref(git.ledger.branch or "HEAD") else None


def blame(call: Call) -> Outcome:
    follow_option_roles(call)
    _read_named(call)
    return None


def _read_named(call: Call) -> None:
    for word in call.operands:
        if call.stat(word).kind is Kind.FILE:
            call.read(word)


def _compares_any_files(call: Call) -> bool:
    """Git takes `--no-index` as given if one of two paths lies outside the work tree."""
    if call.options.has("no-index") or len(call.operands) != 2 or call.world.blind:
        return call.options.has("no-index")
    top, found = locate(call).top, [call.stat(word) for word in call.operands]
    inside = (isinstance(top, str) and within(info.physical or top, top) for info in found)
    return all(info.kind is not Kind.ABSENT for info in found) and not all(inside)


def _prints_content(call: Call) -> bool:
    return call.options.has(*_PATCHES) or not call.options.has(*_SUMMARIES)


def show(call: Call) -> Outcome:
    follow_option_roles(call)
    if _prints_content(call):
        _read_named(call)
    return _print_blobs(call, call.operands, plain=not call.options.given)


def cat_file(call: Call) -> Outcome:
    if call.options.has("t", "s", "e"):
        return None
    by_type = call.operands[:1] == ["blob"]
    plain = not call.options.given if by_type else call.options.only("p") and call.options.has("p")
    return _print_blobs(call, call.operands[by_type:], plain)


def _print_blobs(call: Call, words: Sequence[Value], plain: bool) -> Outcome:
    """For words such as `HEAD:src/app.py`."""
    named = [each for word in words if (each := _split_blob(word))]
    files = _read_as_files(call, [path for _, path in named]) if named else []
    git = certain_git_call(call) if plain and len(words) == len(files) == 1 else None
    if git is None or not isinstance(revision := named[0][0], str) or not isinstance(path := named[0][1], str):
        return None
    inside = posixpath.normpath(git.prefix + path) if path.startswith(("./", "../")) else path
    output = on_demand(lambda: _blob(git, revision, inside), None)
    call.out(output)
    # An empty result may be a failure. Only a line that writes the result somewhere is worth starting git for.
    return bool(output.size()) or None if call.tested and isinstance(call.state.stream(1), Output) else None


def _read_as_files(call: Call, names: Sequence[Value]) -> list[Value]:
    """Each counts as read, though the bytes come from git and not from what is there now."""
    top = locate(call).top or "."
    paths = (name if values.prefix(name).startswith(("./", "../")) else values.below(top, name) for name in names)
    files = [path for path in paths if call.stat(path).kind is not Kind.DIRECTORY]
    for file in files:
        if not (call.stat(file).edited and isinstance(call.state.stream(1), Output)):  # as in `git show :f > f`
            call.read_tree(file)
    return files


def _split_blob(word: Value) -> tuple[Value, Value] | None:
    parts = values.parts_of(word)
    for index, part in enumerate(parts):
        if isinstance(part, str) and ":" in part:
            before, _, after = part.partition(":")
            path = values.concat(after, *parts[index + 1 :])
            if not (before or index) and values.prefix(path)[1:2] == ":":  # a stage of the index
                return values.UNKNOWN, values.drop_prefix(path, 2)
            return None if values.prefix(path).startswith("/") else (values.concat(*parts[:index], before), path)
    return None


def _blob(git: GitCall, revision: str, path: str) -> Content | None:
    ledger = git.ledger
    if (ledger.fetched and revision != "HEAD") or (not revision and ledger.staged().conflicts):
        return None
    if revision:
        commit = ledger.find_commit(revision)
        files = commit.files() if commit else {}
    else:
        files = ledger.staged().files
    if (version := files.get(path)) is None:
        return None if any(each.startswith(path.rstrip("/") + "/") for each in files) else content.EMPTY
    if version.mode == SUBMODULE or not version.sure:
        return None
    return git.work.bytes_of(version, None if version.id else path)


def diff(call: Call) -> Outcome:
    options = call.options
    for path in options.values("O"):
        call.read(path)
    if no_index := _compares_any_files(call):
        for word in call.operands if _prints_content(call) else ():
            call.read_tree(word, search=call.stat(word).kind is Kind.DIRECTORY)
        if not _prints_content(call):
            call.incomplete("git lists the files that differ, wherever they are")
    elif _prints_content(call):
        _read_named(call)
    git = None if no_index else certain_git_call(call)
    output = _diff_output(git) if git else None
    if call.output_used and _prints_content(call) and not (no_index or options.has("cached")):
        output = _as_work_diff(call, output)
    file = options.value("output")
    opened = file is None or call.write(file, None if options.undeclared else output)
    call.out(output if file is None else "")
    return opened if git and not call.operands and not options.has("exit-code", "quiet", "check") else None


def _as_work_diff(call: Call, output: Content | None) -> Content | None:
    revisions, words = revisions_and_paths(call)
    if len(revisions) > 1 or any(".." in values.show(word) for word in revisions):
        return output
    return WorkDiff(output, call.own_run, next(iter(revisions), None), words, call.options.has("R"))


def _diff_output(git: GitCall) -> Content | None:
    call, options = git.call, git.call.options
    revisions, words = revisions_and_paths(call)
    if any(not isinstance(word, str) for word in call.operands) or (revisions and git.ledger.fetched):
        return None
    try:
        pathspec = git.pathspec(words)
    except GitError:
        return None
    if options.has("name-only") and options.only("name-only", "z", "diff-filter", "no-renames", *_SAME_OUTPUT):
        return on_demand(lambda: _changed_names(git, options, revisions, pathspec), None)
    if not options.only("R", *_SAME_OUTPUT) or not global_options(call).only("C", "no-pager") or len(revisions) > 1:
        return None
    if (git.prefix and words) or any(str(word).startswith("/") for word in words):
        return None
    return on_demand(lambda: _patch(git, options, revisions, [str(word) for word in words]), None)


def _patch(git: GitCall, options: Arguments, revisions: Sequence[Value], words: list[str]) -> bytes | None:
    """Git can be asked only while the line has changed nothing that it would look at."""
    repository, work, staged = git.repository, git.work, options.has("cached")
    if git.ledger.steps or any(work.is_touched(path) for path in [".gitattributes", *repository.index().files]):
        return None
    base = git.ledger.find_later(revisions[0] if revisions else "HEAD")().id
    if base is None and (revisions or staged):
        return None
    return repository.patch(base if revisions or staged else None, staged, words, reverse=options.has("R"))


def _changed_names(git: GitCall, options: Arguments, revisions: Sequence[Value], pathspec: Pathspec) -> Content:
    work = git.work
    old, new = _sides(git, options, revisions, pathspec)
    if not is_off(git.setting("diff.relative") or "") or git.ledger.staged().conflicts:
        raise GitError("this listing is not modelled")
    changed = {path: sure for path, sure in work.differences(old, new).items() if pathspec.takes(path)}
    letters = {path: "A" if path not in old else "M" if path in new else "D" for path in changed}
    # A rename is listed by its new name alone, under a letter of its own.
    exact = all(changed.values()) and (options.has("no-renames") or not {"A", "D"} <= set(letters.values()))
    exact &= not work.repository.status().intent_to_add
    wanted = options.value("diff-filter")
    if exact and isinstance(wanted, str) and wanted.isalpha():
        changed = {path: True for path, letter in letters.items() if _passes(letter, wanted)}
    elif wanted is not None:
        exact = False
    separator = "\0" if options.has("z") else "\n"
    return listed(git, sorted(changed, key=values.encode), "", separator, sure=exact)


def _passes(letter: str, wanted: str) -> bool:
    return letter.lower() not in wanted and (letter in wanted or wanted.islower())


def _sides(git: GitCall, options: Arguments, revisions: Sequence[Value], pathspec: Pathspec) -> tuple[Tree, Tree]:
    ledger, index = git.ledger, git.ledger.staged()
    if index.has_submodules():
        raise GitError("a submodule may have changed")
    names = [name or "HEAD" for word in revisions for name in str(word).split("..")]
    if len(names) > 2 or any(name.startswith(".") for name in names):
        raise GitError("this listing is not modelled")
    trees = [ledger.find_later(name)().files() for name in names]
    if len(trees) == 2:
        return trees[0], trees[1]
    if options.has("cached"):
        return trees[0] if trees else ledger.head().files(), index.files
    return trees[0] if trees else index.files, with_files(index, updates(git.work, index, pathspec)).files
