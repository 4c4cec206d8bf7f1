"""Imports run one way, and the pure packages cannot reach the outside."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter

import pytest

from tests.support.checkout import ROOT

PACKAGES = ("grounding", "commandmod", "filemod", "guardcheck")
# Archives are read from bytes in memory; `import_module` loads declarations on demand.
PURE_LIBRARIES = set(
    """__future__ abc ast attrs base64 bashlex binascii bisect bz2 collections contextlib difflib enum fnmatch functools
    gzip hashlib heapq importlib io itertools json lzma math operator posixpath re regex shlex stat string struct sys
    tarfile types typing unicodedata urllib.parse warnings zipfile zlib""".split()
)
# Each folder of commandmod may import only those before it.
LAYERS = ("syntax", "languages", "shell", "expansion", "programs", "walk")


def modules(package):
    for path in sorted((ROOT / package).rglob("*.py")):
        yield ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"), path


@cache
def tree_of(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(path, *, at_start_only=False):
    tree = tree_of(path)
    for node in tree.body if at_start_only else ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for alias in node.names:
                submodule = ROOT.joinpath(*node.module.split("."), alias.name)
                is_module = submodule.is_dir() or submodule.with_suffix(".py").exists()
                yield f"{node.module}.{alias.name}" if is_module else node.module


@pytest.mark.parametrize("package", PACKAGES)
def test_a_package_imports_only_those_below_it(package):
    above = PACKAGES[PACKAGES.index(package) + 1 :]
    assert not [(name, used) for name, path in modules(package) for used in imports(path) if used.startswith(above)]


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_a_layer_imports_only_those_below_it(layer):
    above = tuple(f"commandmod.{each}" for each in LAYERS[LAYERS.index(layer) + 1 :])
    found = [(name, used) for name, path in modules(f"commandmod/{layer}") for used in imports(path)]
    assert found
    assert not [(name, used) for name, used in found if used.startswith(above)]


def test_no_modules_import_each_other_at_start():
    graph = {name: set(imports(path, at_start_only=True)) for each in PACKAGES for name, path in modules(each)}
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)  # raises on a cycle


def test_commandmod_imports_nothing_that_reaches_the_outside():
    used = {each for _, path in modules("commandmod") for each in imports(path) if not each.startswith("commandmod")}
    assert {each for each in used if not {each, each.partition(".")[0]} & PURE_LIBRARIES} <= {
        "grounding",
        "grounding.editing",
        "grounding.grammar",
    }


def test_parsing_touches_no_file_process_or_environment():
    watcher = """
import os, sys, commandmod
lines = open(sys.argv[1]).read().splitlines()
for line in lines:  # loads what is imported on demand
    commandmod.parse(line)
events = []
sys.addaudithook(lambda event, _: event.startswith(("open", "os.", "subprocess", "socket")) and events.append(event))
os.environ = os.stat = os.lstat = None
kinds = {str(unknown.kind) for line in lines for unknown in commandmod.parse(line).unknowns}
print(events, "internal" in kinds)
"""
    lines = ROOT / "fixtures/lines/exact.txt"
    done = subprocess.run([sys.executable, "-E", "-c", watcher, lines], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[] False\n", "")
