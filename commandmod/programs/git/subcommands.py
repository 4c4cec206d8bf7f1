"""Git's subcommands and their options. An option that is not here leaves a forecast incomplete."""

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
_COLOR = "--color[=WHEN], --no-color"
_DIFFING = (
    f"{_COLOR}, --output=WRITE, -p -u --patch, -s --no-patch, -z, --raw, --stat[=WIDTH], --shortstat, --numstat,"
    "--summary, --name-only, --name-status, --diff-filter=LETTERS, --no-renames, --no-ext-diff, --no-textconv,"
    "--quiet, --exit-code, --check, -U --unified[=LINES], -S=TEXT, -G=PATTERN, -I=PATTERN, -O=READ,"
    "-w --ignore-all-space, -b --ignore-space-change, --ignore-space-at-eol, --ignore-blank-lines, --ignore-cr-at-eol,"
    "-M --find-renames[=RATE], -C --find-copies[=RATE], --find-copies-harder, -B --break-rewrites[=RATE], -R,"
    "-D --irreversible-delete, -a --text, -W --function-context, --binary, --full-index, --abbrev[=LENGTH], --minimal,"
    "--patience, --histogram, --diff-algorithm=NAME, --word-diff[=MODE], --word-diff-regex=PATTERN, --relative[=PATH],"
    "--color-words[=PATTERN], --color-moved[=MODE], --compact-summary, --dirstat[=HOW], --stat-width=N, --stat-count=N,"
    "--patch-with-stat, --no-prefix, --src-prefix=TEXT, --dst-prefix=TEXT, --submodule[=FORMAT], --pickaxe-regex,"
    "--pickaxe-all, --ignore-submodules[=WHEN], --inter-hunk-context=LINES, --find-object=ID, -c, --cc, -m, -r, -t"
)
_CHOOSING_COMMITS = (
    "-n -NUM --max-count=COUNT, --skip=COUNT, --all, --branches[=PATTERN], --tags[=PATTERN], --remotes[=PATTERN],"
    "--glob=PATTERN, --exclude=PATTERN, --grep=PATTERN, --author=PATTERN, --committer=PATTERN, --all-match, --not,"
    "--invert-grep, -i --regexp-ignore-case, -E --extended-regexp, -F --fixed-strings, -P --perl-regexp, --merges,"
    "--since --after=DATE, --until --before=DATE, --no-merges, --first-parent, --min-parents=N, --max-parents=N,"
    "--ancestry-path[=COMMIT], --full-history, --simplify-by-decoration, --reverse, --topo-order, --date-order,"
    "--left-right, --left-only, --right-only, --cherry, --cherry-pick, --cherry-mark, --boundary, --no-walk[=HOW],"
    "-g --walk-reflogs, --reflog, --merge, --parents, --children, --oneline, --graph, --pretty[=FORMAT],"
    "--format[=FORMAT], --date=FORMAT, --relative-date, --abbrev-commit, --no-abbrev, --no-abbrev-commit"
)
_WALKING = (
    f"{_DIFFING}, {_CHOOSING_COMMITS}, --decorate[=STYLE], --no-decorate, -L=RANGE, --follow, --source, --full-diff,"
    "--notes[=REF], --no-notes, --show-signature, --no-show-signature, --diff-merges=HOW, --use-mailmap"
)
_LISTING_REFS = (
    f"{_COLOR}, --sort=KEY, --format=FORMAT, --points-at=OBJECT, --merged[=COMMIT], --no-merged[=COMMIT],"
    "--contains[=COMMIT], --no-contains[=COMMIT], -i --ignore-case, --column[=HOW], --no-column"
)
_CONFIGURING = (
    "--global, --system, --local, --worktree, -f --file=PATH, --blob=ID, --get, --get-all, --get-regexp,"
    "--get-urlmatch, --get-color, --get-colorbool, -l --list, --add, --replace-all, --unset, --unset-all,"
    "--rename-section, --remove-section, -e --edit, -t --type=TYPE, --default=VALUE, --comment=TEXT, --bool, --int,"
    "--show-origin, --show-scope, --name-only, -z --null, --path, --includes, --all"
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
            _lenient("list show", f"{_WALKING}, --include-untracked, --only-untracked"),
            _lenient("create", "", commands.unmodelled.changes_store),
            _lenient("store", "-m --message=TEXT", commands.unmodelled.plumbing),
            _lenient("branch", "", commands.stash.branch),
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
            _lenient("list", "--porcelain, -z, -v --verbose"),
            _lenient("lock unlock prune", "-n --dry-run, --expire=DATE", commands.unmodelled.changes_store),
        ),
    ),
    Program(
        "config",
        _CONFIGURING,
        subcommands=(Program("get list set unset rename-section remove-section edit", _CONFIGURING, order="first"),),
        lenient=True,
        run=commands.config.config,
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
    Program(
        "archive",
        "-o --output=WRITE, --format=NAME, --prefix=PATH, --add-file=READ, --remote=URL",
        lenient=True,
        omits="remote",
    ),
    Program(
        "bundle",
        subcommands=(
            Program("create", "-q --quiet, --progress, --version=NUMBER", "WRITE REVISION...", lenient=True),
            _lenient("verify list-heads", operands="READ"),
            Program("unbundle", operands="READ", lenient=True, omits="*"),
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
        "checkout-index",
        "-f --force, -a --all, -u --index, -q --quiet, --prefix=TEXT, --stdin, --temp",
        commands.unmodelled.checkout_index,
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
        "-i --include, -p --patch, --interactive, --dry-run, --short, --porcelain, --long, -u --untracked-files[=MODE],"
        "--no-signoff, --no-status, --no-post-rewrite",
        commands.staging.commit,
    ),
    Program(
        "branch",
        f"{_LISTING_REFS}, -d --delete, -D, -m --move, -M, -c --copy, -C, -f --force, -q --quiet, -r --remotes,"
        "-a --all, -l --list, -v --verbose, -t --track[=MODE], --no-track, -u --set-upstream-to=REF, --unset-upstream,"
        "--show-current, --create-reflog, --abbrev[=LENGTH], --no-abbrev",
        lenient=True,
        run=commands.refs.branch,
        implies=_branch_implies,
    ),
    _lenient(
        "tag",
        f"{_LISTING_REFS}, -d --delete, -f --force, -a --annotate, -s --sign, --no-sign, -m --message=TEXT,"
        "-F --file=READ, -u --local-user=KEY, -l --list, -n[=LINES], -v --verify, --create-reflog",
        commands.refs.tag,
    ),
    Program(
        "push",
        f"{_VERIFYING}, -f --force, --force-with-lease[=REF], --no-force-with-lease, --force-if-includes, -d --delete,"
        "--mirror, --prune, --all --branches, --tags, --follow-tags, -u --set-upstream, -n --dry-run, --atomic,"
        "-q --quiet, -v --verbose, --porcelain, --progress, -o --push-option=TEXT, --repo=URL, --signed[=WHEN],"
        "--receive-pack --exec=PROGRAM, --recurse-submodules=MODE, -4 --ipv4, -6 --ipv6,"
        "--no-follow-tags, --no-progress",
        lenient=True,
        run=commands.push.push,
        implies=_push_implies,
    ),
    _lenient(
        "fetch",
        "-f --force, -p --prune, --no-prune, -P --prune-tags, --all, -m --multiple, -t --tags, -n --no-tags,"
        "-v --verbose, --progress, --depth=COUNT, --deepen=COUNT, --unshallow, --filter=SPEC, --dry-run, --atomic,"
        "-j --jobs=COUNT, --no-recurse-submodules, --no-write-fetch-head, --upload-pack=PROGRAM, -q --quiet",
        commands.remotes.fetch,
    ),
    _lenient(
        "remote",
        "-v --verbose, --push, --all, -n --dry-run, -p --prune, -f --fetch, -t --track=BRANCH, -m --master=BRANCH,"
        "--add, -a --auto, -d --delete",
        commands.remotes.remote,
    ),
    _lenient("update-ref", "-d, -m=TEXT, --stdin, --no-deref", commands.refs.update_ref),
    _lenient("update-index", "--assume-unchanged, --skip-worktree", commands.unmodelled.plumbing),
    _lenient("replace", "-d --delete, -f --force", commands.unmodelled.plumbing),
    _lenient("symbolic-ref", "-d --delete, -q --quiet, --short, -m=TEXT", commands.refs.symbolic_ref),
    _lenient("reflog", f"{_WALKING}, --expire=DATE, --expire-unreachable=DATE, --dry-run", commands.rewriting.reflog),
    _lenient("gc prune repack", "--prune[=DATE], --aggressive, --force, --auto", commands.rewriting.gc),
    _lenient("notes", "-m --message=TEXT, -F --file=READ, -f --force", commands.unmodelled.changes_store),
    _lenient(
        "prune-packed pack-refs commit-graph commit-tree write-tree mktree mktag merge-tree",
        run=commands.unmodelled.changes_store,
    ),
)

_MOVING_HEAD = (
    _lenient(
        "merge",
        f"{_SEQUENCING}, {_VERIFYING}, -m --message=TEXT, -F --file=READ, -s --strategy=NAME, --ff-only, --no-ff, --ff,"
        "--squash, --no-commit, --no-edit, -n --no-stat",
        commands.merging.merge,
    ),
    _lenient("pull", f"{_VERIFYING}, -r --rebase[=HOW], --ff-only, -f --force, --autostash", commands.merging.merge),
    _lenient(
        "rebase",
        f"{_SEQUENCING}, {_VERIFYING}, -i --interactive, --onto=COMMIT, --root, -x --exec=CODE, -s --strategy=NAME,"
        "-f --force-rebase --no-ff, --autosquash, --autostash",
        commands.merging.merge,
    ),
    *(
        _lenient(name, f"{_SEQUENCING}, -n --no-commit, -m --mainline=PARENT", commands.merging.merge)
        for name in ("cherry-pick", "revert")
    ),
    _lenient("am", f"{_SEQUENCING}, -n --no-verify, -3 --3way", commands.merging.merge),
    _lenient("filter-branch filter-repo", "-f --force, --analyze, --dry-run", commands.rewriting.filter_history),
    _lenient("sparse-checkout mergetool rerere", "", commands.unmodelled.changes_files),
    Program("bisect", order="none", run=commands.unmodelled.bisect),
    Program("submodule", "-q --quiet, --cached", order="first", lenient=True, run=commands.submodules.submodule),
)

_READING = (
    _lenient(
        "status",
        "-s --short, -b --branch, --porcelain[=VERSION], -u --untracked-files[=MODE], --ignored[=MODE], -z,"
        "--long, -v --verbose, --show-stash, --ahead-behind, --no-ahead-behind, --renames, --no-renames, --no-column,"
        "--ignore-submodules[=WHEN]",
        commands.queries.status,
    ),
    _lenient(
        "diff",
        f"{_DIFFING}, --cached --staged, --no-index, --merge-base, --ours, --theirs, --base",
        commands.history.diff,
    ),
    _lenient("log whatchanged", _WALKING, commands.history.log),
    _lenient("show", _WALKING, commands.history.show),
    _lenient(
        "blame annotate",
        "-L=RANGE, --contents=READ, --output=WRITE, -w, -s, -l, -t, -c, -b, -e --show-email, -n --show-number,"
        "-f --show-name, -p --porcelain, --line-porcelain, -M[=COUNT], -C[=COUNT], --date=FORMAT, --since=DATE, --root,"
        "--abbrev[=LENGTH], --first-parent, --ignore-rev=COMMIT, --ignore-revs-file=READ, --reverse",
        commands.history.blame,
    ),
    _lenient("cat-file", "-p, -t, -s, -e, --batch-check[=FORMAT], --batch-all-objects", commands.history.cat_file),
    Program("rev-parse", order="none", inert=True, run=commands.queries.rev_parse),
    _lenient(
        "ls-files",
        "-z, -c --cached, -o --others, -m --modified, -d --deleted, -i --ignored, --exclude-standard, --full-name,"
        "-x --exclude=PATTERN, -X --exclude-from=READ, -s --stage, --error-unmatch, -u --unmerged, -t, -v, --eol,"
        "--directory, --no-empty-directory, --deduplicate, --recurse-submodules, --format=FORMAT",
        commands.queries.ls_files,
    ),
    _lenient(
        "grep",
        "-e=PATTERN, -f=READ, -l --files-with-matches --name-only, -z --null, -i --ignore-case, -F --fixed-strings,"
        "-E --extended-regexp, -I, -n --line-number, -q --quiet, --full-name, --no-index, --untracked, --cached,"
        "--exclude-standard, --no-exclude-standard, --recurse-submodules, -O --open-files-in-pager[=PAGER],"
        "-A --after-context=LINES, -B --before-context=LINES, -C -NUM --context=LINES, -m --max-count=COUNT,"
        f"--max-depth=COUNT, --threads=COUNT, {_COLOR}, -w --word-regexp, -v --invert-match, -c --count, -h, -H,"
        "-o --only-matching, -L --files-without-match, -P --perl-regexp, -G --basic-regexp, -a --text, --column,"
        "-p --show-function, -W --function-context, --heading, --break, --and, --or, --not, --all-match, -r",
        commands.grep.grep,
    ),
    _lenient("diff-tree diff-index diff-files range-diff", f"{_WALKING}, --cached, --root, --no-commit-id"),
    _lenient("rev-list", f"{_CHOOSING_COMMITS}, --output=WRITE, --count, --objects, --quiet"),
    _lenient(
        "shortlog", "--output=WRITE, -s --summary, -n --numbered, -e --email, --all, --no-merges, --since=DATE, -NUM"
    ),
    _lenient("hash-object", "-t=TYPE, --path=PATH, --stdin, --no-filters", operands="READ..."),
    _lenient("for-each-ref", f"{_LISTING_REFS}, --count=COUNT", commands.refs.list_refs),
    _lenient(
        "ls-remote",
        "-h --heads, -b --branches, -t --tags, --refs, --symref, --get-url, --exit-code, -q --quiet, --sort=KEY,"
        "--upload-pack=PROGRAM",
        commands.remotes.ls_remote,
    ),
    _lenient(
        "ls-tree", "-r, -d, -t, -l --long, -z, --name-only, --full-name, --full-tree, --abbrev[=N], --format=TEXT"
    ),
    _lenient(
        "merge-base", "-a --all, --is-ancestor, --fork-point, --octopus, --independent", commands.queries.merge_base
    ),
    _lenient(
        "describe name-rev",
        "--tags, --all, --always, --long, --abbrev[=LENGTH], --dirty[=MARK], --exact-match, --contains, --name-only,"
        "--match=PATTERN, --exclude=PATTERN, --first-parent",
    ),
    _lenient("show-ref", "--heads, --branches, --tags, --head, --verify, -q --quiet, -s --hash[=N], -d --dereference"),
    _lenient(
        "check-ignore check-attr", "-v --verbose, -q --quiet, -n --non-matching, --no-index, --stdin, -z, -a --all"
    ),
    _lenient("credential credential-osxkeychain credential-store credential-manager", "", commands.remotes.credential),
    _lenient("check-ref-format", "--branch, --normalize, --allow-onelevel"),
    _lenient(
        "fsck", "--full, --dangling, --no-dangling, --unreachable, --no-reflogs, --connectivity-only, --no-progress"
    ),
    _lenient("cherry count-objects", "-v --verbose, -H --human-readable"),
    Program("verify-pack", "-v --verbose", lenient=True, omits="*"),
    _lenient("show-branch check-mailmap verify-commit verify-tag patch-id stripspace var version help"),
)

SUBCOMMANDS = (*_READING, *_CHANGING_RECORDS, *_CHANGING_FILES, *_MOVING_HEAD)
