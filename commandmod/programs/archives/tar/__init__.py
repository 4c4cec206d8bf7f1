"""tar: its options, and which of its jobs they ask for."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.archives.tar.options import BSD_OPTIONS, OPTIONS, archive_path, is_remote
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.makers import looks_like_option
from commandmod.programs.notation import option_table
from commandmod.programs.roles import act, follow
from commandmod.programs.scanner import scan

_JOBS = ("create", "append", "update", "catenate", "delete", "extract", "list", "diff", "test-label")
_PLAIN_COMPRESSOR = r"(?:gzip|pigz|[pl]?bzip2|xz|pixz|p?zstd|unzstd|lz4)(?: +-[-\w=]+| +\d+)* *"


def _tar(call: Call) -> Outcome:
    first = call.words[0] if call.words else ""
    if (dashed := _dashed(call.program, call.words)) != list(call.words):
        return follow(call, call.program, dashed)
    options = call.options
    jobs = {option.name for option in options.given if option.name in _JOBS}
    if len(jobs) != 1:
        call.incomplete("another tar may take the words that we refuse")
        return False if isinstance(first, str) else call.opaque("what tar is asked to do is not known")
    for option in options.given:
        if option.value is not None and option.name in ("listed-incremental", "index-file", "volno-file"):
            act(call, option.role, option.value)
    if is_remote(call, archive_path(call)) or any(values.prefix(word).startswith("@") for word in call.operands):
        call.incomplete("tar uses an archive on another machine, or the members of another archive")
    if options.has("files-from", "exclude-from") and not options.has("create", "append", "update"):
        call.incomplete("tar reads the names of members from a file")
    outcome = _do(call, jobs.pop())
    return None if _run_helpers(call) else outcome


def _misreads(words: Sequence[Value]) -> bool:
    """Options end at the first name, so that `tar cf a.tar src --exclude x` leaves nothing out."""
    dashed = _dashed(_BSD, words)
    arguments = scan(_BSD, dashed)
    if arguments.undeclared:
        return not scan(_GNU, _dashed(_GNU, words)).undeclared
    packs = arguments.has("create", "append", "update")
    return any(
        looks_like_option(word) and not (packs and word == "-C") for word in arguments.operands[: arguments.separator]
    )


def _dashed(program: Program, words: Sequence[Value]) -> list[Value]:
    """In the old style, as in `tar cfz out.tgz`, the letters take their values in turn from the words after them."""
    letters, *rest = words or [""]
    if not isinstance(letters, str) or letters[:1] in ("", "-"):
        return list(words)
    table = option_table(program.options)
    dashed: list[Value] = []
    for letter in letters:
        dashed.append(f"-{letter}")
        if rest and (option := table.get(f"-{letter}")) and option.roles:
            dashed.append(rest.pop(0))
    return dashed + rest


def _do(call: Call, job: str) -> Outcome:
    if job in ("create", "append", "update"):
        from commandmod.programs.archives.tar.creation import create

        return create(call, adding=job != "create")
    if job in ("extract", "list"):
        from commandmod.programs.archives.tar.extraction import extract, list_members

        return extract(call) if job == "extract" else list_members(call)
    path = archive_path(call)
    if not is_remote(call, path):
        call.input(path)
        if job in ("catenate", "delete") and path != "-":
            call.write(path, None)
    return None


def _run_helpers(call: Call) -> bool:
    """Run the commands that options name, and say whether there were any."""
    options = call.options
    commands = options.values("to-command", "info-script")
    commands += [
        command
        for command in options.values("use-compress-program")
        if not re.fullmatch(_PLAIN_COMPRESSOR, values.show(command))
    ]
    actions = options.values("checkpoint-action")
    commands += [values.drop_prefix(each, 5) for each in actions if values.prefix(each).startswith("exec=")]
    for command in commands:
        with call.maybe():
            call.run_shell(command)
    return bool(commands)


_BSD = Program(
    "tar bsdtar", BSD_OPTIONS, "MEMBER...", order="first", run=_tar, omits="use-compress-program H", misreads=_misreads
)
_GNU = Program(
    "tar",
    OPTIONS,
    "MEMBER...",
    run=_tar,
    bsd=_BSD,
    omits="catenate diff use-compress-program checkpoint-action backup suffix exclude-ignore "
    "exclude-ignore-recursive listed-incremental",
    summary="Reads what it packs. Unpacks each member with its content, also from an archive made in the line.",
)
PROGRAMS = (_GNU,)
