"""Copying to and from buckets, for `aws s3`, `gcloud storage`, gsutil and rclone."""

from __future__ import annotations

from collections.abc import Callable

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Partial, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.copying import download
from commandmod.programs.network.remote import remote_path
from commandmod.programs.sending import send
from commandmod.programs.tables import creates, deletes, group, is_on, local, reads, table
from commandmod.shell.access import DELETE, WRITE


class Store(NamedTuple):
    """Its methods are the commands of one program."""

    resource: str
    names_files: bool = False  # its places are written `remote:path`, so they are remote files too

    def copy(self, call: Call) -> Outcome:
        return self._transfer(call, trees=call.options.has("recursive") or self.names_files)

    def move(self, call: Call) -> Outcome:
        return self._transfer(call, trees=call.options.has("recursive") or self.names_files, moves=True)

    def sync(self, call: Call) -> Outcome:
        mirrors = call.options.has("delete") or (self.names_files and not call.options.has("backup-dir"))
        return self._transfer(call, trees=True, mirrors=mirrors)

    def remove(self, call: Call) -> Outcome:
        """One file by name is everyday work."""
        for place in call.operands:
            swept = (
                call.options.has("recursive")
                or "*" in values.show(place)
                or (isinstance(place, Partial) and place.repeats)
            )
            self._act(call, Does.DELETE, place, f"the files at {values.show(place)}" if swept else "")
        return None

    def purge(self, call: Call) -> Outcome:
        for place in call.operands:
            if _is_remote(place):
                self._act(call, Does.DELETE, place, f"the files at {values.show(place)}")
            elif not is_on(call.options, "dry-run"):
                call.remove(place, recursive=True, optional=True)
        return None

    def _transfer(self, call: Call, *, trees: bool, moves: bool = False, mirrors: bool = False) -> Outcome:
        if len(call.operands) < 2:
            return call.opaque()
        *sources, destination = call.operands
        dry = is_on(call.options, "dry-run")
        here = [source for source in sources if not _is_remote(source)]
        for source in sources:
            if source not in here:
                self._act(call, Does.DELETE if moves else Does.READ, source)
            elif moves and not dry:
                call.keep(source)
                call.remove(source, recursive=trees, optional=True)
        # What is not known is more likely a bucket than a folder, if all the sources are here.
        if _is_remote(destination) or (here == sources and not values.prefix(destination)):
            self._act(call, Does.MODIFY, destination, uploads=here)
            if mirrors:
                self._act(
                    call, Does.DELETE, destination, f"the files at {values.show(destination)} that the source lacks"
                )
        elif dry or destination == "-":
            pass
        elif trees or here:
            for source in here:
                call.read_tree(source)
            call.unknown_target(destination, WRITE | DELETE if mirrors else WRITE, recursive=True)
        else:
            for source in sources:
                download(call, source, destination, recursive=False)
        return None

    def _act(self, call: Call, does: Does, place: Value, loss: str = "", uploads: list[Value] | None = None) -> None:
        if is_on(call.options, "dry-run"):
            does, loss, uploads = Does.READ, "", None
        data = [call.stdin()] if uploads == ["-"] else []
        trees = [] if data else uploads or []
        send(call, ActionKind.SERVICE, does, f"{call.name} {self.resource}", data, trees=trees, loss=loss)
        if self.names_files:
            call.act(ActionKind.REMOTE_FILE, does, place)


def _is_remote(place: Value) -> bool:
    return remote_path(place) is not None or values.prefix(place).startswith(":")


def _command(names: str, run: Callable[[Call], Outcome], options: str = "") -> Program:
    return Program(names, options, run=run)


def _bucket_commands(store: Store, syncing: str) -> tuple[Program, ...]:
    return (
        reads("ls du cat stat", "-l --long, --human-readable, --summarize", resource=store.resource),
        _command("cp", store.copy),
        _command("mv", store.move),
        _command("sync rsync", store.sync, syncing),
        _command("rm", store.remove),
        creates("mb", resource=store.resource),
        deletes("rb", resource=store.resource, loss="the bucket {}"),
    )


S3 = group(
    "s3",
    *_bucket_commands(Store("s3"), "--size-only, --exact-timestamps"),
    options="--acl=X, --quiet, --no-progress, --only-show-errors, --content-type=X, --cache-control=X,"
    "--storage-class=X",
)
GCLOUD_STORAGE = group(
    "storage", *_bucket_commands(Store("storage"), "--delete --delete-unmatched-destination-objects, -x --exclude=X")
)
_RCLONE = Store("remote", names_files=True)

PROGRAMS = (
    table(
        "gsutil",
        "-m, -q, -D, -o=CONFIG, -h=HEADER, -u=PROJECT, -i=ACCOUNT, -r -R --recursive, -f, -a, --help",
        *_bucket_commands(Store("storage"), "-d --delete, -n --dry-run, -x=PATTERN, -c"),
        summary="What it copies to and from buckets, and what it removes there.",
    ),
    table(
        "rclone",
        "-n --dry-run, -v --verbose, -q --quiet, -P --progress, --config=CONFIG, --include=X, --exclude=X,"
        "-f --filter=X, --transfers=N, --checkers=N, --fast-list, -c --checksum, -u --update, --max-age=X,"
        "--min-age=X, --max-depth=N, --backup-dir=X, --bwlimit=X, --log-level=X, --log-file=APPEND,"
        "--exclude-from=READ, --filter-from=READ, -h --help",
        reads(
            "ls lsd lsl lsf lsjson size about tree", "-R --recursive", resource="remote", beyond="may list local files"
        ),
        _command("copy copyto", _RCLONE.copy),
        _command("move moveto", _RCLONE.move),
        _command("sync", _RCLONE.sync),
        _command("delete purge cleanup", _RCLONE.purge, "--rmdirs"),
        deletes("deletefile rmdir rmdirs", resource="remote", opaque=True),
        local("version listremotes"),
        group("config", local("show dump", prints="rclone config")),
        summary="What it copies to and from remotes, and what `sync`, `delete` and `purge` remove.",
    ),
)
