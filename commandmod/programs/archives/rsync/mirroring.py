"""What rsync does between two local places."""

from __future__ import annotations

import posixpath

from commandmod.globs.rsync import Filters
from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives import gathering
from commandmod.programs.archives.gathering import inside
from commandmod.programs.archives.packed import Contents, Member
from commandmod.programs.archives.unpacking import place
from commandmod.programs.call import Call
from commandmod.programs.scanner import Arguments
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import FileInfo, Kind

_DELETING = ("delete", "del", "delete-before", "delete-during", "delete-delay", "delete-after", "delete-excluded")
# These may leave files out, in ways that we don't work out.
_LOOSE = ("max-size", "min-size", "max-delete", "compare-dest", "safe-links", "append", "append-verify")
# These change what is copied or where things go, so only the destination as a whole is known.
_OPEN = ("copy-dirlinks", "copy-unsafe-links", "backup-dir")
_SELECTIVE = ("existing", "prune-empty-dirs", "remove-source-files", "copy-links", "chmod", "files-from", "relative")


class Source(NamedTuple):
    path: Value
    name: Value  # below the destination; empty for a directory that stands for its contents


def deletes(options: Arguments) -> bool:
    return options.has(*_DELETING)


def enabled(options: Arguments, name: str) -> bool:
    """Whether an option that `-a` implies is in force."""
    implied = () if name == "recursive" and options.has("files-from") else ("archive",)
    return options.last(name, f"no-{name}", *implied) in (name, "archive")


