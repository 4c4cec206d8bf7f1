"""gh and glab. Options that open a browser or an editor, or that move local branches, are left undeclared."""

from __future__ import annotations

from commandmod.model.actions import Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.services.forge_api import call_api
from commandmod.programs.tables import Row, creates, deletes, group, is_on, local, modifies, reads, table

_JSON = "--json=FIELDS, -q --jq=JQ, -t --template=TEXT"
_LIST = f"{_JSON}, -L --limit=N"
_FILTERS = f"{_LIST}, -a --assignee=X, -A --author=X, --app=X, -l --label=X, -S --search=SEND, -s --state=X"
_BODY = "-b --body=SEND, -F --body-file=SEND_FILE, --attach=SEND_FILE"
_NEW = f"{_BODY}, -t --title=SEND, -a --assignee=X, -l --label=X, -m --milestone=X, -p --project=X, -T --template=X"
_EDIT = (
    f"{_BODY}, -t --title=SEND, -m --milestone=X, --remove-milestone, --add-assignee=X, --remove-assignee=X,"
    "--add-label=X, --remove-label=X, --add-project=X, --remove-project=X"
)
_SEARCH = (
    f"{_LIST}, --owner=X, --language=X, --match=X, --sort=X, --order=X, --author=X, --assignee=X, --label=X, --state=X,"
    "--created=X, --updated=X, --closed=X, --involves=X, --mentions=X, --commenter=X, --visibility=X"
)
_NOTES = (
    "-t --title=SEND, -n --notes=SEND, -F --notes-file=SEND_FILE, -d --draft, -p --prerelease, --latest, --target=X"
)
_SCOPE = "-e --env=NAME, -o --org=NAME"
_PUBLIC = "making the repository {} public"

_CONVERSATION = (
    reads("view", f"{_JSON}, -c --comments"),
    creates("comment", f"{_BODY}, --edit-last, --create-if-none"),
    modifies("close reopen lock unlock", "-c --comment=SEND, -r --reason=X"),
)


def _create_repository(call: Call) -> Outcome:
    """An empty repository gives nothing away."""
    loss = _PUBLIC if call.options.has("push") else ""
    return Row(Does.CREATE, "repo", loss, when="public", opaque=call.options.has("clone", "source"))(call)


def _sync_repository(call: Call) -> Outcome:
    forced = Row(Does.DELETE, "repo", "the commits that only the branch of the fork {} has", opaque=True)
    return (forced if is_on(call.options, "force") else Row(Does.MODIFY, "repo", opaque=True))(call)


