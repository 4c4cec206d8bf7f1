"""The hook's options. They are read by hand, since importing argparse would slow every tool call."""

from __future__ import annotations

from commandmod.model.platform import SHELLS, TOOLS
from commandmod.model.tuples import NamedTuple
from guardcheck.harnesses.event import HookError
from guardcheck.verdict import LEVELS

# An entry is in the project's own settings and kept from git; in the user's, for one project or for all; committed;
# or in our plugin.
SCOPES = LOCAL, PROJECT, USER, SHARED, PLUGIN = ("local", "project", "user", "shared", "plugin")


class Options(NamedTuple):
    harness: str | None = None
    root: str | None = None  # the project that the hook was installed for
    policy: str | None = None
    policy_ref: str | None = None
    cwd: str | None = None  # for a payload that names no directory
    scope: str | None = None  # which kind of entry started the hook; one of SCOPES
    shell: str | None = None  # in place of the one that the harness is taken to use
    tools: str | None = None
    approve: str | None = None  # one of LEVELS

    def words(self) -> list[str]:
        """As they are written on a command line."""
        given = ((name.replace("_", "-"), value) for name, value in self._asdict().items() if value is not None)
        return [word for name, value in given for word in (f"--{name}", value)]


def read_options(words: list[str]) -> Options:
    found: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        flag, attached, rest = word.partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        if not flag.startswith("--") or name not in Options._fields:
            raise HookError(f"the hook has no option {word}")
        found[name] = rest if attached else next(remaining, "")
        if not found[name]:
            raise HookError(f"the hook's option {flag} needs a value")
    for name, choices in (("scope", SCOPES), ("shell", SHELLS), ("tools", TOOLS), ("approve", LEVELS)):
        if name in found and found[name] not in choices:
            raise HookError(f"the hook has no {name} {found[name]}; use one of {', '.join(choices)}")
    return Options(**found)
