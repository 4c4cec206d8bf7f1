"""Holds a `complete` forecast to the system calls of its line, as strace shows them.

Such a line may not write, read a file of the sample, open a socket or start a program, unless the forecast names it.
"""

import codecs
import os
import re
import shlex
import shutil
from typing import NamedTuple

from tests.referee.judge import FAULTS, Ruling

_CALLS = "execve,socket,?open,openat,?creat,?mkdir,?rmdir,?unlink,?rename,?chmod,mkdirat,unlinkat,fchmodat"
# What a program starts as a part of itself.
_HELPERS = {
    "tar": "sh gzip bzip2 xz zstd",
    **dict.fromkeys(("zcat", "gunzip"), "gzip"),
    **dict.fromkeys(("zgrep", "zegrep", "zfgrep"), "zgrep gzip grep sed expr"),
    **dict.fromkeys(("egrep", "fgrep", "rgrep"), "grep"),
    **dict.fromkeys(("flock", "split"), "sh"),
    "diff3": "diff",
    "yq": "jq",
    "sr-file": "python python3",
}
# These look into files and show nothing of them. Git compares the work tree with its index.
_ONLY_LOOK = ("git", "file")
_SETTINGS = r"/\.git/|/\.(?:git|rg|fd)?ignore$"
_NO_FILES = ("/dev/", "/proc/")
_REMOTE_KINDS = {"network", "service", "push", "database", "package", "remote-file"}


class Calls(NamedTuple):
    """What the processes of a line did. Paths are physical."""

    programs: set[str]
    reads: set[str]
    writes: set[str]
    sockets: set[str]


class Named(NamedTuple):
    """What a forecast names, read out while the tree is still as it was."""

    programs: set[str]
    reads: set[str]
    writes: set[str]
    connects: bool


def can_trace(scratch):
    return scratch.run("strace -o /dev/null true", scratch.folder) == 0


def trace(scratch, line):
    """Run the line in the sample. None if it took too long."""
    folder = scratch.folder / "trace"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    folder.chmod(0o777)
    options = f"-ff -qq -y -z --seccomp-bpf -e trace={_CALLS} -o {folder}/process"
    if scratch.run(f"exec strace {options} bash -c {shlex.quote(line)}", scratch.project) is None:
        return None
    calls = Calls(set(), set(), set(), set())
    for record in folder.iterdir():
        _read_record(record.read_text(encoding="latin-1"), calls)
    return calls


def _read_record(text, calls):
    program = None
    for line in text.splitlines():
        if started := re.match(r'execve\("((?:[^"\\]|\\.)*)"', line):
            program = os.path.basename(_unescaped(started[1]))
            calls.programs.add(program)
        elif socket := re.match(r"socket\((AF_INET6?)", line):
            calls.sockets.add(socket[1])
        elif opened := re.match(r'(?:open|creat).*"(?:, ([A-Z_|]+))?.*\) = \d+<(/.*?)>(?:\(deleted\))?$', line):
            flags, path = opened[1] or "O_CREAT", _unescaped(opened[2])
            if re.search("O_WRONLY|O_RDWR|O_CREAT", flags):
                calls.writes.add(path)
            elif not re.search("O_DIRECTORY|O_PATH", flags) and program not in _ONLY_LOOK:
                calls.reads.add(path)
        elif changed := re.match(r'(?:mkdir|rmdir|unlink|rename|f?chmod)[^"]*"(/(?:[^"\\]|\\.)*)"', line):
            folder, name = os.path.split(_unescaped(changed[1]).rstrip("/"))
            calls.writes.add(os.path.normpath(os.path.join(os.path.realpath(folder), name)))


def _unescaped(text):
    return os.fsdecode(codecs.escape_decode(text.encode("latin-1"))[0])


def named_by(forecast):
    programs = {"bash", *(each.bin for each in forecast.invocations if each.reached)}
    helpers = {name for program in programs for name in _HELPERS.get(program, "").split()}
    reads = {read.location for read in forecast.reads}
    reads |= {path for read in forecast.reads if read.recursive and read.files for path in read.files(None)}
    writes = {change.location for change in forecast.each_change()} | {step.location for step in forecast.steps}
    return Named(programs | helpers, reads, writes, any(each.kind in _REMOTE_KINDS for each in forecast.actions))


def unnamed_programs(named, calls):
    others = sorted(calls.programs - named.programs)
    return [program for program in others if not ("git" in named.programs and program.startswith("git"))]


def unnamed(named, calls, before, after, scratch):
    """Each thing that the line did and the forecast does not name. `before` and `after` are snapshots."""
    yield from (f"it starts {program}" for program in unnamed_programs(named, calls))
    if calls.sockets and not named.connects:
        yield "it opens a socket"
    for path in sorted(calls.reads - named.reads - named.writes):
        if path in before and before[path].type == "file" and not re.search(_SETTINGS, path):
            yield f"it reads {path}"
    for path in sorted(calls.writes - named.writes):
        if not _leaves_no_mark(path, named, before.get(path), after.get(path), scratch):
            yield f"it writes {path}"


def _leaves_no_mark(path, named, start, end, scratch):
    if f"{path}/".startswith((*_NO_FILES, f"{scratch.env['TMPDIR']}/")):
        return True
    if "/.git/" in path:
        return "git" in named.programs
    if start and end:  # `>> file` only opens it, and git checks a file out afresh if it merely looks changed
        return start == end or ("git" in named.programs and start[:3] == end[:3])
    # A file that is there neither before nor after is a draft, such as that of `sed -i`.
    return not (start or end) and path.startswith(f"{scratch.top}/") and bool(named.writes)


def judge_calls(ruling, named, calls, before, after, scratch):
    """The ruling on the tree, made worse by anything else that the line did."""
    fault = next(unnamed(named, calls, before, after, scratch), None)
    return Ruling("missed", f"it is complete, but {fault}") if fault and ruling.grade not in FAULTS else ruling
