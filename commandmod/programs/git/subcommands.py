"""Git's subcommands and their options. Every option of one that changes files is here; of the others, those in use."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments


def _in(path: str) -> Callable[[Call], Outcome]:
    """A function in `commands`, whose module is imported only when it is called."""
    return lambda call: _imported(path)(call)


@cache
def _imported(path: str) -> Callable[[Call], Outcome]:
    module, _, name = path.partition(".")
    function: Callable[[Call], Outcome] = getattr(import_module(f"{__package__}.commands.{module}"), name)
    return function


def _lenient(name: str, options: str = "", run: str | None = None, operands: str = "") -> Program:
    return Program(name, options, operands, lenient=True, run=_in(run) if run else None)


def _push_implies(arguments: Arguments) -> Iterator[str]:
    refspecs = [values.prefix(word) for word in arguments.operands]
    if arguments.has("mirror") or any(refspec.startswith("+") for refspec in refspecs):
        yield "force"
    deletes = any(word.removeprefix("+").startswith(":") and word.strip("+:") for word in refspecs)
    if deletes or arguments.has("mirror", "prune"):
        yield "delete"


def _branch_implies(arguments: Arguments) -> Iterator[str]:
    for capital, name in (("D", "delete"), ("M", "move"), ("C", "copy")):
        if arguments.has(capital) or (arguments.has(name) and arguments.has("force")):
            yield from (capital, name, "force")


def _switch_implies(arguments: Arguments) -> Iterator[str]:
    if arguments.has("force", "discard-changes"):
        yield from ("force", "discard-changes")


_PATHSPECS = "--pathspec-from-file=FILE, --pathspec-file-nul"
_TREE_UPDATE = "-q --quiet, --progress, --no-progress, --recurse-submodules[=WHEN], --no-recurse-submodules"
_CONFLICTS = "-m --merge, --conflict=STYLE"
_SWITCHING = (
    f"{_TREE_UPDATE}, {_CONFLICTS}, -f --force, -d --detach, -t --track[=MODE], --no-track, --guess, --no-guess,"
    "--orphan=BRANCH, --overwrite-ignore, --no-overwrite-ignore, --ignore-other-worktrees"
)
_RESTORING = f"{_PATHSPECS}, -p --patch, -2 --ours, -3 --theirs, --overlay, --no-overlay, --ignore-skip-worktree-bits"
_STASHING = (
    f"{_PATHSPECS}, -q --quiet, -m --message=TEXT, -p --patch, -S --staged, -k --keep-index, --no-keep-index,"
    "-u --include-untracked, --no-include-untracked, -a --all"
)
_DIFFING = (
    "--output=WRITE, -p -u --patch, -s --no-patch, -z, --raw, --stat[=WIDTH], --shortstat, --numstat, --summary,"
    "--name-only, --name-status, --diff-filter=LETTERS, --no-renames, --color[=WHEN], --no-color, --no-ext-diff,"
    "--quiet, --exit-code, --check, -U --unified[=LINES], -S=TEXT, -G=PATTERN, -I=PATTERN, -O=READ,"
    "-w --ignore-all-space"
)
_WALKING = (
    f"{_DIFFING}, -n -NUM --max-count=COUNT, --oneline, --graph, --all, --decorate[=STYLE], --pretty[=FORMAT],"
    "--format[=FORMAT], --grep=PATTERN, --author=PATTERN, --since --after=DATE, --until --before=DATE, -L=RANGE"
)
_VERIFYING = "--no-verify, --verify"
_SEQUENCING = "--abort, --continue, --skip, --quit, -X --strategy-option=OPTION"
_UNSTASHING = "-q --quiet, --index"

_CHANGING_FILES = (
    Program("checkout", f"{_SWITCHING}, {_RESTORING}, -b=BRANCH, -B=BRANCH, -l", run=_in("switch.checkout")),
    Program(
        "switch",
        f"{_SWITCHING}, -c --create=BRANCH, -C --force-create=BRANCH, --discard-changes",
        run=_in("switch.switch"),
        implies=_switch_implies,
    ),
    Program(
        "restore",
        f"{_TREE_UPDATE}, {_CONFLICTS}, {_RESTORING}, -s --source=TREE, -S --staged, -W --worktree, --ignore-unmerged",
        run=_in("restore.restore"),
    ),
    Program(
        "reset",
        f"{_TREE_UPDATE}, {_PATHSPECS}, --soft, --mixed, --hard, --merge, --keep, -p --patch, -N --intent-to-add,"
        "--refresh, --no-refresh",
        run=_in("reset.reset"),
    ),
    Program(
        "clean",
        "-f --force, -d, -x, -X, -e --exclude=PATTERN, -n --dry-run, -i --interactive, -q --quiet",
        run=_in("clean.clean"),
    ),
    Program(
        "rm",
        f"{_PATHSPECS}, -f --force, -r, --cached, -n --dry-run, -q --quiet, --ignore-unmatch, --sparse",
        run=_in("tracked.remove"),
    ),
    Program("mv", "-f --force, -k, -n --dry-run, -v --verbose, --sparse", run=_in("tracked.move")),
    Program(
        "stash",
        _STASHING,
        run=_in("stash.stash"),
        subcommands=(
            Program("push", _STASHING, run=_in("stash.push")),
            Program("save", _STASHING, run=_in("stash.save")),
            Program("pop", _UNSTASHING, run=_in("stash.bring_back")),
            Program("apply", _UNSTASHING, run=_in("stash.bring_back")),
            _lenient("drop", "-q --quiet", "stash.drop"),
            _lenient("clear", "", "stash.clear"),
            _lenient("list show create", "--output=WRITE"),
            _lenient("store", "", "unfollowed.changes_records"),
            _lenient("branch", "", "unfollowed.moves_head"),
        ),
    ),
    Program(
        "apply",
        "--check, --stat, --numstat, --summary, --apply, --index, --cached, -N --intent-to-add, -3 --3way, -p=COUNT,"
        "-R --reverse, --reject, --directory=PATH, --include=PATTERN, --exclude=PATTERN, -C=LINES, --unidiff-zero,"
        "--whitespace=ACTION, --ignore-whitespace --ignore-space-change, --recount, --inaccurate-eof, --no-add,"
        "--allow-overlap, --allow-empty, --unsafe-paths, --binary --allow-binary-replacement, -z, -v --verbose,"
        "-q --quiet, --build-fake-ancestor=WRITE, --ours, --theirs, --union",
        run=_in("apply.apply"),
    ),
    Program(
        "worktree",
        subcommands=(
            _lenient(
                "add", "-f --force, -b=BRANCH, -B=BRANCH, -d --detach, --reason=TEXT, -q --quiet", "trees.add_worktree"
            ),
            Program("remove", "-f --force", run=_in("trees.remove_worktree")),
            Program("move", "-f --force", run=_in("trees.move_worktree")),
            _lenient("list lock unlock"),
            _lenient("prune", "-n --dry-run, --expire=DATE"),
        ),
    ),
    _lenient(
        "config",
        "--global, --system, --local, --worktree, -f --file=PATH, --blob=ID, --get, --get-all, --get-regexp,"
        "--get-urlmatch, --get-color, --get-colorbool, -l --list, --add, --replace-all, --unset, --unset-all,"
        "--rename-section, --remove-section, -e --edit, -t --type=TYPE, --default=VALUE, --comment=TEXT, --bool, --int",
        "config.config",
    ),
    _lenient(
        "init",
        "-q --quiet, --bare, -b --initial-branch=NAME, --template=PATH, --separate-git-dir=PATH, --object-format=NAME,"
        "--ref-format=NAME, --shared[=WHO]",
        "trees.init",
    ),
    _lenient(
        "clone",
        "--bare, --mirror, -b --branch=NAME, --depth=COUNT, -o --origin=NAME, -c --config=SETTING, --filter=SPEC,"
        "--reference=PATH, --reference-if-able=PATH, --template=PATH, --separate-git-dir=PATH, -j --jobs=COUNT,"
        "-u --upload-pack=PROGRAM, --shallow-since=DATE, --shallow-exclude=REF, --revision=REF, -q --quiet,"
        "--single-branch, --recurse-submodules --recursive[=PATH], -n --no-checkout, --no-tags, --sparse",
        "trees.clone",
    ),
    _lenient("archive", "-o --output=WRITE, --format=NAME, --prefix=PATH, --add-file=READ, --remote=URL"),
    Program(
        "bundle",
        subcommands=(
            Program("create", "-q --quiet, --progress, --version=NUMBER", "WRITE REVISION...", lenient=True),
            _lenient("verify list-heads unbundle", operands="READ"),
        ),
    ),
    _lenient(
        "format-patch",
        "-o --output-directory=PATH, --output=WRITE, --stdout, --suffix=TEXT, --numbered-files, -NUM,"
        "-v --reroll-count=NUMBER",
        "queries.format_patch",
    ),
    _lenient("merge-file", "-p --stdout, -L=LABEL, --object-id, --marker-size=COUNT", "queries.merge_file"),
    _lenient("read-tree", "-u, -m, --reset, --prefix=PATH", "unfollowed.read_tree"),
    _lenient("checkout-index", "-f --force, -a --all, --prefix=TEXT, --stdin, --temp", "unfollowed.checkout_index"),
)

_CHANGING_RECORDS = (
    Program(
        "add stage",
        f"{_PATHSPECS}, -A --all --no-ignore-removal, --no-all --ignore-removal, -u --update, -f --force, -n --dry-run,"
        "-v --verbose, -p --patch, -i --interactive, -e --edit, -N --intent-to-add, --refresh, --renormalize,"
        "--chmod=MODE, --ignore-errors, --ignore-missing, --sparse, --no-warn-embedded-repo",
        lenient=True,
        run=_in("staging.add"),
    ),
    _lenient(
        "commit",
        f"{_PATHSPECS}, -m --message=TEXT, -F --file=READ, -a --all, -n --no-verify, --verify, --amend, --no-edit,"
        "-e --edit, -q --quiet, -v --verbose, -s --signoff, -S --gpg-sign[=KEY], --no-gpg-sign, --allow-empty,"
        "--allow-empty-message, -C --reuse-message=COMMIT, -c --reedit-message=COMMIT, --fixup=COMMIT, --squash=COMMIT,"
        "--author=NAME, --date=DATE, --reset-author, --trailer=TEXT, --cleanup=MODE, -t --template=READ, -o --only,"
        "-i --include, -p --patch, --interactive, --dry-run, --short, --porcelain, --long, -u --untracked-files[=MODE]",
        "staging.commit",
    ),
    Program(
        "branch",
        "-d --delete, -D, -m --move, -M, -c --copy, -C, -f --force, -q --quiet, -r --remotes, -a --all, -l --list,"
        "-v --verbose, -t --track[=MODE], --no-track, -u --set-upstream-to=REF, --show-current, --sort=KEY,"
        "--format=FORMAT, --points-at=OBJECT, --create-reflog",
        lenient=True,
        run=_in("refs.branch"),
        implies=_branch_implies,
    ),
    _lenient(
        "tag",
        "-d --delete, -f --force, -a --annotate, -s --sign, -m --message=TEXT, -F --file=READ, -u --local-user=KEY,"
        "-l --list, --sort=KEY, --format=FORMAT, --create-reflog",
        "refs.tag",
    ),
    Program(
        "push",
        f"{_VERIFYING}, -f --force, --force-with-lease[=REF], --no-force-with-lease, --force-if-includes, -d --delete,"
        "--mirror, --prune, --all --branches, --tags, --follow-tags, -u --set-upstream, -n --dry-run, --atomic,"
        "-q --quiet, -v --verbose, --porcelain, --progress, -o --push-option=TEXT, --repo=URL, --signed[=WHEN],"
        "--receive-pack --exec=PROGRAM, --recurse-submodules=MODE, -4 --ipv4, -6 --ipv6",
        lenient=True,
        run=_in("refs.push"),
        implies=_push_implies,
    ),
    _lenient(
        "fetch",
        "-f --force, -p --prune, --all, -t --tags, -q --quiet, --depth=COUNT, -j --jobs=COUNT, --upload-pack=PROGRAM",
        "refs.fetch",
    ),
    _lenient("remote", "-v --verbose", "refs.remote"),
    _lenient("update-ref", "-d, -m=TEXT, --stdin, --no-deref", "unfollowed.changes_records"),
    _lenient("update-index", "--assume-unchanged, --skip-worktree", "unfollowed.changes_records"),
    _lenient("replace", "-d --delete, -f --force", "unfollowed.changes_records"),
    _lenient("symbolic-ref", "-d --delete, -q --quiet, --short, -m=TEXT", "unfollowed.symbolic_ref"),
    _lenient("reflog", "--expire=DATE, --expire-unreachable=DATE, --all, -n -NUM --max-count=COUNT, --output=WRITE"),
    _lenient("gc", "--prune[=DATE], --aggressive, --force, --auto"),
    _lenient("notes", "-m --message=TEXT, -F --file=READ, -f --force"),
    _lenient("prune prune-packed repack pack-refs commit-graph commit-tree write-tree mktree mktag"),
)

_MOVING_HEAD = (
    _lenient(
        "merge",
        f"{_SEQUENCING}, {_VERIFYING}, -m --message=TEXT, -F --file=READ, -s --strategy=NAME, --ff-only, --no-ff, --ff,"
        "--squash, --no-commit, --no-edit, -n --no-stat",
        "unfollowed.moves_head",
    ),
    _lenient("pull", f"{_VERIFYING}, -r --rebase[=HOW], --ff-only, -f --force, --autostash", "unfollowed.moves_head"),
    _lenient(
        "rebase",
        f"{_SEQUENCING}, {_VERIFYING}, -i --interactive, --onto=COMMIT, --root, -x --exec=CODE, -s --strategy=NAME,"
        "-f --force-rebase --no-ff, --autosquash, --autostash",
        "unfollowed.moves_head",
    ),
    _lenient("cherry-pick revert", f"{_SEQUENCING}, -n --no-commit, -m --mainline=PARENT", "unfollowed.moves_head"),
    _lenient("am", f"{_SEQUENCING}, -n --no-verify, -3 --3way", "unfollowed.moves_head"),
    _lenient("filter-branch filter-repo", "-f --force", "unfollowed.moves_head"),
    _lenient("sparse-checkout mergetool rerere", "", "unfollowed.moves_head"),
    Program("bisect", order="none", run=_in("unfollowed.bisect")),
    Program("submodule", "-q --quiet, --cached", order="first", lenient=True, run=_in("unfollowed.submodule")),
)

_LOOKING = (
    _lenient(
        "status",
        "-s --short, -b --branch, --porcelain[=VERSION], -u --untracked-files[=MODE], --ignored[=MODE], -z",
        "queries.status",
    ),
    _lenient("diff", f"{_DIFFING}, --cached --staged, --no-index", "history.diff"),
    _lenient("log whatchanged", _WALKING, "history.log"),
    _lenient("show", _WALKING, "history.show"),
    _lenient("blame annotate", "-L=RANGE, --contents=READ, --output=WRITE", "history.blame"),
    _lenient("cat-file", "-p, -t, -s, -e", "history.cat_file"),
    Program("rev-parse", order="none", run=_in("queries.rev_parse")),
    _lenient(
        "ls-files",
        "-z, -c --cached, -o --others, -m --modified, -d --deleted, -i --ignored, --exclude-standard, --full-name,"
        "-x --exclude=PATTERN, -X --exclude-from=READ, -s --stage, --error-unmatch",
        "queries.ls_files",
    ),
    _lenient(
        "grep",
        "-e=PATTERN, -f=READ, -l --files-with-matches --name-only, -z --null, -i --ignore-case, -F --fixed-strings,"
        "-E --extended-regexp, -I, -n --line-number, -q --quiet, --full-name, --no-index, --untracked, --cached,"
        "--exclude-standard, --no-exclude-standard, --recurse-submodules, -O --open-files-in-pager[=PAGER],"
        "-A --after-context=LINES, -B --before-context=LINES, -C -NUM --context=LINES, -m --max-count=COUNT,"
        "--max-depth=COUNT, --threads=COUNT",
        "grep.grep",
    ),
    _lenient("diff-tree diff-index diff-files range-diff rev-list shortlog", "--output=WRITE"),
    _lenient("hash-object", "-t=TYPE, --path=PATH, -w, --stdin", operands="READ..."),
    _lenient(
        "ls-tree ls-remote merge-base merge-tree describe name-rev cherry show-ref show-branch for-each-ref fsck "
        "count-objects check-ignore check-attr check-ref-format check-mailmap verify-commit verify-tag verify-pack "
        "patch-id stripspace var version help"
    ),
)

SUBCOMMANDS = (*_LOOKING, *_CHANGING_RECORDS, *_CHANGING_FILES, *_MOVING_HEAD)
