"""`.pre-commit-hooks.yaml` under the real pre-commit and git."""

import importlib.util
import os
import sys

import pytest
import yaml

from tests.support.checkout import ROOT
from tests.support.projects import Project

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("pre_commit"), reason="pre-commit is not installed")


@pytest.fixture
def hooked(repository, tmp_path):
    """Its hooks use the guard-check that is being tested, which spares pre-commit an install from the network."""
    source = Project(tmp_path, "source")
    source.write({".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()}).commit()
    hooks = [{"id": name, "language": "system"} for name in ("guard-check", "guard-check-test")]
    revision = source.run("git", "rev-parse", "HEAD").stdout.strip()
    configuration = {"repos": [{"repo": str(source.root), "rev": revision, "hooks": hooks}]}
    repository.write({".pre-commit-config.yaml": yaml.safe_dump(configuration)}).commit()
    repository.env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + repository.env["PATH"]
    assert repository.run(sys.executable, "-m", "pre_commit", "install").returncode == 0
    return repository


def commit(project, *arguments):
    done = project.run("git", "commit", "-m", "next", *arguments)
    return done.returncode, done.stdout + done.stderr


def test_a_commit_is_judged_by_what_goes_into_it(hooked, sh):
    sh("git rm -q schema/01.sql; echo 'print(2)' >> app.py; echo more >> README.md")
    status, said = commit(hooked)
    assert (status, "deny frozen: deletes schema/01.sql" in said, "no-print" in said) == (1, True, False)
    status, said = commit(hooked, "--all")
    assert (status, "deny no-print: changes app.py:3" in said) == (1, True)
    assert commit(hooked, "README.md")[0] == 0


def test_a_change_to_the_policy_is_shown_and_tested(hooked, sh):
    sh("sed -i s/deny/ask/ .guard-check.toml")
    status, said = commit(hooked, "--all")
    assert (status, "warn guard-files" in said) == (0, True)
    sh("""echo 'examples.match = ["ls"]' >> .guard-check.toml""")
    status, said = commit(hooked, "--all")
    assert (status, "FAIL .guard-check.toml: frozen: ls" in said) == (1, True)


def test_a_range_that_pre_commit_is_given_is_judged(hooked, sh):
    sh("echo 'print(2)' >> app.py; git commit -qam unchecked --no-verify")
    done = hooked.run(sys.executable, "-m", "pre_commit", "run", "--from-ref", "HEAD~1", "--to-ref", "HEAD")
    assert (done.returncode, "app.py:3" in done.stdout) == (1, True)
