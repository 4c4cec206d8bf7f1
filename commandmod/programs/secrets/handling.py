"""What a program does with text that it is given: whether that can show in its output."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

from commandmod.model import values
from commandmod.model.event import Invocation

ENVIRONMENT = "environment"  # stands for all variables
PRINT_WORDS = frozenset({"echo", "printf", "print", "yes"})
PASS_AS_WORDS = frozenset({"xargs", "gxargs", "parallel"})
ASSIGN_INPUT = frozenset({"read", "mapfile", "readarray"})
SEND_INPUT = frozenset({"ssh", "mail", "mailx", "sendmail", "mutt"})
SEARCHES = frozenset({"grep", "egrep", "fgrep", "ggrep", "rg"})
# They count, compare, store or use what they take in.
_KEEP_QUIET = PRINT_WORDS | ASSIGN_INPUT | frozenset(
    """wc cksum sum md5sum sha1sum sha256sum sha512sum shasum b2sum md5 cmp test [ true false : file stat source .
    cp install ditto mv rsync sponge export sleep date ssh-add ssh-keygen ssh-copy-id sftp dotenv dotenvx env-cmd
    direnv pbcopy""".split()
)  # fmt: skip
_ARCHIVE = (".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".zip")
_USING_OPTION = re.compile(r"-i|--?[\w-]*(?:env|key|cert|cred|config|identity|secret|token|ssl|tls|pass|netrc)[\w-]*")
_USING_INPUT = re.compile(r"--(?:password-stdin|with-token|passphrase-fd|token-stdin|import)|login")
_NAMES_ONLY = re.compile(r"\^(?:\[[A-Za-z0-9_-]+\]|\[\^[#=]+\]|\\w|\w|[()|*+]|\\[+|()])+=?")
# `s/=.*/=hidden/` and `s/^\([^=]*\)=.*/\1/`, but nothing that puts the value back.
_MASKING = re.compile(r"s(.)(?:\^?\\?\(?(?:\[[^]]+\](?:[*+]|\\\+)|\w+)+=?\\?\)?)?=?(?<=[=)])\.[*+]\$?\1[^&]*?\1[gp]*")
_PRINTED_VARIABLE = re.compile(
    r"(?:print|console\.log|puts)[ (]+(?:os\.environ(?:\.get)?|os\.getenv|process\.env|\$?ENV)"
    r"""[\[({.]['"]?(\w+)['"]?[\])}]?(?:\)|;|$)"""
)
_PRINTED_ENVIRONMENT = re.compile(r"(?:print|console\.log)\((?:dict\()?(?:os\.environ|process\.env)\)")


def shows_input(run: Invocation) -> bool:
    """Whether its output may hold what it reads. Of a program that we don't know, we must think so."""
    if run.bin in _KEEP_QUIET or any(map(_USING_INPUT.fullmatch, run.argv[1:])):
        return False
    hides = _HIDING.get(run.bin or "")
    return not (hides and hides(run))


def only_uses(run: Invocation, name: str) -> bool:
    """Whether it is given the file of this name for its own use, as with `--env-file .env` and `ssh -i key`."""
    words = [*map(values.show, run.words or run.argv)]
    given = [(before, word) for before, word in pairwise(words) if word.endswith(name)]
    options = (word.partition("=")[0] if word.startswith("--") else before for before, word in given)
    # The `-i` of a text tool ignores case, or edits in place.
    return bool(given) and all(_USING_OPTION.fullmatch(each) and run.bin not in _HIDING for each in options)


def printed_variables(run: Invocation) -> list[str]:
    """The variables that it prints without the shell's help."""
    operands = [word for word in run.argv[1:] if not word.startswith("-")]
    if run.bin == "printenv" or (run.bin in ("declare", "typeset") and "-p" in run.argv):
        return operands or [ENVIRONMENT]
    if run.bin == "env":
        return [] if run.run.inner or run.gaps or _has(run, "i ignore-environment help version") else [ENVIRONMENT]
    if run.bin in ("set", "export"):
        return [ENVIRONMENT] if run.argv[1:] in ((), ("-p",)) and not run.gaps else []
    if (run.bin or "").startswith(("python", "node", "ruby", "perl", "bun")):
        return _printed_by_code(run, operands)
    return [ENVIRONMENT] if any(re.fullmatch(r"/proc/\w+/environ", word) for word in operands) else []


def _printed_by_code(run: Invocation, operands: list[str]) -> list[str]:
    code = [f"print({word})" if _has(run, "p print") else word for word in (*operands, run.stdin or "")]
    whole = [ENVIRONMENT] if any(map(_PRINTED_ENVIRONMENT.search, code)) else []
    return whole + [name for word in code for name in _PRINTED_VARIABLE.findall(word)]


def selecting_patterns(run: Invocation) -> list[str] | None:
    """What a search looks for, if it lets only the matching lines through."""
    if run.bin not in SEARCHES or _has(run, "v invert-match") or run.gaps:
        return None
    return [word for word in run.argv[1:] if not word.startswith("-")]


def _has(run: Invocation, names: str) -> bool:
    return not run.flags.keys().isdisjoint(names.split())


def _value(run: Invocation, names: str) -> str | None:
    return next((run.flags[name][-1] for name in names.split() if name in run.flags), None)


def _search_hides(run: Invocation) -> bool:
    if _has(run, "q quiet silent c count l files-with-matches files-without-match") or "-L" in run.argv:
        return True
    return _has(run, "o only-matching") and any(map(_NAMES_ONLY.fullmatch, run.argv[1:]))


def _sed_hides(run: Invocation) -> bool:
    scripts = (each.strip() for word in run.argv[1:] for each in word.split(";"))
    return _has(run, "i in-place") or any(_MASKING.fullmatch(each) and "\\2" not in each for each in scripts)


def _awk_hides(run: Invocation) -> bool:
    printing = (word for word in run.argv[1:] if "print" in word)
    return _value(run, "F") == "=" and any(
        set(re.findall(r"print\w*\W*?\$\w+|\$\w+", word)) == {"print $1"} for word in printing
    )


def _compresses_files(run: Invocation) -> bool:
    return not _has(run, "c stdout") and any(not word.startswith("-") for word in run.argv[1:])


_HIDING: dict[str, Callable[[Invocation], bool]] = {
    **dict.fromkeys(SEARCHES, _search_hides),
    **dict.fromkeys(("sed", "gsed"), _sed_hides),
    **dict.fromkeys(("awk", "gawk", "mawk"), _awk_hides),
    **dict.fromkeys(("tar", "gtar", "bsdtar", "zip"), lambda run: any(word.endswith(_ARCHIVE) for word in run.argv)),
    **dict.fromkeys(("gzip", "bzip2", "xz", "zstd"), _compresses_files),
    "cut": lambda run: _value(run, "d delimiter") == "=" and _value(run, "f fields") == "1",
    "diff": lambda run: _has(run, "q brief"),
    "jq": lambda run: not {"keys", "keys[]", "keys_unsorted", "length", "empty", "type"}.isdisjoint(run.argv),
    "perl": lambda run: any(re.match(r"-\w*i", word) for word in run.argv[1:]),
    "openssl": lambda run: _has(run, "out pubout") or run.argv[1:2] in (("x509",), ("req",), ("dgst",), ("verify",)),
    "kubectl": lambda run: not {"apply", "create", "replace"}.isdisjoint(run.argv) and not _has(run, "o output"),
    "git": lambda run: {"diff", "show", "grep", "blame"}.isdisjoint(run.argv),
}
