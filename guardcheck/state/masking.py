"""Hides what looks like a secret in text that is about to be kept. It is a net with holes, not a promise."""

from __future__ import annotations

import re

from guardcheck.messages.text import shorten

MASK = "***"
_LOOKAHEAD = 4096  # how far past the kept part a secret that starts in it is still recognised

_NAME = (
    r"(?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private|secret|signing|master)[_-]?key"
    r"|(?<![a-z])(?:pass|auth|sig|signature|pat)(?![a-z])|_(?:key|pwd)(?![a-z]))[\w-]{0,40}"
)
_VALUE = r"""(?:\\"[^"]*"|(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\')+|(?:[^\s"'&;|\\]|\\.)+)"""
_REST_OF_COMMAND = r"[^\n;|&]{0,200}?\s"

# In each, the group is kept and the rest is hidden.
_PATTERNS = (
    r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(?s:.*?)(?=-----END|\Z)",
    r"""(?i)(\b(?:authorization|cookie)["']?:[ \t]*["']?(?:(?:bearer|basic|token) +)?)[^\n"']+""",
    r"(?i)(\bbearer +)[\w.~+/=-]{8,}",
    r"(://[^\s/:@]{0,100}:)[^\s/]+(?=@)",
    rf"""(?i)({_NAME}\\?["']?[ \t]*=[ \t]*|{_NAME}\\?["']?:[ \t]*(?!/)){_VALUE}""",
    rf"(?i)((?:(?<!\S)--|\bset +)[\w./:-]{{0,60}}?{_NAME}(?<!-stdin)(?<!-file) +)(?!-){_VALUE}",
    rf"((?:\bcurl\b{_REST_OF_COMMAND})(?:-u ?|--user[ =])[\"']?[^\s:]{{0,100}}:)[^\s\"']+",
    rf"(\b(?:mysql\w*|mariadb)\b{_REST_OF_COMMAND}-p){_VALUE}",
    rf"(\b(?:sshpass|login|mongo\w*)\b{_REST_OF_COMMAND}-p ?|\bredis-cli\b{_REST_OF_COMMAND}-a ){_VALUE}",
    rf"(?i)(\b(?:identified by|password) +)(?=['\"]){_VALUE}",
    r"(?<![\w-])(gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[a-z]-|npm_|pypi-|hf_|AIza)[\w-]{16,}",
    r"\b(AKIA|ASIA)[A-Z0-9]{16}\b",
    r"(?<![\w.-])(eyJ)[\w-]{8,}\.[\w.-]{8,}",
)
_LONG_RUN = r"[A-Za-z0-9+]{32,}=*"
_COMMIT_LENGTH = 40


def masked(text: str, width: int) -> str:
    """At most `width` characters of the text. It is masked before it is cut, so that no cut hides a secret's shape."""
    kept = text[: width + _LOOKAHEAD]
    for pattern in _PATTERNS:
        kept = re.sub(pattern, rf"\1{MASK}", kept)
    kept = re.sub(_LONG_RUN, _mask_if_random, kept)
    return shorten(kept + "…" if len(text) > width + _LOOKAHEAD else kept, width)


def _mask_if_random(match: re.Match[str]) -> str:
    run = match[0]
    if len(run) == _COMMIT_LENGTH and re.fullmatch("[0-9a-f]+", run):
        return run
    return MASK if sum(map(str.isdigit, run)) >= 2 and not run.isdigit() else run