_GH = (
    Program(
        "api",
        "-X --method=NAME, -f --raw-field=FIELD, -F --field=FIELD, -H --header=TEXT, --input=FILE, -q --jq=JQ,"
        "-t --template=TEXT, -i --include, -p --preview=NAME, --paginate, --slurp, --silent, --cache=TIME",
        run=call_api,
    ),
    group(
        "pr",
        *_CONVERSATION,
        reads("list ls", f"{_FILTERS}, -B --base=X, -H --head=X, -d --draft"),
        reads("status", f"{_JSON}, -c --conflict-status"),
        reads("diff", "--color=WHEN, -e --exclude=X, --name-only, --patch"),
        reads("checks", f"{_JSON}, --watch, --fail-fast, --required, -i --interval=N"),
        reads("checkout co", "-b --branch=X, -f --force, --detach", opaque=True, switches=True),
        creates(
            "create new",
            f"{_NEW}, -B --base=X, -H --head=X, -r --reviewer=X, -d --draft, -f --fill, --fill-first, --fill-verbose",
        ),
        modifies("edit", f"{_EDIT}, -B --base=X, --add-reviewer=X, --remove-reviewer=X"),
        modifies("review", f"{_BODY}, -a --approve, -c --comment, -r --request-changes"),
        modifies("ready update-branch", "--undo, --rebase"),
        modifies(
            "merge",
            f"{_BODY}, -t --subject=SEND, -m --merge, -r --rebase, -s --squash, --auto, --disable-auto, --admin,"
            "--match-head-commit=X, -A --author-email=X",
            loss="merging the pull request {} past the reviews and checks that guard its branch",
            when="admin",
        ),
    ),
    group(
        "issue",
        *_CONVERSATION,
        reads("list ls status", f"{_FILTERS}, --mention=X, -m --milestone=X, --type=X"),
        creates("create new", f"{_NEW}, --type=X, --parent=X"),
        modifies("edit pin unpin transfer", _EDIT),
        deletes("delete", loss="the issue {} with its comments"),
    ),
    group(
        "run",
        reads(
            "list ls",
            f"{_LIST}, -a --all, -b --branch=X, -c --commit=X, --created=X, -e --event=X, -s --status=X, -u --user=X,"
            "-w --workflow=X",
        ),
        reads("view", f"{_JSON}, -a --attempt=N, -j --job=X, --log, --log-failed, --exit-status, -v --verbose"),
        reads("watch", "-i --interval=N, --exit-status, --compact"),
        reads("download", "-D --dir=X, -n --name=X, -p --pattern=X", opaque=True),
        modifies("rerun cancel", "--failed, -j --job=X, -d --debug"),
        deletes("delete"),
    ),
    group(
        "workflow",
        reads("list ls", f"{_LIST}, -a --all"),
        reads("view", "-r --ref=X, -y --yaml"),
        modifies("run enable disable", "-r --ref=X, -f --raw-field=SEND"),
    ),
    group(
        "repo",
        reads("view", f"{_JSON}, -b --branch=X", "REPOSITORY"),
        reads("list ls", f"{_LIST}, --archived, --no-archived, --fork, --source, -l --language=X, --visibility=X"),
        reads("clone", opaque=True),
        creates("fork", opaque=True),
        Program(
            "create new",
            "--public, --private, --internal, --push, -c --clone, -s --source=X, -r --remote=X, -d --description=SEND,"
            "-h --homepage=SEND",
            run=_create_repository,
        ),
        modifies(
            "edit",
            "--visibility=X, --accept-visibility-change-consequences, -d --description=SEND, -h --homepage=SEND",
            loss=_PUBLIC,
            when="visibility=public",
        ),
        Program("sync", "-b --branch=X, -s --source=X, --force", run=_sync_repository),
        modifies("archive unarchive rename", opaque=True),
        deletes("delete", loss="the repository {} with its issues and pull requests"),
    ),
    group(
        "release",
        reads("list ls view", f"{_LIST}, --exclude-drafts, --exclude-pre-releases, -O --order=X"),
        reads("download", "-D --dir=X, -O --output=WRITE, -p --pattern=X, -A --archive=X", opaque=True),
        creates("create new", f"{_NOTES}, --generate-notes, --verify-tag", "TAG SEND_FILE..."),
        modifies("edit upload", f"{_NOTES}, --clobber", "TAG SEND_FILE..."),
        deletes("delete", "--cleanup-tag", loss="the release {} with its files"),
        deletes("delete-asset", loss="the file of the release {}"),
    ),
    group(
        "search",
        reads("code", f"{_SEARCH}, --extension=X, --filename=X", "SEND..."),
        reads(
            "issues prs", f"{_SEARCH}, --include-prs, --merged, --draft, --review=X, --review-requested=X", "SEND..."
        ),
        reads("repos commits", f"{_SEARCH}, --topic=X, --stars=X, --committer=X, --author-date=X", "SEND..."),
    ),
    group(
        "gist",
        reads("list ls view", "-L --limit=N, -f --filename=X, --files, -r --raw"),
        creates(
            "create new",
            "-d --desc=SEND, -f --filename=X, -p --public",
            "SEND_FILE...",
            loss="showing {} in a public gist",
            when="public",
            beyond="sends its input if it is given no file",
        ),
        deletes("delete", loss="the gist {}"),
    ),
    group(
        "secret",
        reads("list ls", _JSON),
        modifies("set", "-b --body=TEXT, -f --env-file=FILE", beyond="stores a value that it is given"),
        deletes("delete remove", loss="the secret {}, whose value can't be read first"),
        options=_SCOPE,
    ),
    group(
        "variable",
        reads("list ls get", _JSON),
        modifies("set", "-b --body=SEND"),
        deletes("delete remove"),
        options=_SCOPE,
    ),
    group(
        "label",
        reads("list ls", f"{_LIST}, -S --search=X"),
        modifies("create edit", "-c --color=X, -d --description=SEND, -n --name=X, -f --force"),
        deletes("delete"),
    ),
    group("cache", reads("list ls", f"{_LIST}, -k --key=X, -r --ref=X"), deletes("delete", "-a --all")),
    group("ruleset rs", reads("list ls view check", "-L --limit=N, -o --org=X, --default")),
    group("project", reads("list ls view item-list field-list", "--owner=X, --format=X, -L --limit=N, -q --jq=JQ")),
    group(
        "auth",
        reads("status", "-a --active, -t --show-token", prints="gh auth token", when="show-token"),
        local("token", "-u --user=X", prints="gh auth token"),
        options="-h --hostname=FORGE",
    ),
    reads("status", "-e --exclude=X, -o --org=X"),
    local("version"),
    local("extension extensions ext alias config completion browse help", opaque=True),
)

