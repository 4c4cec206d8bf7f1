"""Stores of secrets, and which of their commands print one."""

from __future__ import annotations

from commandmod.programs.tables import deletes, group, local, reads, table

_SUMMARY = "Which of its commands print a secret. It stays opaque."
_READ = reads("read get", prints="vault {}", resource="secret", opaque=True)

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
