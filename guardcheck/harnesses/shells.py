"""Which shell a harness gives a line to. No payload says, but a hook inherits the harness's environment."""

from __future__ import annotations

import os

from commandmod.model.platform import SHELLS, Shell


def first_known(*paths: str | None) -> tuple[Shell, ...]:
    """The first of these that is bash or zsh. With none, as for a user of fish, either that is installed."""
    for path in filter(None, paths):
        if named := tuple(shell for shell in SHELLS if shell in os.path.basename(path)):
            return named
    folders = (*os.environ.get("PATH", os.defpath).split(":"), "/bin")
    return SHELLS if any(os.access(os.path.join(folder, "zsh"), os.X_OK) for folder in folders) else ("bash",)


def login_shell() -> str | None:
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_shell
    except KeyError:  # in a container, a user may have no account
        return None