class Mirror:
    def __init__(self, call: Call, filters: Filters, sources: list[Source], destination: Value) -> None:
        self.call, self.options, self.filters = call, call.options, filters
        self.sources, self.destination = sources, destination
        self.deep = enabled(call.options, "recursive")
        self.exact = filters.exact and not call.options.has(*_LOOSE)
        suffix = values.known(call.options.value("suffix") or "~")
        self.backup = ops.Backup(suffix) if suffix and call.options.has("backup") else None

    def run(self) -> Outcome:
        call, destination = self.call, self.destination
        known = all(isinstance(each, str) for source in self.sources for each in source)
        if not known or call.locate(destination) is None or self.options.has(*_OPEN) or call.world.blind:
            return self._give_up(self.sources)
        if call.context.frame.doubtful and self.sources[1:] and not call.stat(destination).is_a(Kind.DIRECTORY):
            return self._give_up(self.sources)  # if only one is there, the destination may be its new name
        self.exact = self.exact and not self._may_loop()
        present = values.all_succeed(call.stat(source.path, follow=False).exists for source in self.sources)
        if self._is_whole_copy():
            return self._copy_whole(self.sources[0])
        found = [self._gather(source) for source in self.sources]
        outcome = self._send([member for each in found for member in each.members], may_delete=present)
        for source, each in zip(self.sources, found, strict=True):
            if self._lands_in_itself(source) or not self._is_all_known(each):
                outcome = self._give_up([source])
            if self.options.has("remove-source-files") and outcome is not False:
                self._remove_source(source, each)
        return values.all_succeed([outcome, present if self.exact else None])

    def _is_all_known(self, found: Contents) -> bool:
        return found.complete and (not deletes(self.options) or all(member.sure for member in found.members))

    def _send(self, listed: list[Member], may_delete: Outcome) -> Outcome:
        members = self._pruned([member for member in listed if self._is_copied(member)])
        if len(listed) == len(members) == 1 and self._names_the_copy(members[0]):
            return self._put_alone(members[0])
        return self._fill(members, {member.name for member in listed}, may_delete)

    def _give_up(self, sources: list[Source]) -> Outcome:
        call = self.call
        into = call.stat(self.destination).kind is Kind.DIRECTORY or values.suffix(self.destination).endswith("/")
        for source in sources:
            path = values.concat(self.destination, "/", source.name) if into and source.name else self.destination
            call.unknown_target(path, WRITE | DELETE if deletes(self.options) else WRITE, recursive=True)
            if self.options.has("remove-source-files"):
                call.unknown_target(source.path, DELETE, recursive=True)
        if (backups := self.options.value("backup-dir")) is not None:
            call.unknown_target(values.below(self.destination, backups), WRITE, recursive=True)
        return None

    def _is_whole_copy(self) -> bool:
        """One directory goes to a new place as it is, so there is no need to list it."""
        if len(self.sources) != 1 or self.filters.rules or not self.exact or self.options.has(*_SELECTIVE):
            return False
        path, name = self.sources[0]
        source, landing = self.call.stat(path, follow=False), self.call.stat(self._at(str(name)), follow=False)
        listing = self.call.listing(path)
        apart = not f"{landing.physical}/".startswith(f"{source.physical}/")
        whole = self.deep and enabled(self.options, "links") and source.is_a(Kind.DIRECTORY)
        return bool(whole and apart and landing.exists is False and listing and listing.entries)

    def _copy_whole(self, source: Source) -> Outcome:
        if source.name and self._make_destination() is False:
            return False
        copy = ops.Copy(recursive=True, dereference="never", destination="name", parents=self.options.has("mkpath"))
        return self.call.transfer([source.path], self._at(str(source.name)).rstrip("/"), copy)

    def _at(self, name: str) -> str:
        return inside(str(self.destination), name)

    def _gather(self, source: Source) -> Contents:
        """What is sent, under its names at the destination."""
        options, name = self.options, str(source.name)
        one_level = options.has("dirs", "files-from") and not self.deep

        def takes(path: str, is_directory: bool) -> bool:
            return self.filters.takes(path, is_directory) and not (one_level and "/" in path[len(name) + 1 :])

        deep = self.deep or (one_level and values.suffix(source.path).endswith(("/", ".")))
        located, follow = self.call.locate(source.path), options.has("copy-links")
        found = gathering.gather(self.call.world, located, name, takes, follow=follow, deep=deep)
        sure = self.exact and not self._may_lose(source)
        return Contents([each._replace(sure=each.sure and sure) for each in found.members], found.complete)

    def _may_loop(self) -> bool:
        """rsync replaces a destination that is a broken link, but refuses one that is a loop."""
        link = self.call.stat(self.destination, follow=False).link
        if link is None or self.call.stat(self.destination).kind is not Kind.ABSENT:
            return False
        named = posixpath.join(posixpath.dirname(str(self.destination)), link)
        return self.call.stat(named, follow=False).kind is Kind.SYMLINK

    def _lands_in_itself(self, source: Source) -> bool:
        """rsync lists as it goes, so it may then meet its own copies."""
        mine, theirs = self.call.stat(source.path).physical, self.call.stat(self.destination).physical
        if not (self.deep and mine and theirs and theirs.startswith(f"{mine}/")):
            return False
        steps = [*filter(None, [str(source.name)]), *theirs[len(mine) + 1 :].split("/")]
        return all(self.filters.takes("/".join(steps[:end]), True) for end in range(1, len(steps) + 1))

    def _may_lose(self, source: Source) -> bool:
        """Where the source and the destination overlap, a file may be deleted before it is read."""
        mine, theirs = self.call.stat(source.path).physical, self.call.stat(self._at(str(source.name))).physical
        nested = f"{mine}/".startswith(f"{theirs}/") or (f"{theirs}/".startswith(f"{mine}/") and not self.filters.rules)
        return mine == theirs or (deletes(self.options) and nested)

    def _is_copied(self, member: Member) -> bool:
        if member.kind is Kind.DIRECTORY:
            return self.deep or self.options.has("dirs", "files-from")
        return member.kind is Kind.FILE or (member.kind is Kind.SYMLINK and enabled(self.options, "links"))

    def _pruned(self, members: list[Member]) -> list[Member]:
        """Of two sources with one name the first wins, and `-m` drops directories that hold no file."""
        members = list({member.name: member for member in reversed(members)}.values())[::-1]
        if not self.options.has("prune-empty-dirs"):
            return members
        names = (member.name.split("/") for member in members if member.kind is not Kind.DIRECTORY)
        needed = {"/".join(parts[:end]) for parts in names for end in range(len(parts) + 1)}
        return [member for member in members if member.name in needed]

    def _names_the_copy(self, member: Member) -> bool:
        """A lone file takes the destination's own name, unless that is a directory."""
        folder = self.call.stat(self.destination).kind is Kind.DIRECTORY or str(self.destination).endswith("/")
        folder = folder or "/" in member.name
        return not folder and (member.kind is not Kind.DIRECTORY or not self.call.stat(self.destination).exists)

    def _put_alone(self, member: Member) -> Outcome:
        if member.kind is not Kind.DIRECTORY:
            return self._put(str(self.destination), member)
        if self.call.stat(self.destination, follow=False).exists:  # a dangling link gives way, one that loops does not
            return self._put(str(self.destination), member._replace(sure=False))
        return self._make_destination()

    def _make_destination(self) -> Outcome:
        if self.call.stat(self.destination).is_a(Kind.DIRECTORY):
            return True
        return self.call.mkdir(self.destination, parents=self.options.has("mkpath"))

    def _fill(self, members: list[Member], sent: set[str], may_delete: Outcome) -> Outcome:
        if not members and not str(self.destination).endswith("/"):
            return None
        if self._make_destination() is False and self.call.stat(self.destination).is_a(Kind.DIRECTORY) is False:
            return False
        outcomes = []
        for member in members:
            if member.name:
                outcomes.append(self._put(self._at(member.name), member))
            if member.kind is Kind.DIRECTORY and deletes(self.options) and (self.deep or not member.name):
                self._delete_extras(member.name, sent, sure=member.sure and bool(may_delete))
        return values.all_succeed(outcomes)

    def _put(self, path: str, member: Member) -> Outcome:
        call, options = self.call, self.options
        there = call.stat(path, follow=member.kind is Kind.DIRECTORY and options.has("keep-dirlinks"))
        if self._is_passed_over(member, there):
            return True
        unsure = not member.sure or (there.exists is None and options.has("existing", "ignore-existing"))
        if there.kind is not Kind.ABSENT and (there.kind is Kind.DIRECTORY) != (member.kind is Kind.DIRECTORY):
            by_force = options.has("force") or deletes(options)
            call.remove(path, recursive=by_force, optional=unsure, empty_directory="too")
        elif there.kind is member.kind is Kind.FILE:
            differs = self._is_sent(path, member) if there.sure else None
            if differs is False:
                return True
            unsure = unsure or differs is None
        if options.has("append", "append-verify"):
            member = member._replace(data=content.UNKNOWN_CONTENT)
        parents = options.has("relative", "files-from", "mkpath")
        replace = not (options.has("inplace") and there.kind is Kind.FILE)
        member = member._replace(name=path, sure=not unsure)
        return place(call, ".", member, replace=replace, parents=parents, backup=self.backup)

    def _is_passed_over(self, member: Member, there: FileInfo) -> bool:
        if self.options.has("existing") and there.exists is False:
            return True
        if member.kind is Kind.DIRECTORY:
            return there.kind is Kind.DIRECTORY
        same_link = member.kind is Kind.SYMLINK and there.is_a(Kind.SYMLINK) and there.link == member.link
        return bool(same_link or (there.exists and self.options.has("ignore-existing")))

    def _is_sent(self, path: str, member: Member) -> Outcome:
        """Whether it replaces a file with other bytes. Files of one size are told apart by times that we don't know."""
        old, options = self.call.peek(path), self.options
        sizes = old.size(), member.data.size()
        if None in sizes:
            return None
        if sizes[0] != sizes[1]:
            return None if options.has("update") else True
        if options.has("size-only") or (old.read() == member.data.read() is not None and not self.backup):
            return False
        return True if options.has("checksum", "ignore-times") and not (options.has("update") or self.backup) else None

    def _delete_extras(self, name: str, sent: set[str], *, sure: bool) -> None:
        """Clear one directory at the destination of what the source doesn't have. Excluded files are spared."""
        call = self.call
        spares = bool(self.filters.rules) and not self.options.has("delete-excluded")
        listing = call.listing(self._at(name))
        for entry in listing.entries if listing else ():
            child, is_directory = inside(name, entry.name), entry.kind is Kind.DIRECTORY
            if child in sent or (spares and not self.filters.takes(child, is_directory)):
                continue
            path = self._at(child)
            if is_directory and (spares or self.backup):
                self._delete_extras(child, sent, sure=sure)
                call.remove(path, empty_directory="too", optional=not sure)
            elif not self.backup:
                call.remove(path, recursive=True, optional=not sure)
            elif not child.endswith(self.backup.suffix):
                call.move([path], path + self.backup.suffix, destination="name", optional=not sure)

    def _remove_source(self, source: Source, found: Contents) -> None:
        skips = self.options.has("existing", "ignore-existing", "update")
        for member in found.members:
            if member.kind is not Kind.DIRECTORY and self._is_copied(member):
                path = inside(str(source.path), member.name[len(str(source.name)) :].lstrip("/"))
                self.call.keep(path)
                self.call.remove(path, optional=skips or not member.sure)
