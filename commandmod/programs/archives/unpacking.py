"""Puts the members of an archive in the tree."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from commandmod.model import content, values
from commandmod.model import operations as ops
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives.packed import Member
from commandmod.programs.call import Call
from commandmod.shell.access import CREATE, WRITE
from commandmod.world.protocols import Kind


def unpack(call: Call, directory: Value, members: Sequence[Member], existing: ops.Existing) -> Outcome:
    """Links that could lead out of the directory are made last, so nothing is written through them."""
    late = [member for member in members if _may_lead_out(member)]
    blocked = tuple(link.name + "/" for link in late)
    early = [member for member in members if not _may_lead_out(member) and not member.name.startswith(blocked)]
    outcome = values.all_succeed(place(call, directory, member, existing=existing) for member in early + late)
    return outcome and len(early) + len(late) == len(members)


def _may_lead_out(member: Member) -> bool:
    link = member.link
    return member.kind is Kind.SYMLINK and (link is None or link.startswith("/") or ".." in link.split("/"))


def place(
    call: Call,
    directory: Value,
    member: Member,
    *,
    existing: ops.Existing = "overwrite",
    replace: bool = True,
    parents: bool = True,
    backup: ops.Backup | None = None,
) -> Outcome:
    call.world.tick()
    path, optional = values.below(directory, member.name), not member.sure
    link = partial(call.link, existing=existing, parents=parents, backup=backup, optional=optional)
    if member.kind is Kind.DIRECTORY:
        outcome = call.mkdir(path, parents=True, optional=optional)
    elif member.kind is Kind.SYMLINK:
        outcome = link(member.link or values.UNKNOWN, path, symbolic=True)
    elif member.link:
        outcome = link(values.below(directory, member.link), path)
    else:
        write = partial(call.write, existing=existing, parents=parents, backup=backup, optional=optional)
        outcome = write(path, member.data, replace=replace, mode=(lambda *_: member.mode) if member.mode else None)
    return None if optional else outcome


def joined(members: Sequence[Member]) -> content.Content | None:
    """What unpacking to standard output prints."""
    files = (each.data for each in members if each.kind is Kind.FILE and not each.link)
    return content.concatenate(*files) if all(member.sure for member in members) else None


def unpack_unknown(call: Call, directory: Value, *, overwrites: bool = True) -> Outcome:
    where = "the current directory" if directory == "." else values.show(directory)
    reason = f"what {call.name} unpacks into {where} is not known"
    call.unknown_target(values.concat(directory, "/", values.Hole.ANY), WRITE if overwrites else CREATE, reason=reason)
    return None
