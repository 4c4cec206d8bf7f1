"""The sample tree, and running a generated line in it."""

import gzip
import io
import os
import pwd
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import attr
import attrs

import grounding

FILES = {
    "project/a.txt": "alpha\nbeta\ngamma\n",
    "project/b.txt": "one two\nthree\n",
    "project/c.md": "no last newline",
    "project/empty.txt": "",
    "project/.hidden": "a secret\n",
    "project/my file.txt": "  spaced \\t out\n\n",
    "project/sub/a.txt": "inner\n",
    "project/sub/d.log": "b\na\na\n",
    "project/sub/.dot": "dot\n",
    "project/sub/deep/e.txt": "naïve\r\n",
    "project/other/f.md": "# f\n",
    "project/my dir/g.txt": "g\n",
    "outside/o.txt": "outside\n",
    "home/notes.txt": "notes\n",
}
FOLDERS = ["project/hollow", "tmp"]
LINKS = {
    "project/link": "a.txt",
    "project/dlink": "sub/deep",
    "project/dangling": "gone.txt",
    "project/loop": "loop",
    "project/away": "../outside",
    "project/sub/up": "../b.txt",
}
PACKED = {"a.txt": b"packed\n", "sub/p.txt": b"packed too\n", "fresh/q.md": b"q\n"}
RECIPE_TOOLS = ("npm", "pnpm", "yarn", "bun", "just", "mise")
PADDING = 6  # folders between the scratch folder and the sample: more than a line's `..` and the links above can climb
_LONG_AGO = 1_600_000_000
_SECONDS = 20
_LARGEST_FILE = 512  # KiB; `cat a | tee -a a` never ends


