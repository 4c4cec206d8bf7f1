"""Scratch git repositories, which no configuration of this machine reaches."""

import subprocess

from tests.support.environment import environment


def run(directory, script, *, home, check=True):
    """Run a test's own script in real bash."""
    variables = {**environment(home), "GIT_CEILING_DIRECTORIES": str(home.parent)}
    command = ["bash", "-ec" if check else "-c", script]
    done = subprocess.run(command, cwd=directory, env=variables, stdin=subprocess.DEVNULL, capture_output=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout.decode(errors="surrogateescape")


def make(base, script=""):
    """`base/project`, a repository on the branch main in which the script has run, and `base/home`."""
    project, home = base / "project", base / "home"
    project.mkdir(parents=True)
    home.mkdir(exist_ok=True)
    run(project, f"git init -q -b main --template=\n{script}", home=home)
    return project.resolve()
