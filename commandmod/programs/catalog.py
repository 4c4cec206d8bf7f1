"""Finds a program's declaration, importing only the module that holds it.

Each family is a package whose `HOMES` gives, for each of its modules, the names declared in that module's `PROGRAMS`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module

from commandmod.model.platform import Shell
from commandmod.programs.declaration import Program
from commandmod.programs.makers import plain_name

# The most used come first, so that most lines import few.
FAMILIES = (
    "text",
    "search",
    "git",
    "editors",
    "files",
    "wrappers",
    "development",
    "network",
    "archives",
    "services",
    "packages",
    "databases",
    "system",
)
_ALSO_PROGRAMS = frozenset({"echo", "printf", "test", "[", "true", "false", "pwd", "kill"})


def knows(name: str) -> bool:
    return is_builtin(name) or find(name) is not None


def is_builtin(name: str, shell: Shell = "bash") -> bool:
    return name in _homes("builtins") or (shell == "zsh" and name in _homes("builtins.zsh"))


@lru_cache(maxsize=512)
def find_builtin(name: str, shell: Shell = "bash") -> Program | None:
    module = (shell == "zsh" and _homes("builtins.zsh").get(name)) or _homes("builtins").get(name)
    return _declared(module)[name] if module else None


@lru_cache(maxsize=512)
def find(name: str) -> Program | None:
    if name in _ALSO_PROGRAMS:
        return find_builtin(name)
    for family in FAMILIES:
        if module := _homes(family).get(name):
            return _declared(module)[name]
    if name in ("sr-file", "sr"):
        return _declared("grounded")[name]
    if plain_name(name) != name:
        return find(plain_name(name))
    if name.startswith(("mkfs.", "newfs_")):  # one for each file system
        return find("mkfs")
    unversioned = name.rstrip("0123456789.")  # python3.12, perl5.36
    return find(unversioned) if unversioned != name and unversioned in ("python", "perl", "pip") else None


def everything() -> Iterator[tuple[str, Program]]:
    """Each declaration with its family."""
    for family in ("builtins", *FAMILIES):
        for module in dict.fromkeys(_homes(family).values()):
            yield from ((family, program) for program in import_module(f"{__package__}.{module}").PROGRAMS)
    yield from (("editors", program) for program in import_module(f"{__package__}.grounded").PROGRAMS)


@cache
def _homes(family: str) -> Mapping[str, str]:
    homes: Mapping[str, str] = import_module(f"{__package__}.{family}").HOMES
    return {name: f"{family}.{module}" for module, names in homes.items() for name in names.split()}


@cache
def _declared(module: str) -> Mapping[str, Program]:
    programs: tuple[Program, ...] = import_module(f"{__package__}.{module}").PROGRAMS
    return {name: program for program in programs for name in program.name.split()}