_GLAB_LIST = (
    "-F --output=FORMAT, -p --page=N, -P --per-page=N, -A --all, -a --assignee=X, --author=X, -l --label=X,"
    "--search=SEND"
)
_GLAB_TEXT = "-t --title=SEND, -d --description=SEND, -m --message=SEND, -l --label=X, -a --assignee=X"
_GLAB = (
    Program(
        "api",
        "-X --method=NAME, -f --raw-field=FIELD, -F --field=FIELD, -H --header=TEXT, --input=FILE, -i --include,"
        "--paginate, --silent",
        run=call_api,
    ),
    *(
        group(
            name,
            reads("list ls", f"{_GLAB_LIST}, -c --closed, -M --merged"),
            reads("view show diff", "-F --output=FORMAT, -c --comments, --raw, --color=WHEN"),
            reads("checkout", opaque=True, switches=True),
            creates("create new note comment", _GLAB_TEXT, opaque=True),
            modifies("update close reopen approve revoke merge accept rebase", f"{_GLAB_TEXT}, -s --squash"),
        )
        for name in ("mr", "issue")
    ),
    group("ci pipeline pipe", reads("list get status trace", f"{_GLAB_LIST}, -b --branch=X"), deletes("delete")),
    group(
        "repo project",
        reads("list ls view search", _GLAB_LIST, "REPOSITORY"),
        reads("clone", opaque=True),
        modifies("update", "--visibility=X, -d --description=SEND", loss=_PUBLIC, when="visibility=public"),
    ),
    group("release", reads("list ls view", _GLAB_LIST)),
    group("variable var", reads("get export", "-g --group=X", prints="glab variable {}")),
    group("auth", reads("status", "-t --show-token", prints="glab auth token", when="show-token")),
    local("version"),
)

_GLOBAL = "-R --repo=REPOSITORY, --hostname=FORGE, -y --yes, -h --help"
# What a command with no row sends. Declaring these also keeps prose from passing for a verb.
_TEXTS = "--title=SEND, --body=SEND, --body-file=SEND_FILE, --notes=SEND, --notes-file=SEND_FILE, --search=SEND"

PROGRAMS = (
    table(
        "gh",
        f"{_GLOBAL}, {_TEXTS}, --json=FIELDS, --jq=JQ, -X --method=NAME",
        *_GH,
        summary="Its commands, the methods of `api`, and GraphQL. A checkout, a download or an extension is opaque.",
    ),
    table("glab", _GLOBAL, *_GLAB, summary="Its commands that read, the methods of `api`, and GraphQL."),
)
