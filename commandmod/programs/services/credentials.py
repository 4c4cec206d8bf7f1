"""Stores of secrets, and which of their commands print one."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.tables import deletes, group, local, reads, table

_SUMMARY = "Which of its commands print a secret. It stays opaque."
_READ = reads("read get", prints="vault {}", resource="secret", opaque=True)


def _delete_from_keychain(call: Call) -> Outcome:
    """Builds make a keychain of their own for signing, and delete it. Only the user's and the system's are a loss."""
    names = [values.basename(word) for word in call.operands] or ["login"]
    lasting = any(not isinstance(name, str) or name.lower().startswith(("login", "system")) for name in names)
    call.act(ActionKind.SYSTEM, Does.DELETE, "keychain", loss="what the keychain holds" if lasting else "")
    return None


PROGRAMS = (
    table(
        "security",
        "-h --help",
        local(
            "find-generic-password find-internet-password",
            "-a=X, -s=X, -l=X, -w, -g",
            prints="keychain",
            when="w g",
            opaque=True,
        ),
        local("dump-keychain", "-d", prints="keychain", when="d", opaque=True),
        local("export", "-k=X, -t=X, -f=X, -P=X, -o=WRITE, -p, -w", prints="keychain", when="!o", opaque=True),
        Program(
            "delete-keychain delete-generic-password delete-internet-password delete-identity",
            "-a=X, -c=X, -C=X, -D=X, -d=X, -G=X, -j=X, -l=X, -P=X, -p=X, -r=X, -s=X, -Z=X",
            run=_delete_from_keychain,
            opaque=True,
        ),
        summary=_SUMMARY,
    ),
    table(
        "vault bao",
        "-h -help --help",
        _READ,
        group("kv", _READ, deletes("delete", opaque=True)),  # only `destroy` is for good
        summary=_SUMMARY,
    ),
    table(
        "pass gopass",
        "-h --help",
        local("show", "-c --clip", prints="pass {}", when="!clip", opaque=True),
        summary=_SUMMARY,
    ),
    table("secret-tool", "", local("lookup search", prints="keyring", opaque=True), summary=_SUMMARY),
    table("bw", "-h --help", local("get export", prints="bw {}", opaque=True), summary=_SUMMARY),
)