class Scratch:
    """A folder in which the sample is laid out afresh for each line."""

    def __init__(self, folder, programs=None):
        """`programs` is a folder that lines look in first."""
        self.folder = Path(folder).resolve()
        assert re.fullmatch(r"[\w./-]+", str(self.folder)), "a path that bash would split could lead anywhere"
        self.top = self.folder / "top"
        self.base = self.top.joinpath(*"_" * PADDING)
        self.project = self.base / "project"
        # As a second fence, root's lines run as nobody.
        self.user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self.env = {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "HOME": f"{self.base}/home",
            "TMPDIR": f"{self.base}/tmp",
            "TMPPREFIX": f"{self.base}/tmp/zsh",
            "LC_ALL": "C.UTF-8",
            "GIT_CEILING_DIRECTORIES": str(self.folder),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        if self.user:
            self.env["PATH"] = f"{self.folder}/bin:/usr/local/bin:{os.defpath}"
        if programs:
            self.env["PATH"] = f"{programs}:{self.env['PATH']}"
        self.folder.chmod(0o755)
        self._archives = _archives()
        self._install_sr_file()
        self._install_recipe_tools()

    def has(self, program):
        if program in RECIPE_TOOLS:  # it may be out of the other user's reach
            return self.run(f"TMPDIR={self.folder}/bin {program} --version", self.folder) == 0
        return self.run(f"{program} --help" if program == "sr-file" else f"command -v {program}", self.folder) == 0

    def has_gnu_tools(self):
        tools = " && ".join(f"{program} --version | grep GNU" for program in ("cp", "sed", "find", "tar"))
        return self.run(f"((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 502)) && {tools}", self.folder) == 0

    def clear(self):
        """With `rm`, because a line can nest directories deeper than `shutil.rmtree` recurses."""
        subprocess.run(["rm", "-rf", "--", self.top], check=True)

    def lay_out(self, *, repository):
        self.clear()
        for name, data in {**{name: text.encode() for name, text in FILES.items()}, **self._archives}.items():
            path = self.base / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (_LONG_AGO, _LONG_AGO))
        for name in FOLDERS:
            (self.base / name).mkdir()
        for name, text in LINKS.items():
            (self.base / name).symlink_to(text)
        if repository:
            self._add_repository()

    def hand_over(self, top=None):
        """Only after the forecast, since git refuses to read another user's repository."""
        if self.user:
            for folder, folders, files in os.walk(top or self.top):
                for name in (".", *folders, *files):
                    os.lchown(os.path.join(folder, name), self.user.pw_uid, self.user.pw_gid)

    def run(self, line, cwd, shell="bash"):
        """The exit status, or None if it took too long."""
        who = {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []} if self.user else {}
        with subprocess.Popen(
            ["bash", "-c", f'ulimit -f {_LARGEST_FILE}; exec {shell} -c "$0"', line],
            cwd=cwd,
            env=self.env,
            umask=0o022,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,  # its end tells that the line's jobs have ended
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **who,
        ) as process:
            try:
                self.output = process.communicate(timeout=_SECONDS)[0].decode(errors="replace")
            except subprocess.TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                return None
        _wait_for_group(process.pid)
        return process.returncode

    def _add_repository(self):
        """All is committed but for a file that is ignored, two that are untracked, one changed and one staged."""
        saved = self.folder / "git"
        if not saved.exists():
            script = """git init -q --template= && git config user.name A && git config user.email a@example.com
                mkdir .git/info && echo '*.log' > .git/info/exclude && cp b.txt .git/b && echo old > b.txt
                git add -A -- . ':!c.md' ':!my dir' ':!empty.txt' && git commit -qm first
                git add empty.txt && git gc -q && cp .git/b b.txt"""
            subprocess.run(["bash", "-ec", script], cwd=self.project, env=self.env, check=True)
            shutil.move(self.project / ".git", saved)
        shutil.copytree(saved, self.project / ".git")

    def _install_sr_file(self):
        """From a copy, because the checkout and its Python may be out of the other user's reach."""
        for package in (grounding, attr, attrs):
            shutil.copytree(Path(package.__file__).parent, self.folder / "bin" / package.__name__)
        start = f"import sys; sys.path.insert(0, '{self.folder}/bin'); from grounding.program import main; exit(main())"
        program = self.folder / "bin" / "sr-file"
        python = "python3" if self.user else sys.executable
        program.write_text(f'#!/bin/sh\nexec {shlex.quote(python)} -IBc {shlex.quote(start)} "$@"\n')
        program.chmod(0o755)

    def _install_recipe_tools(self):
        """Each keeps its caches and logs in the temporary folder, and looks for no update."""
        settings = f"HOME=$TMPDIR npm_config_update_notifier=false MISE_OFFLINE=1 MISE_TRUSTED_CONFIG_PATHS={self.top}"
        for name in RECIPE_TOOLS:
            if real := shutil.which(name):
                program = self.folder / "bin" / name
                path = f"$PATH:{shlex.quote(os.path.dirname(real))}"  # for the node that lies beside it
                program.write_text(f'#!/bin/sh\n{settings} PATH={path} exec {shlex.quote(real)} "$@"\n')
                program.chmod(0o755)


def _wait_for_group(group):
    """zsh copies `>a >b` in a process that holds no other descriptor, and may outlive the shell."""
    deadline = time.monotonic() + _SECONDS
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, 0)
        while any(_runs_in(group, each) for each in Path("/proc").glob("[0-9]*")) and time.monotonic() < deadline:
            time.sleep(0.002)


def _runs_in(group, process):
    """One that has ended stays in its group for as long as nothing reaps it."""
    with suppress(OSError):
        state, _, its_group = (process / "stat").read_bytes().rpartition(b")")[2].split()[:3]
        return int(its_group) == group and state != b"Z"
    return False


def _archives():
    tarred, zipped = io.BytesIO(), io.BytesIO()
    with tarfile.open(fileobj=tarred, mode="w:gz") as tar, zipfile.ZipFile(zipped, "w") as zip_:
        for name, data in PACKED.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
            zip_.writestr(name, data)
    return {
        "project/pack.tgz": tarred.getvalue(),
        "project/pack.zip": zipped.getvalue(),
        "project/z.txt.gz": gzip.compress(b"zipped\n", mtime=0),
    }
