"""The declarations as a whole, and the page that is made from them."""

import subprocess
import sys
from collections import Counter

from commandmod.programs import catalog
from tests.support.checkout import ROOT

SCRIPT = ROOT / "scripts" / "program_table.py"


def test_the_page_is_current():
    done = subprocess.run([sys.executable, SCRIPT, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_every_declaration_is_valid_and_is_the_one_found_by_its_names():
    for family, program in catalog.everything():
        program.validate()
        find = catalog.find_builtin if family == "builtins" else catalog.find
        assert [name for name in program.name.split() if find(name) is not program] == []


def test_no_program_is_declared_twice():
    names = Counter(
        name for family, program in catalog.everything() if family != "builtins" for name in program.name.split()
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_every_program_says_what_is_known_of_it():
    assert [program.name for _, program in catalog.everything() if not (program.summary or program.opaque)] == []
