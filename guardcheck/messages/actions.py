"""Words for the actions of each kind."""

from __future__ import annotations

# What an action's target is.
NOUNS = {
    "ref": "git ref",
    "push": "remote branch or tag",
    "network": "host",
    "remote-file": "remote file",
    "service": "service",
    "database": "database",
    "package": "package",
    "process": "process",
    "system": "system resource",
    "secret": "secret",
}
_PLAIN = {
    "read": ("read", "reads"),
    "create": ("create", "creates"),
    "modify": ("change", "changes"),
    "delete": ("delete", "deletes"),
}
_OWN = {
    ("push", "create"): ("push to", "pushes to"),
    ("push", "modify"): ("push to", "pushes to"),
    ("network", "read"): ("fetch from", "fetches from"),
    ("network", "create"): ("send data to", "sends data to"),
    ("network", "modify"): ("send data to", "sends data to"),
    ("network", "delete"): ("delete data on", "deletes data on"),
    ("service", "read"): ("read from", "reads from"),
    ("service", "create"): ("create something in", "creates something in"),
    ("service", "modify"): ("change something in", "changes something in"),
    ("service", "delete"): ("delete something in", "deletes something in"),
    ("database", "delete"): ("delete from", "deletes from"),
    ("package", "create"): ("add", "adds"),
    ("package", "delete"): ("remove", "removes"),
    ("process", "create"): ("start", "starts"),
    ("process", "modify"): ("signal", "signals"),
    ("process", "delete"): ("end", "ends"),
    ("secret", "read"): ("show", "shows"),
    ("secret", "modify"): ("give away", "gives away"),
}


def action_words(kind: str, does: str) -> tuple[str, str]:
    """The verb after "may" or "Never", and for what is certain."""
    return _OWN.get((kind, does)) or _PLAIN[does]
