"""unzip."""

from __future__ import annotations

from collections.abc import Iterator

from commandmod.globs import patterns
from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives.packed import Contents, Member, Unreadable
from commandmod.programs.archives.reading import read_zip
from commandmod.programs.archives.unpacking import joined, unpack, unpack_unknown
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.world.protocols import Kind


def _unzip(call: Call) -> Outcome:
    options = call.options
    if not call.operands:
        return None
    path, directory = _archive_path(call), options.value("d") or "."
    lists_only = options.has("l", "t", "v", "z", "Z", "c")
    if _is_pattern(call, path):
        call.incomplete("which archives unzip reads is not known")
        return None if lists_only or options.has("p") else unpack_unknown(call, directory)
    outcome, source = call.input(path)
    if outcome is False or lists_only:
        return outcome and None
    if options.has("T"):
        return call.change_metadata(path)
    try:
        found = read_zip(source)
    except Unreadable:
        return False
    members, matched = _select(call, found, sure=bool(outcome))
    if options.has("p"):
        _print(call, Contents(members, found.complete))
        return matched
    sure = bool(outcome) and any(member.sure for member in found.members)
    return values.all_succeed([_extract(call, directory, Contents(members, found.complete), sure=sure), matched])


def _print(call: Call, found: Contents) -> None:
    links = any(member.kind is Kind.SYMLINK for member in found.members)  # it prints where they point
    call.out(None if links or call.options.has("a") or not found.complete else joined(found.members))


def _is_pattern(call: Call, path: Value) -> bool:
    return isinstance(path, str) and any(character in path for character in "*?[") and not call.stat(path).exists


def _archive_path(call: Call) -> Value:
    path = call.operands[0]
    longer = values.concat(path, ".zip")
    return (
        longer
        if call.stat(path).kind in (Kind.ABSENT, Kind.DIRECTORY) and call.stat(longer).kind is Kind.FILE
        else path
    )


def _select(call: Call, found: Contents, *, sure: bool) -> tuple[list[Member], Outcome]:
    """The members that are asked for, and whether each pattern matched one."""
    end = next((option.position for option in call.options.given if option.name == "x"), len(call.operands))
    wanted, unwanted = call.operands[1:end], call.operands[max(end, 1) :]
    if not all(isinstance(pattern, str) for pattern in wanted + unwanted) or call.options.has("W"):
        return [member._replace(sure=False) for member in found.members], None

    def matches(pattern: Value, member: Member) -> bool:
        name = member.name.rstrip("/") + "/" * (member.kind is Kind.DIRECTORY)
        return patterns.matcher(str(pattern), ignore_case=call.options.has("C"))(name)

    members = [
        member._replace(sure=member.sure and sure)
        for member in found.members
        if (not wanted or any(matches(each, member) for each in wanted))
        and not any(matches(each, member) for each in unwanted)
    ]
    matched = all(any(matches(each, member) for member in members) for each in wanted)
    return members, (matched and bool(members)) if found.complete and sure else None


def _extract(call: Call, directory: Value, found: Contents, *, sure: bool) -> Outcome:
    options = call.options
    overwrites = _overwrites(call)
    if not call.stat(directory).is_a(Kind.DIRECTORY) and not options.has("f"):
        # It makes only the last directory of the path.
        made = call.mkdir(directory, optional=not sure)
        if made is False and call.stat(directory).is_a(Kind.DIRECTORY) is False:
            return False
    if options.has("L", "B", ":"):
        return unpack_unknown(call, values.UNKNOWN if options.has(":") else directory)
    members: list[Member] = []
    outcome: Outcome = True
    for member in _renamed(call, found):
        taken = call.stat(values.below(directory, member.name), follow=False).exists
        if options.has("f") and taken is False:
            continue
        if taken is not False and member.kind is not Kind.DIRECTORY and not options.has("n"):
            outcome = outcome if overwrites else None
            member = member._replace(sure=member.sure and overwrites is not None and not options.has("f", "u"))
        members.append(member)
    unpacked = unpack(call, directory, members, "skip" if overwrites is False else "overwrite")
    outcome = values.all_succeed([unpacked, outcome])
    return outcome if found.complete else unpack_unknown(call, directory, overwrites=overwrites is not False)


def _renamed(call: Call, found: Contents) -> Iterator[Member]:
    """The members as they are written: no name leads out of the directory, and `-a` converts text."""
    for member in found.members:
        parts = [part for part in member.name.split("/") if part not in ("", ".", "..")]
        if parts and not (call.options.has("j", "f") and member.kind is Kind.DIRECTORY):
            data = content.UNKNOWN_CONTENT if call.options.has("a") else member.data
            yield member._replace(name=parts[-1] if call.options.has("j") else "/".join(parts), data=data)


def _overwrites(call: Call) -> Outcome:
    """Without `-o` or `-n` it asks, and no input means no."""
    if call.options.has("n", "o"):
        return not call.options.has("n")
    answers = call.stdin(partly=True).read()
    if answers == b"":
        return False
    return True if answers and answers.startswith(b"A") else None


PROGRAMS = (
    Program(
        "unzip",
        "-d=DIRECTORY, -x, -o, -n, -j, -q, -l, -t, -v, -z, -Z, -1, -c, -p, -f, -u, -a, -b, -B, -C, -D, -K, -L, -M, -T,"
        "-U, -V, -W, -X, -:, -P=PASSWORD, -O=CHARSET, -I=CHARSET",
        "READ MEMBER...",
        run=_unzip,
        summary="Unpacks each member with its content. Without `-o` or `-n`, a file that exists may be replaced.",
    ),
    Program("zipinfo", "", "READ", lenient=True, summary="Reads the archive."),
)
