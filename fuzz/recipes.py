"""Fuzz the readers of recipes: whatever a file holds, they must end soon, and raise nothing but `GaveUp`.

    python -m fuzz.recipes -max_total_time=600 -timeout=5

Nothing is run. `python -m tests.referee --rule recipes` compares the readers with the real tools.
"""

import json
import posixpath
import sys
from contextlib import nullcontext, suppress

import atheris

with atheris.instrument_imports(include=["commandmod.languages"]):
    from commandmod.languages.effort import Effort, GaveUp
    from commandmod.languages.recipes import packages
    from commandmod.languages.recipes.host import HOLE
    from commandmod.languages.recipes.just import recipes as just
    from commandmod.languages.recipes.make import goals as make
    from commandmod.languages.recipes.mise import tasks as mise

# A byte stands for a piece of a file, so that a random change is more often nearly valid.
MAKE = [
    *" \t\n\\#:;=$(){},%|@-+*?&.<^ab01\"'",
    *["\n", "\n\t", "\na: ", "\nb: ", "\nA = ", "\nA := ", "\nB += ", "$(A)", "$(B)", ")", " ", ","] * 3,
    *["\n%.o: ", "\n.c.o:", "::", "!=", "?=", "\nifeq (", "\nifdef ", "\nelse ", "\nendif", "\ndefine ", "\nendef"],
    *["\ninclude ", "Makefile", "\nexport ", "override ", "\nundefine ", "\nvpath ", "$(A:", "$@", "$(1)", "$$", "a.o"],
    *(f"\n{name}" for name in (".PHONY:", ".ONESHELL:", ".POSIX:", ".RECIPEPREFIX=", "SHELL=", "MAKEFLAGS=")),
    *(f"$({name} " for name in "if or and foreach call eval shell subst patsubst filter word wordlist join".split()),
    *(f"$({name} " for name in "wildcard abspath value origin error suffix basename addprefix".split()),
]
JUST = [
    *" \t\n\\#:=$(){}[],@-+*/?'\"`abfx",
    *["\n", "\n  ", "\na", "\nb", ":", ":\n  ", "\nv := ", "v", "'t'", "{{", "}}", " "] * 3,
    *["&&", "||", "==", "=~", "if ", " { ", " } ", " else ", "'''", '"""', "```", "#!", "#!/bin/sh", "::", ":=", "''"],
    *["\nalias ", "\nexport ", "\nimport ", "\nmod ", "'justfile'", "\nset ", "shell", "export", "working-directory"],
    *["\n[script", "\n[env(", "\n[default]", "\n[windows]", "\n[no-cd]", "\n[parallel]", "script-interpreter"],
    *(f"{name}(" for name in "env shell quote replace join path_exists file_stem error clean append".split()),
]
MISE_KEYS = "run depends depends_post dir file env usage shell alias sources task tasks args _".split()
PACKAGE_KEYS = "scripts a prea name workspaces packages dependencies packageManager version".split()
TEXTS = [
    *("", " ", "a", "b", "a b", "*", "**", "!a", "[", "{", "..", "#!", "#!/bin/sh\n", "pnpm@8", "yarn@4", "\0"),
    *("{{vars.a}}", "{{env.a}}", "{{arg()}}", "{{usage.a}}", "{{", "{%", 'arg "<a>"', "a...", "...^a"),
]


class Host:
    """A folder in which every file of recipes has the same text."""

    directory = "/project"

    def __init__(self, names, text):
        self.names, self.text, self.effort = names, text, Effort()

    def is_file(self, path):
        return posixpath.basename(path) in self.names

    exists = is_executable = is_file

    def read(self, path):
        self.effort.spend(500)
        return self.text

    def glob(self, directory, pattern, *, likely=False):
        return ["a/package.json"] if pattern.endswith("package.json") else []

    def variable(self, name):
        return HOLE if name == "B" else None

    def output(self, command):
        return HOLE if "a" in command.code else command.code

    def run(self, *details):
        self.effort.spend(500)

    run_file = may_stop = opaque = run
    parallel = nullcontext


def value(choices, keys, depth=0):
    """Any shape may stand under any key."""
    choice = next(choices, 0)
    size = choice // 4 % 4 if depth < 4 else 0
    if choice % 4 == 2:
        return [value(choices, keys, depth + 1) for _ in range(size)]
    if choice % 4 == 3:
        return table(choices, keys, size, depth + 1)
    return TEXTS[choice // 4 % len(TEXTS)] if choice < 240 else choice


def table(choices, keys, size, depth=0):
    return {keys[next(choices, 0) % len(keys)]: value(choices, keys, depth) for _ in range(size)}


def toml(item):
    if isinstance(item, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in item.items()) + "}"
    return "[" + ", ".join(map(toml, item)) + "]" if isinstance(item, list) else json.dumps(item)


def read_makefile(data):
    make.make(Host({"Makefile", "a.c"}, "".join(MAKE[byte % len(MAKE)] for byte in data)), make.Request())


def read_justfile(data):
    text = "".join(JUST[byte % len(JUST)] for byte in data)
    just.just(Host({"justfile"}, text), just.Request(["a", "b"][: len(data) % 3]))


def read_mise(data):
    choices = iter(data)
    tasks = {name: table(choices, MISE_KEYS, 3) for name in "ab"}
    document = {"tasks": tasks, **table(choices, ["env", "vars", "settings", "task_config"], 1)}
    text = "".join(f"{key} = {toml(each)}\n" for key, each in document.items())
    mise.run_tasks(Host({"mise.toml"}, text), mise.Request(["a", "b"]))


def read_package(data):
    choices = iter(data)
    manager, selector = ("npm", "pnpm", "yarn", "bun")[next(choices, 0) % 4], TEXTS[next(choices, 0) % len(TEXTS)]
    text = json.dumps(table(choices, PACKAGE_KEYS, 4))
    project = packages.Project(Host({"package.json", "pnpm-workspace.yaml"}, text), manager)
    project.run(project.nearest(), "a", ["b"])
    project.filtered([selector])


READERS = [read_makefile, read_justfile, read_mise, read_package]


def run(data):
    """The first byte chooses the reader."""
    with suppress(GaveUp):
        READERS[int.from_bytes(data[:1]) % len(READERS)](data[1:])


if __name__ == "__main__":
    atheris.Setup([*sys.argv, "-max_len=64"], run)
    atheris.Fuzz()
