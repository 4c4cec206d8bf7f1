"""A small project with a home folder beside it, for tests of policies and verdicts."""

import os
import subprocess
from pathlib import Path

import pytest

from guardcheck import Guard

FIXTURES = Path(__file__).parents[2] / "fixtures"
HOOK_SETTINGS = '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "guard-check hook"}]}]}}\n'

COMMITTED = {
    ".claude/settings.json": HOOK_SETTINGS,
    ".env.example": "TOKEN=\n",
    ".gitignore": "dist/\ndata/\nnode_modules/\n*.log\n.env\n",
    "HISTORY.md": "# History\n\n- begun\n",
    "README.md": "# Shop\n",
    "TODO.md": "todo\n",
    "docs/index.md": "index\n",
    "lib/core.py": "TRACE = 0\n",
    "lib/edited.py": "old = True\n",
    "lib/gen/README.md": "generated\n",
    "lib/gen/api.py": "api = None\n",
    "schema/01.sql": "create table a (id int);\n",
    "schema/02.sql": "create table b (id int);\n",
    "tools/run.sh": "#!/bin/sh\n# MIT\n",
    "vault/key.txt": "key\n",
}
UNCOMMITTED = {
    ".env": "TOKEN=hush\n",
    "build.log": "log\n",
    "data/app.db": "rows\n",
    "dist/app.o": "object\n",
    "draft.txt": "draft\n",
    "lib/edited.py": "new = True\n",
    "node_modules/kit/.env": "SAMPLE=1\n",
    "node_modules/kit/test.db": "rows\n",
    "../beside/kept.txt": "kept\n",
    "../home/.bashrc": "# rc\n",
    "../home/.ssh/id_rsa": "not a key\n",
    "../home/letters/one.txt": "letter\n",
    "../home/todo.txt": "todo\n",
}
LINKS = {"steps": "schema", "exit": "../beside"}


class Project:
    def __init__(self, base):
        self.root, self.home = Path(base).resolve() / "project", Path(base).resolve() / "home"
        self.root.mkdir()
        self.home.mkdir()
        self.env = {"HOME": str(self.home)}

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def policy(self, text, folder="."):
        return self.write({f"{folder}/.guard-check.toml": "version = 1\n" + text})

    def git(self, *arguments):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        identity = ("-c", "user.name=t", "-c", "user.email=t@example.invalid")
        subprocess.run(("git", *identity, *arguments), cwd=self.root, env=env, check=True, capture_output=True)

    def commit(self):
        self.git("init", "-b", "main")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "tree")
        return self

    def furnished(self):
        """With the usual files: some committed, some edited, some ignored."""
        for name, target in LINKS.items():
            (self.root / name).symlink_to(target)
        return self.write(COMMITTED).commit().write(UNCOMMITTED)

    def guard(self, cwd=".", **options):
        return Guard.load(self.root / cwd, env=self.env, **options)

    def check(self, line, cwd=".", **options):
        return self.guard(cwd, **options).check(line)

    def objections(self, line, cwd=".", **options):
        return {finding.rule: finding.verdict.value for finding in self.check(line, cwd, **options).findings}


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project, which is also the working directory."""
    made = Project(tmp_path)
    monkeypatch.chdir(made.root)
    monkeypatch.setenv("HOME", str(made.home))
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return made


def rule(kind, name, verdict="deny", **keys):
    """A rule in TOML. Python's way of writing these values is TOML's too, but for the booleans."""
    values = {"id": name, "verdict": verdict, **keys}
    lines = (f"{key} = {str(value).lower() if isinstance(value, bool) else repr(value)}" for key, value in values.items())
    return f"[[{kind}]]\n" + "\n".join(lines) + "\n"
