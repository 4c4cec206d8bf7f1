"""status, rev-parse and ls-files, and the commands that only write what they print to a file."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.git.commands.output import listed, on_demand, some_below
from commandmod.programs.git.common import global_options
from commandmod.programs.git.state.git_call import GitCall, certain_git_call
from commandmod.programs.git.state.pathspec import Pathspec
from commandmod.programs.git.state.place import locate
from commandmod.programs.git.state.untracked import Choice, Ignored, find_untracked
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.scanner import Arguments
from commandmod.shell.access import WRITE
from commandmod.world.repository import GitError

_PLAIN_LISTING = ("z", "cached", "others", "modified", "deleted", "ignored", "exclude-standard", "full-name")


def status(call: Call) -> Outcome:
    return True if call.tested and not call.operands and certain_git_call(call) else None


def rev_parse(call: Call) -> Outcome:
    place = locate(call)
    words = [word for word in call.words if word not in ("--verify", "-q", "--quiet")]
    if words == ["--show-toplevel"] and not call.world.blind:
        if place.top:
            call.out(values.concat(place.top if isinstance(call.cwd.physical, str) else values.UNKNOWN, "\n"))
        else:
            call.out("")
        return False if place.top is None else place.sure or None
    git = certain_git_call(call)
    try:
        answer = _answer(git, words) if git else None
    except GitError:
        answer = None
    if answer is not None:
        call.out(answer + "\n")
    elif git and len(words) == 1 and isinstance(revision := words[0], str):
        call.out(on_demand(lambda: _object_id(git, revision), None))
    return None if answer is None else True


def _object_id(git: GitCall, revision: str) -> bytes | None:
    moved = git.ledger.steps or git.prefix or ".." in revision
    found = None if moved else git.repository.resolve(revision)
    return found.encode() + b"\n" if found else None


def _answer(git: GitCall, words: list[Value]) -> str | None:
    """What can be told without starting git."""
    repository, ledger, prefix = git.repository, git.ledger, git.prefix
    within = git.call.cwd.physical == git.work.absolute(prefix.removesuffix("/"))
    branch = ledger.branch
    match words:
        case ["--is-inside-work-tree"] if within:
            return "true"
        case ["--show-prefix"] if within:
            return prefix
        case ["--show-cdup"] if within:
            return "../" * prefix.count("/")
        case ["--absolute-git-dir"]:
            return repository.git_directory()
        case ["--git-dir"] if within and global_options(git.call).only("C"):
            store = repository.git_directory()
            return ".git" if not prefix and store == git.work.absolute(".git") else store
        case ["--abbrev-ref", "HEAD"] if isinstance(branch, str) and git.ledger.has_ref(branch):
            name = branch.removeprefix("refs/heads/")
            return None if git.ledger.has_ref(f"refs/tags/{name}") else name
        case ["HEAD"] if not (ledger.refs or ledger.switched):
            return repository.ref(repository.branch() or "HEAD")
    return None


def merge_base(call: Call) -> Outcome:
    """Git is asked only if a later step uses the commit."""
    git = certain_git_call(call) if call.output_used and not call.options.given else None
    if git and len(call.operands) == 2 and not git.ledger.fetched:
        tips = [git.ledger.find_later(word) for word in call.operands]

        def output() -> bytes | None:
            first, second = (tip().id for tip in tips)
            return git.repository.merge_base(first, second).encode() + b"\n" if first and second else None

        call.out(on_demand(output, None))
    return None


def ls_files(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    if not options.only(*_PLAIN_LISTING):
        return None
    separator = "\0" if options.has("z") else "\n"
    bound = None if options.has("full-name") else some_below(call.operands, separator)
    if (git := certain_git_call(call)) is None:
        call.out(bound)
        return None
    try:
        pathspec = git.pathspec(call.operands, default=git.prefix)
    except GitError:
        return None

    def output() -> Content:
        found = _list(git, options, pathspec)
        prefix, sure = "" if options.has("full-name") else git.prefix, all(sure for _, sure in found)
        return listed(git, [path for path, _ in found], prefix, separator, sure=pathspec.exact and sure)

    call.out(on_demand(output, bound))
    return None if options.has("ignored") else True


def _list(git: GitCall, options: Arguments, pathspec: Pathspec) -> list[tuple[str, bool]]:
    """Each path that is printed, and whether that is sure."""
    work, index = git.work, git.ledger.staged()
    if index.conflicts or (options.has("ignored") and not options.only("ignored", "others", "exclude-standard", "z")):
        raise GitError("this listing is not modelled")
    found = []
    if options.has("others"):
        ignored: Ignored = "no" if options.has("exclude-standard") else "too"
        if options.has("ignored"):
            ignored = "only"
        others = find_untracked(work, index.files, pathspec, Choice(ignored, repositories=True))
        found += sorted(
            ((path + "/" * nested, sure) for path, nested, sure in others), key=lambda each: values.encode(each[0])
        )
    elif options.has("ignored"):
        raise GitError("this listing is not modelled")
    for path in sorted(pathspec.select(index.files), key=values.encode):
        entry = index.files[path]
        if options.has("cached") or not options.has("others", "modified", "deleted"):
            found.append((path, entry.sure))
        if options.has("deleted") and (exists := work.stat(path).exists) is not True:
            found.append((path, exists is False))
        if options.has("modified") and path not in index.assume_unchanged and not (same := work.holds(path, entry)):
            found.append((path, same is False))
    return found


def format_patch(call: Call) -> Outcome:
    follow_option_roles(call)
    if not call.options.has("stdout", "output"):
        directory = call.options.value("output-directory") or "."
        call.mkdir(directory, parents=True)
        suffix = "" if call.options.has("numbered-files") else call.options.value("suffix") or ".patch"
        start = values.UNKNOWN_NAME if call.options.has("reroll-count") else values.concat("0", values.UNKNOWN_NAME)
        call.unknown_target(values.concat(directory, "/", start if suffix else values.UNKNOWN_NAME, suffix), WRITE)
    return None


def merge_file(call: Call) -> Outcome:
    for path in call.operands:
        call.read(path)
    if call.operands and not call.options.has("stdout", "object-id"):
        call.write(call.operands[0], None, optional=True, create=False)
    return None
