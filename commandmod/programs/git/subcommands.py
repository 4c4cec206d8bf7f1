"""Git's subcommands and their options. Every option of one that changes files is here; of the others, those in use."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from commandmod.model import values
from commandmod.model.once import Deferred
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments

if TYPE_CHECKING:
    from commandmod.programs.git import commands
else:
    commands = Deferred("commandmod.programs.git.commands")


def _lenient(name: str, options: str = "", run: Callable[[Call], Outcome] | None = None, operands: str = "") -> Program:
    return Program(name, options, operands, lenient=True, run=run)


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

_CHANGING_FILES = (
    Program("checkout", f"{_SWITCHING}, {_RESTORING}, -b=BRANCH, -B=BRANCH, -l", run=commands.switch.checkout),
    Program(
        "switch",
        f"{_SWITCHING}, -c --create=BRANCH, -C --force-create=BRANCH, --discard-changes",
        run=commands.switch.switch,
        implies=_switch_implies,
    ),
    Program(
        "restore",
        f"{_TREE_UPDATE}, {_CONFLICTS}, {_RESTORING}, -s --source=TREE, -S --staged, -W --worktree, --ignore-unmerged",
        run=commands.restore.restore,
    ),
    Program(
        "reset",
        f"{_TREE_UPDATE}, {_PATHSPECS}, --soft, --mixed, --hard, --merge, --keep, -p --patch, -N --intent-to-add,"
        "--refresh, --no-refresh",
        run=commands.restore.reset,
    ),
    Program(
        "clean",
        "-f --force, -d, -x, -X, -e --exclude=PATTERN, -n --dry-run, -i --interactive, -q --quiet",
        run=commands.clean.clean,
    ),
    Program(
        "rm",
        f"{_PATHSPECS}, -f --force, -r, --cached, -n --dry-run, -q --quiet, --ignore-unmatch, --sparse",
        run=commands.tracked.remove,
    ),
    Program("mv", "-f --force, -k, -n --dry-run, -v --verbose, --sparse", run=commands.tracked.move),
    Program(
        "stash",
        _STASHING,
        run=commands.stash.stash,
        subcommands=(
            Program("push", _STASHING, run=commands.stash.push),
            Program("save", _STASHING, run=commands.stash.push),
            Program("pop", "-q --quiet, --index", run=commands.stash.stash_pop),
            Program("apply", "-q --quiet, --index", run=commands.stash.stash_pop),
            _lenient("drop", "-q --quiet", commands.stash.drop),
            _lenient("clear", "", commands.stash.drop),
            _lenient("list show create", "--output=WRITE"),
            _lenient("store", "", commands.unmodelled.plumbing),
            _lenient("branch", "", commands.unmodelled.moves_head),
        ),
    ),
    Program(
        "apply",
        "--check, --stat, --numstat, --summary, --apply, --index, --cached, -N --intent-to-add, -3 --3way, -p=COUNT,"
        "-R --reverse, --reject, --directory=PATH, --include=PATTERN, --exclude=PATTERN, -C=LINES, --unidiff-zero,"
        "--whitespace=ACTION, --ignore-whitespace --ignore-space-change, --recount, --inaccurate-eof, --no-add,"
        "--allow-overlap, --allow-empty, --unsafe-paths, --binary --allow-binary-replacement, -z, -v --verbose,"
        "-q --quiet, --build-fake-ancestor=WRITE, --ours, --theirs, --union",
        run=commands.apply.apply,
    ),
    Program(
        "worktree",
        subcommands=(
            _lenient(
                "add",
                "-f --force, -b=BRANCH, -B=BRANCH, -d --detach, --reason=TEXT, -q --quiet",
                commands.trees.add_worktree,
            ),
            Program("remove", "-f --force", run=commands.trees.remove_worktree),
            Program("move", "-f --force", run=commands.trees.move_worktree),
            _lenient("list lock unlock"),
            _lenient("prune", "-n --dry-run, --expire=DATE"),
        ),
    ),
    _lenient(
        "config",
        "--global, --system, --local, --worktree, -f --file=PATH, --blob=ID, --get, --get-all, --get-regexp,"
        "--get-urlmatch, --get-color, --get-colorbool, -l --list, --add, --replace-all, --unset, --unset-all,"
        "--rename-section, --remove-section, -e --edit, -t --type=TYPE, --default=VALUE, --comment=TEXT, --bool, --int",
        commands.config.config,
    ),
    _lenient(
        "init",
        "-q --quiet, --bare, -b --initial-branch=NAME, --template=PATH, --separate-git-dir=PATH, --object-format=NAME,"
        "--ref-format=NAME, --shared[=WHO]",
        commands.trees.init,
    ),
    _lenient(
        "clone",
        "--bare, --mirror, -b --branch=NAME, --depth=COUNT, -o --origin=NAME, -c --config=SETTING, --filter=SPEC,"
        "--reference=PATH, --reference-if-able=PATH, --template=PATH, --separate-git-dir=PATH, -j --jobs=COUNT,"
        "-u --upload-pack=PROGRAM, --shallow-since=DATE, --shallow-exclude=REF, --revision=REF, -q --quiet,"
        "--single-branch, --recurse-submodules --recursive[=PATH], -n --no-checkout, --no-tags, --sparse",
        commands.trees.clone,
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
        commands.queries.format_patch,
    ),
    _lenient("merge-file", "-p --stdout, -L=LABEL, --object-id, --marker-size=COUNT", commands.queries.merge_file),
    _lenient("read-tree", "-u, -m, --reset, --prefix=PATH", commands.unmodelled.read_tree),
    _lenient(
        "checkout-index", "-f --force, -a --all, --prefix=TEXT, --stdin, --temp", commands.unmodelled.checkout_index
    ),
)

_CHANGING_RECORDS = (
    Program(
        "add stage",
        f"{_PATHSPECS}, -A --all --no-ignore-removal, --no-all --ignore-removal, -u --update, -f --force, -n --dry-run,"
        "-v --verbose, -p --patch, -i --interactive, -e --edit, -N --intent-to-add, --refresh, --renormalize,"
        "--chmod=MODE, --ignore-errors, --ignore-missing, --sparse, --no-warn-embedded-repo",
        lenient=True,
        run=commands.staging.add,
    ),
    _lenient(
        "commit",
        f"{_PATHSPECS}, -m --message=TEXT, -F --file=READ, -a --all, -n --no-verify, --verify, --amend, --no-edit,"
        "-e --edit, -q --quiet, -v --verbose, -s --signoff, -S --gpg-sign[=KEY], --no-gpg-sign, --allow-empty,"
        "--allow-empty-message, -C --reuse-message=COMMIT, -c --reedit-message=COMMIT, --fixup=COMMIT, --squash=COMMIT,"
        "--author=NAME, --date=DATE, --reset-author, --trailer=TEXT, --cleanup=MODE, -t --template=READ, -o --only,"
        "-i --include, -p --patch, --interactive, --dry-run, --short, --porcelain, --long, -u --untracked-files[=MODE]",
        commands.staging.commit,
    ),
    Program(
        "branch",
        "-d --delete, -D, -m --move, -M, -c --copy, -C, -f --force, -q --quiet, -r --remotes, -a --all, -l --list,"
        "-v --verbose, -t --track[=MODE], --no-track, -u --set-upstream-to=REF, --show-current, --sort=KEY,"
        "--format=FORMAT, --points-at=OBJECT, --create-reflog",
        lenient=True,
        run=commands.refs.branch,
        implies=_branch_implies,
    ),
    _lenient(
        "tag",
        "-d --delete, -f --force, -a --annotate, -s --sign, -m --message=TEXT, -F --file=READ, -u --local-user=KEY,"
        "-l --list, --sort=KEY, --format=FORMAT, --create-reflog",
        commands.refs.tag,
    ),
    Program(
        "push",
        f"{_VERIFYING}, -f --force, --force-with-lease[=REF], --no-force-with-lease, --force-if-includes, -d --delete,"
        "--mirror, --prune, --all --branches, --tags, --follow-tags, -u --set-upstream, -n --dry-run, --atomic,"
        "-q --quiet, -v --verbose, --porcelain, --progress, -o --push-option=TEXT, --repo=URL, --signed[=WHEN],"
        "--receive-pack --exec=PROGRAM, --recurse-submodules=MODE, -4 --ipv4, -6 --ipv6",
        lenient=True,
        run=commands.refs.push,
        implies=_push_implies,
    ),
    _lenient(
        "fetch",
        "-f --force, -p --prune, --all, -t --tags, -q --quiet, --depth=COUNT, -j --jobs=COUNT, --upload-pack=PROGRAM",
        commands.refs.fetch,
    ),
    _lenient("remote", "-v --verbose", commands.refs.remote),
    _lenient("update-ref", "-d, -m=TEXT, --stdin, --no-deref", commands.unmodelled.plumbing),
    _lenient("update-index", "--assume-unchanged, --skip-worktree", commands.unmodelled.plumbing),
    _lenient("replace", "-d --delete, -f --force", commands.unmodelled.plumbing),
    _lenient("symbolic-ref", "-d --delete, -q --quiet, --short, -m=TEXT", commands.unmodelled.symbolic_ref),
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
        commands.unmodelled.moves_head,
    ),
    _lenient(
        "pull", f"{_VERIFYING}, -r --rebase[=HOW], --ff-only, -f --force, --autostash", commands.unmodelled.moves_head
    ),
    _lenient(
        "rebase",
        f"{_SEQUENCING}, {_VERIFYING}, -i --interactive, --onto=COMMIT, --root, -x --exec=CODE, -s --strategy=NAME,"
        "-f --force-rebase --no-ff, --autosquash, --autostash",
        commands.unmodelled.moves_head,
    ),
    _lenient(
        "cherry-pick revert", f"{_SEQUENCING}, -n --no-commit, -m --mainline=PARENT", commands.unmodelled.moves_head
    ),
    _lenient("am", f"{_SEQUENCING}, -n --no-verify, -3 --3way", commands.unmodelled.moves_head),
    _lenient("filter-branch filter-repo", "-f --force", commands.unmodelled.moves_head),
    _lenient("sparse-checkout mergetool rerere", "", commands.unmodelled.moves_head),
    Program("bisect", order="none", run=commands.unmodelled.bisect),
    Program("submodule", "-q --quiet, --cached", order="first", lenient=True, run=commands.unmodelled.submodule),
)

_READING = (
    _lenient(
        "status",
        "-s --short, -b --branch, --porcelain[=VERSION], -u --untracked-files[=MODE], --ignored[=MODE], -z",
        commands.queries.status,
    ),
    _lenient("diff", f"{_DIFFING}, --cached --staged, --no-index", commands.history.diff),
    _lenient("log whatchanged", _WALKING, commands.history.log),
    _lenient("show", _WALKING, commands.history.show),
    _lenient("blame annotate", "-L=RANGE, --contents=READ, --output=WRITE", commands.history.blame),
    _lenient("cat-file", "-p, -t, -s, -e", commands.history.cat_file),
    Program("rev-parse", order="none", run=commands.queries.rev_parse),
    _lenient(
        "ls-files",
        "-z, -c --cached, -o --others, -m --modified, -d --deleted, -i --ignored, --exclude-standard, --full-name,"
        "-x --exclude=PATTERN, -X --exclude-from=READ, -s --stage, --error-unmatch",
        commands.queries.ls_files,
    ),
    _lenient(
        "grep",
        "-e=PATTERN, -f=READ, -l --files-with-matches --name-only, -z --null, -i --ignore-case, -F --fixed-strings,"
        "-E --extended-regexp, -I, -n --line-number, -q --quiet, --full-name, --no-index, --untracked, --cached,"
        "--exclude-standard, --no-exclude-standard, --recurse-submodules, -O --open-files-in-pager[=PAGER],"
        "-A --after-context=LINES, -B --before-context=LINES, -C -NUM --context=LINES, -m --max-count=COUNT,"
        "--max-depth=COUNT, --threads=COUNT",
        commands.grep.grep,
    ),
    _lenient("diff-tree diff-index diff-files range-diff rev-list shortlog", "--output=WRITE"),
    _lenient("hash-object", "-t=TYPE, --path=PATH, -w, --stdin", operands="READ..."),
    _lenient(
        "ls-tree ls-remote merge-base merge-tree describe name-rev cherry show-ref show-branch for-each-ref fsck "
        "count-objects check-ignore check-attr check-ref-format check-mailmap verify-commit verify-tag verify-pack "
        "patch-id stripspace var version help"
    ),
)

SUBCOMMANDS = (*_READING, *_CHANGING_RECORDS, *_CHANGING_FILES, *_MOVING_HEAD)
