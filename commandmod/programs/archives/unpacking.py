"""Puts the members of an archive in the tree."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.manner import Manner
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives.packed import Member
from commandmod.programs.call import Call
from commandmod.shell.access import CREATE, WRITE
from commandmod.world.protocols import Kind

REPLACING = Manner(replace=True, parents=True)


def unpack(call: Call, directory: Value, members: Sequence[Member], manner: Manner) -> Outcome:
    """Links that could lead out of the directory are made last, so nothing is written through them."""
    late = [member for member in members if _may_lead_out(member)]
    blocked = tuple(link.name + "/" for link in late)
    early = [member for member in members if not _may_lead_out(member) and not member.name.startswith(blocked)]
    outcome = values.all_succeed(place(call, directory, member, manner) for member in early + late)
    return outcome and len(early) + len(late) == len(members)


def _may_lead_out(member: Member) -> bool:
    link = member.link
    return member.kind is Kind.SYMLINK and (link is None or link.startswith("/") or ".." in link.split("/"))


def place(call: Call, directory: Value, member: Member, manner: Manner) -> Outcome:
    call.world.tick()
    path = values.below(directory, member.name)
    if not member.sure:
        manner = manner._replace(optional=True)
    if member.kind is Kind.DIRECTORY:
        outcome = call.mkdir(path, manner=Manner(optional=manner.optional, parents=True))
    elif member.kind is Kind.SYMLINK:
        outcome = call.symlink(path, member.link or values.UNKNOWN, manner=manner)
    elif member.link:
        linking = manner._replace(transfer="hardlink", destination="name", dereference="never")
        outcome = call.transfer([values.below(directory, member.link)], path, linking)
    else:
        mode = member.mode
        outcome = call.write(path, member.data, manner=manner._replace(mode=(lambda *_: mode) if mode else None))
    return None if manner.optional else outcome


def unpack_unknown(call: Call, directory: Value, *, overwrites: bool = True) -> Outcome:
    where = "the current directory" if directory == "." else values.show(directory)
    reason = f"what {call.name} unpacks into {where} is not known"
    call.unknown_target(values.concat(directory, "/", values.Hole.ANY), WRITE if overwrites else CREATE, reason=reason)
    return None
