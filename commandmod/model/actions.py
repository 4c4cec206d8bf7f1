"""Effects that are not on local files."""

from __future__ import annotations

from enum import StrEnum

from attrs import field, frozen

from commandmod.model import values
from commandmod.model.causes import NO_CAUSE, Cause, Caused
from commandmod.model.values import Value


class ActionKind(StrEnum):
    """Beside each kind is what its `target` names."""

    REF = "ref"  # a local branch, tag or stash
    PUSH = "push"  # the branch or tag on the remote
    NETWORK = "network"  # the host
    REMOTE_FILE = "remote-file"  # host:path
    SERVICE = "service"  # the program and its resource: gh pr
    DATABASE = "database"
    PACKAGE = "package"
    PROCESS = "process"  # the pid, job or pattern
    SYSTEM = "system"  # crontab, power, a service, a volume, a user
    SECRET = "secret"  # the file, variable or store


class Does(StrEnum):
    READ = "read"
    CREATE = "create"
    MODIFY = "modify"
    DELETE = "delete"


@frozen
class Action(Caused):
    kind: ActionKind
    does: Does
    subject: Value = field(repr=False)  # `target`, with its holes
    certain: bool = True
    span: tuple[int, int] = (0, 0)
    loss: str = field(default="", repr=False)  # what is then gone or given away for good, if anything
    cause: Cause = field(default=NO_CAUSE, repr=False, eq=False)
    sweep: bool = field(default=False, repr=False)  # for a remote file: a whole directory, a glob or a discard
    # The run's arguments, had they named the target: `push origin main` for a bare `git push`.
    words: tuple[Value, ...] = field(default=(), repr=False)
    kept_in: tuple[str, ...] = field(default=(), repr=False)  # the files that alone keep it from being a loss

    @property
    def target(self) -> str:
        """What it is done to, with `…` for what is not known."""
        return values.show(self.subject)
