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
    gzip hashlib heapq importlib io itertools json logging lzma math operator posixpath re regex shlex sqlglot stat
    string struct sys tarfile textwrap tomllib types typing unicodedata urllib.parse warnings yaml zipfile
    zlib""".split()
)
# The parts of each package, lowest first. A part may import only those before it: in a function or for a type too.
LAYERS = {
    "grounding": "lazy decoding atomic editing grammar quotes transcripts program",
    "commandmod": "model globs world syntax languages shell expansion programs walk parsing",
    "filemod": "sources git model tree edits regenerable forecast",
    "guardcheck": "verdict policy finding messages report state harnesses rules rulebook undo approval judge diff "
    "session remote guard hooks resident frameworks cli __main__",
}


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


def part_of(module):
    return "".join(module.split(".")[1:2])


@pytest.mark.parametrize("package", PACKAGES)
def test_every_part_of_a_package_has_its_place_in_the_layers(package):
    assert {part_of(name) for name, _ in modules(package) if name != package} == set(LAYERS[package].split())


@pytest.mark.parametrize("package", PACKAGES)
def test_a_layer_imports_only_those_below_it(package):
    height = LAYERS[package].split().index
    inside = {(name, used) for name, path in modules(package) for used in imports(path) if used.startswith(package)}
    between_parts = {(name, used) for name, used in inside if part_of(name) and part_of(used)}
    assert between_parts
    assert not [(name, used) for name, used in between_parts if height(part_of(name)) < height(part_of(used))]


def test_no_modules_import_each_other_at_start():
    graph = {name: set(imports(path, at_start_only=True)) for each in PACKAGES for name, path in modules(each)}
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph)  # raises on a cycle


def test_commandmod_imports_nothing_that_reaches_the_outside():
    used = {each for _, path in modules("commandmod") for each in imports(path) if not each.startswith("commandmod")}
    assert {each for each in used if not {each, each.partition(".")[0]} & PURE_LIBRARIES} <= {
        "grounding",
        "grounding.decoding",
        "grounding.editing",
        "grounding.grammar",
        "grounding.lazy",
    }


def test_the_rules_import_nothing_that_reaches_the_machine_or_holds_the_line():
    used = {each for _, path in modules("guardcheck/rules") for each in imports(path)}
    libraries = {each for each in used if not each.startswith(PACKAGES)}
    assert {each.partition(".")[0] for each in libraries} <= PURE_LIBRARIES
    own = ("commandmod.", "guardcheck.rules.", "guardcheck.policy.", "guardcheck.messages.")
    others = {each for each in used - libraries if not each.startswith(own)}
    assert others == {
        "filemod.model",
        "grounding.decoding",
        "guardcheck.verdict",
        "guardcheck.harnesses.settings",
    }  # that one reads bytes


def test_the_rules_open_no_file_and_never_see_the_line():
    from filemod import Forecast

    nodes = [node for _, path in modules("guardcheck/rules") for node in ast.walk(tree_of(path))]
    assert "open" not in {node.id for node in nodes if isinstance(node, ast.Name)}
    on_disk = {"exists", "lexists", "isdir", "isfile", "islink", "ismount", "realpath", "samefile", "expanduser"}
    assert not on_disk & {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    assert {name for name, kind in Forecast.__annotations__.items() if kind == "str"} == {"root", "cwd"}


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


def test_a_module_with_named_tuples_postpones_its_annotations():
    """Or it can't be imported from Python 3.14 on, where a class's body no longer holds them."""
    texts = {name: path.read_text(encoding="utf-8") for package in PACKAGES for name, path in modules(package)}
    users = (name for name, text in texts.items() if "(NamedTuple):" in text)
    assert [name for name in users if "from __future__ import annotations" not in texts[name]] == []
