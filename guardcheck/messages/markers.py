"""The fixed, greppable markers that open our messages to an agent. The brief explains every one of them."""

PREFIX = "[guard-check: "

# For each kind: what follows it in the marker, and what it means.
MEANINGS = {
    "deny": ("RULE", "refused on purpose. Follow its advice; do not reach the same effect another way."),
    "ask": ("RULE", "the user must approve this."),
    "warn": ("RULE", "not stopped, but follow its advice from now on."),
    "repeat": ("", "this was refused before. Stop trying, and ask the user."),
    "excepted": ("RULE", "a person's recorded decision let this pass."),
    "changed": ("RULE", "a guarded file changed during your call or turn. Tell the user."),
    "owed": ("RULE", "do this before you end your turn."),
    "lesson": ("", "the user's note for you."),
    "sub-agent": ("ID", "what a sub-agent changed and was refused, whatever its summary says."),
    "error": ("", "the guard or its policy failed. Tell the user."),
    "brief": ("", "this text."),
    "facts": ("", "the project's facts."),
}


def marker(kind: str, subject: str = "") -> str:
    if kind not in MEANINGS:
        raise KeyError(f"no marker of the kind {kind!r}")
    return f"{PREFIX}{kind} {subject}]" if subject else f"{PREFIX}{kind}]"
