"""Stores of secrets, and which of their commands print one."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.sending import print_credential
from commandmod.programs.tables import deletes, group, local, reads, table

_SUMMARY = "Which of its commands print a secret. It stays opaque."
_READ = reads("read get", prints="vault {}", resource="secret", opaque=True)
_PASS_COMMANDS = frozenset(
    """init ls list find search insert add edit generate rm remove delete mv rename cp copy git help version sync
    clone setup config recipients mounts audit fsck completion update templates import""".split()
)
_HINT = re.compile(r"(?i)secret|passw|token|key|credential|\benv\b")


def _pass_entry(call: Call) -> Outcome:
    """A word that is no command names an entry to show."""
    if call.operands and call.operands[0] not in _PASS_COMMANDS and not call.options.has("clip"):
        print_credential(call, values.concat(call.name, " ", call.operands[0]))
    return None


def _decrypt(call: Call) -> Outcome:
    """Backups and mail are encrypted too, so what is decrypted counts as a secret only by its file's name."""
    names = (values.show(values.basename(word)) for word in call.operands)
    if call.options.value("output") in (None, "-"):
        if call.options.has("export-secret-keys"):
            print_credential(call, f"{call.name} private key")
        elif call.options.has("decrypt") and (name := next(filter(_HINT.search, names), None)):
            print_credential(call, name)
    return call.opaque()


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
        "-h --help, -c --clip",
        local("show", prints="pass {}", when="!clip", opaque=True),
        otherwise=_pass_entry,
        summary=_SUMMARY,
    ),
    table("secret-tool", "", local("lookup search", prints="keyring", opaque=True), summary=_SUMMARY),
    table("keyring", "-h --help", local("get", prints="keyring", opaque=True), summary=_SUMMARY),
    table(
        "ansible-vault",
        "-h --help",
        local("view", prints="ansible-vault {}", opaque=True),
        otherwise=lambda call: None,
        summary=_SUMMARY,
    ),
    Program(
        "gpg gpg2 age",
        "-d --decrypt, -o --output=FILE, -i --identity=FILE, --export, --export-secret-keys --export-secret-subkeys",
        run=_decrypt,
        lenient=True,
        summary=_SUMMARY,
    ),
    table("bw", "-h --help", local("get export", prints="bw {}", opaque=True), summary=_SUMMARY),
)
