"""How the names and words of GNU's programs differ from those of BSD's."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Value
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import scan

# Homebrew and MacPorts install these with a `g` before the name.
_PREFIXED = """
    base32 base64 basename cat chgrp chmod chown comm cp csplit cut date dd df dirname du echo env expand expr fold head
    id install join link ln ls md5sum mkdir mkfifo mktemp mv nice nl nohup nproc numfmt od paste printenv printf
    readlink realpath rm rmdir seq sha1sum sha256sum sha512sum shred shuf sleep sort split stat stdbuf tac tail tee
    touch tr truncate uname uniq unlink wc whoami yes
    awk egrep fgrep find grep make patch sed tar time timeout xargs"""
_PLAIN_NAMES = {f"g{name}": name for name in _PREFIXED.split()} | {"bsdtar": "tar"}
# These are also other programs, or in many people's zsh aliases for git's commands.
AMBIGUOUS = frozenset({"gcp", "gdu", "gid", "god", "grm", "gtr", "gwc"})


def plain_name(name: str) -> str:
    """`grm` is `rm`."""
    return _PLAIN_NAMES.get(name, name)


def is_meant_for_gnu(program: Program, bsd: Program, words: Sequence[Value]) -> bool:
    """Whether the words make sense to GNU's program, and other sense or none to BSD's."""
    return bsd.misreads(words) if bsd.misreads else has_gnu_options(program, bsd, words)


def has_gnu_options(program: Program, bsd: Program, words: Sequence[Value]) -> bool:
    arguments = scan(bsd, words)
    if arguments.undeclared:
        return not scan(program, words).undeclared
    # BSD's options end at the first operand, so to it the `-r` of `rm build -r` is a file.
    late = arguments.operands[1 : 2 if bsd.operands.endswith("COMMAND") else arguments.separator]
    return (program.order, bsd.order) == ("anywhere", "first") and any(map(looks_like_option, late))


def looks_like_option(word: Value) -> bool:
    return word != "-" and values.prefix(word).startswith("-")
