"""Compares a forecast with what really happened to the tree."""

import os
import re
import stat
from collections import defaultdict
from typing import NamedTuple

from commandmod.model import values

FAULTS = ("missed", "wrong")


class Entry(NamedTuple):
    type: str
    data: bytes  # a link's text
    mode: int
    stamp: tuple[int, int]


class Ruling(NamedTuple):
    grade: str  # exact, hedged (the forecast admits doubt), missed or wrong
    reason: str = ""
    texts: int = 0  # files that were written
    texts_known: int = 0


def snapshot(top, ignored=()):
    """Every entry below `top`, by its absolute path. What is in `.git` is left out."""
    entries = {}
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != ".git" and os.path.join(folder, name) not in ignored]
        for name in folders + files:
            path = os.path.join(folder, name)
            status = os.lstat(path)
            stamp = (status.st_ino, status.st_mtime_ns)
            if stat.S_ISREG(status.st_mode):
                with open(path, "rb") as file:
                    entries[path] = Entry("file", file.read(), status.st_mode, stamp)
            elif stat.S_ISLNK(status.st_mode):
                entries[path] = Entry("symlink", os.fsencode(os.readlink(path)), status.st_mode, stamp)
            else:
                entries[path] = Entry("directory", b"", status.st_mode, stamp)
    return entries


class Claim(NamedTuple):
    """A change, read out while the tree is still as it was."""

    kind: str
    type: str
    existed: bool
    certain: bool
    data: bytes | None
    appends_unknown: bool

    def __repr__(self):
        return f"{'' if self.certain else 'maybe '}{self.kind} {self.type} {self.data}"

    def fits(self, end):
        if self.kind == "delete" or end is None:
            return self.kind == "delete" and end is None
        return self.type == end.type and self.data in (None, end.data)


def claims_of(forecast, ignored=()):
    claims = defaultdict(list)
    for change in forecast.each_change():
        path = os.path.normpath(os.path.join(forecast.root, change.path))
        if "/.git/" not in f"{path}/" and not any(f"{path}/".startswith(f"{folder}/") for folder in ignored):
            data = change.data.read() if change.data is not None and change.type == "file" else None
            appends = data is None and change.data is not None and len(change.data.pieces()) > 1
            claims[path].append(Claim(change.kind, change.type, change.existed, change.certain, data, appends))
    return claims


def judge(claims, unknowns, before, after):
    if gave_up := [unknown.reason for unknown in unknowns if unknown.kind in ("internal", "limit")]:
        return Ruling("wrong", gave_up[0])
    rulings = [Ruling("hedged", f"{unknown.kind}: {unknown.reason}") for unknown in unknowns]
    texts = texts_known = 0
    for path in sorted({*claims, *before, *after}):
        start, end = before.get(path), after.get(path)
        grade, reason = _judge_path(claims.get(path, []), start, end)
        if grade in FAULTS and any(_covers(unknown, path) for unknown in unknowns):
            grade = "hedged"
        rulings.append(Ruling(grade, f"{path}: {reason}"))
        if end and end.type == "file" and (start and start[:2]) != end[:2]:
            texts += 1
            texts_known += any(claim.data == end.data for claim in claims.get(path, []))
    worst = max(rulings, key=lambda ruling: ("exact", "hedged", *FAULTS).index(ruling.grade))
    return Ruling(worst.grade, "" if worst.grade == "exact" else worst.reason, texts, texts_known)


def _judge_path(claims, start, end):
    if any(claim.existed != (start is not None) for claim in claims):
        return "wrong", f"`existed` is false to the tree in {claims}"
    if claims and claims[0].certain and (claims[0].kind == "create") != (start is None):
        return "wrong", f"it can't begin with {claims[0]}"
    if start and end and start.mode != end.mode and not claims:
        return "missed", "its mode changed"
    changes = [claim for claim in claims if claim.kind != "metadata"]
    last_certain = max((place for place, claim in enumerate(changes) if claim.certain), default=None)
    possible = changes[last_certain or 0 :]
    as_it_was = (start and start[:2]) == (end and end[:2])
    if last_certain is None and as_it_was:
        return ("hedged", f"unsure: {possible}") if possible else ("exact", "")
    if not possible:
        return "missed", f"it went from {start and start[:2]} to {end and end[:2]}"
    if not any(claim.fits(end) for claim in possible):
        return "wrong", f"forecast {possible}, but it is {end and end[:2]}"
    if start and start == end and start.type == "file" and len(changes) == 1:
        # An append of bytes that we don't know may be an append of none.
        return "hedged" if changes[0].appends_unknown else "wrong", f"forecast {possible}, but it was left alone"
    return ("exact", "") if len(possible) == 1 and possible[0].certain else ("hedged", f"unsure: {possible}")


def _covers(unknown, path):
    """An unknown target covers only the paths that it could be. Any other unknown covers all."""
    if unknown.target is None:
        return True
    if unknown.target.accesses == {"read"}:
        return False
    if "/../" in values.show(unknown.target.path):
        return True
    below = "(/.*)?" if unknown.target.recursive else ""
    shape = re.sub(r"/(\\\./|/)+", "/", values.to_regex(unknown.target.path)).removesuffix(r"/\.").removesuffix("/")
    return re.fullmatch(shape + below, path, re.DOTALL) is not None
