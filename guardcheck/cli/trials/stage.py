"""Where a line is tried: the project itself, or a small repository built in a temporary folder."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping

from commandmod.model.paths import upwards, within
from commandmod.model.tuples import NamedTuple
from filemod.model import Forecast
from guardcheck.policy.discovery import PolicySet
from guardcheck.policy.errors import PolicyError
from guardcheck.policy.model import Files, Policy
from guardcheck.policy.sources import WORK_TREE
from guardcheck.report import Report
from guardcheck.rules.judge import Judge
from guardcheck.rules.rulebook import Rulebook

_IDENTITY = ("-c", "user.name=guard-check", "-c", "user.email=guard-check@example.invalid")


class Stage(NamedTuple):
    found: PolicySet
    env: Mapping[str, str]

    def check(self, line: str, cwd: str) -> tuple[Report, Forecast]:
        """No recorded decision counts here: the policy itself is on trial."""
        judge = Judge(Rulebook(self.found, self.env), decisions=False)
        forecast = judge.forecast(line, os.path.normpath(os.path.join(self.found.root, cwd)))
        return judge.report(line, forecast), forecast

    def rebuilt(self, folder: str, tree: Files, uncommitted: Files) -> Stage:
        """The same policies over a new project and home folder, both inside an empty folder."""
        found, root, home = self.found, os.path.join(folder, "project"), os.path.join(folder, "home")
        os.mkdir(root)
        os.mkdir(home)

        def moved(path: str) -> str:
            return root + path[len(found.root.rstrip("/")) :].rstrip("/") if within(path, found.root) else path

        def relocated(policy: Policy) -> Policy:
            files, facts = tuple(map(moved, policy.files)), policy.facts and moved(policy.facts)
            return policy._replace(root=moved(policy.root), project=root, files=files, facts=facts)

        own = {file for policy in found.policies for file in policy.files if within(file, found.root)}
        copies = [(os.path.relpath(file, found.root), os.fsdecode(found.source.read(file) or b"")) for file in own]
        _write(root, home, (*copies, *tree))
        _commit(root)
        _write(root, home, uncommitted)
        policies = tuple(map(relocated, found.policies))
        searched = frozenset(directory for policy in policies for directory in upwards(policy.root))
        user_files = (os.path.join(home, ".config", "guard-check", "policy.toml"),)
        return Stage(PolicySet(root, home, policies, searched, user_files, WORK_TREE), {"HOME": home})


def _write(root: str, home: str, files: Files) -> None:
    for name, text in files:
        path = os.path.join(home, name[1:].lstrip("/")) if name.startswith("~/") else os.path.join(root, name)
        try:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if not path.endswith("/"):
                with open(path, "wb") as file:
                    file.write(os.fsencode(text))
        except OSError as error:
            raise PolicyError(f'the test tree can\'t hold "{name}": {error.strerror}.') from None


def _commit(root: str) -> None:
    """Git runs without the user's configuration, so none of their hooks or filters starts."""
    env = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    steps = (("init", "--template="), ("add", "--all"), (*_IDENTITY, "commit", "--allow-empty", "--message=tree"))
    for step in steps:
        done = subprocess.run(("git", *step), cwd=root, env=env, capture_output=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise PolicyError(f"git could not build the test tree: {os.fsdecode(done.stderr).strip()}")
