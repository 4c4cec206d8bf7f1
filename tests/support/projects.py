"""A small project with a home folder beside it, for tests of policies and verdicts."""

import subprocess
from pathlib import Path
from typing import NamedTuple

from guardcheck import Guard
from guardcheck.cli import main
from tests.support.environment import environment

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
    def __init__(self, base, name="project"):
        self.root, self.home = Path(base).resolve() / name, Path(base).resolve() / "home"
        self.root.mkdir()
        self.home.mkdir(exist_ok=True)
        self.env = environment(self.home)

    def entered(self, monkeypatch):
        """As this process's working directory and home folder."""
        monkeypatch.chdir(self.root)
        monkeypatch.setenv("HOME", str(self.home))
        return self

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def policy(self, text, folder="."):
        return self.write({f"{folder}/.guard-check.toml": "version = 1\n" + text})

    def run(self, *command, stdin="", cwd=None, **variables):
        env = {**self.env, **variables}
        return subprocess.run(
            command, input=stdin, cwd=cwd or self.root, env=env, capture_output=True, text=True, timeout=120
        )

    def git(self, *arguments):
        done = self.run("git", *arguments)
        assert done.returncode == 0, done.stderr

    def commit(self):
        self.git("init", "-b", "main")
        self.git("config", "user.email", "t@example.invalid")  # without one, a commit in a line may be refused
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


class Done(NamedTuple):
    status: int
    out: str
    err: str


def run_cli(arguments, capsys):
    """Runs `guard-check` in this process."""
    try:
        status = main([str(each) for each in arguments])
    except SystemExit as stop:
        status = stop.code
    return Done(status, *capsys.readouterr())


def rule(array, name, verdict="deny", **keys):
    """A rule in TOML."""
    values = {"id": name, "verdict": verdict, **keys}
    return f"[[{array}]]\n" + "".join(f"{key} = {_as_toml(value)}\n" for key, value in values.items())


def _as_toml(value):
    """Python's way of writing these values is TOML's too, but for the booleans."""
    return str(value).lower() if isinstance(value, bool) else repr(value)
