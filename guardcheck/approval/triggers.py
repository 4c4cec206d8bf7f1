"""The files that make something else run: by git, a harness, an editor, a shell, a package manager or CI."""

from __future__ import annotations

import os
import re
from functools import cached_property

from commandmod.model.paths import within
from filemod.git import layout
from guardcheck.approval.candidate import Candidate
from guardcheck.approval.files import git_settings, text_of
from guardcheck.harnesses import HARNESSES

_BY_WHO_RUNS_THEM = {
    "git": r"""[^/]*\.git \.git(?:attributes|modules|config) \.?git-?hooks \.husky[^/]* \.hooks \.hg \.jj
        \.pre-commit-config\.ya?ml \.?lefthook(?:-local)?(?:\.\w+)? \.lintstagedrc[^/]* lint-staged\.config\.\w+""",
    "agents": r"""\.(?:claude|claude-plugin|codex|gemini|cursor|copilot|opencode|pi|agents|windsurf|continue|roo|kiro)
        \.(?:qwen|factory) \.mcp\.json opencode\.jsonc? \.aider[^/]* \.(?:cursor|windsurf|cline)rules
        \.guard-check[^/]* (?:claude|agents|gemini)(?:\.local|\.override)?\.md""",
    "editors": r"""\.vscode \.idea \.zed \.devcontainer(?:\.json)? [^/]*\.code-workspace \.(?:exrc|n?vimrc|nvim\.lua)
        \.dir-locals\.el \.gdbinit \.lldbinit \.rprofile \.ripgreprc""",
    "shells": r"""\.envrc \.direnv \.(?:bash|zsh)[^/]* \.z?profile \.?mise(?:\.[\w.]+)?\.toml \.config/mise
        \.tool-versions""",
    "packages": r"""\.npmrc \.yarnrc(?:\.yml)? \.yarn \.pnpmfile\.[cm]js bunfig\.toml node_modules \.cargo \.mvn
        \.?venv site-packages [^/]*\.pth (?:site|user)customize\.py __pycache__/[^/]+""",
    "CI": r"""\.github$ \.github/(?:workflows|actions|hooks|copilot[^/]*) \.gitlab-ci\.yml \.circleci \.buildkite
        jenkinsfile \.travis\.yml (?:azure|bitbucket)-pipelines\.yml""",
}
# At any depth, each with all that is in it. Case is ignored, as some disks ignore it.
_NAMES = re.compile(f"(?i)/(?:{'|'.join(' '.join(_BY_WHO_RUNS_THEM.values()).split())})(?:/|$)")
_HOOKS_PATH = re.compile(r'(?im)^\s*hookspath\s*=\s*"?([^"\n]*?)"?\s*$')
# Beside git's and the harnesses' settings, these may name a script of the project.
_LAUNCHERS = (".envrc", ".mcp.json", ".pre-commit-config.yaml", "lefthook.yml", ".vscode/tasks.json")


class Triggers:
    def __init__(self, call: Candidate) -> None:
        self._call, self._root = call, call.places.root

    def includes(self, location: str, *, is_directory: bool) -> bool:
        inside = within(location, self._root)
        if _NAMES.search(location[len(self._root) :] if inside else location):
            return True
        if location.rpartition("/")[0] in self._program_folders or location in self._program_folders:
            return True
        if not inside:
            return False
        if any(
            within(location, each) or within(each, location) for each in self._launchers if within(each, self._root)
        ):
            return not is_directory or location != self._root
        path = re.escape(location[len(self._root) + 1 :])
        return not is_directory and bool(re.search(rf"(?<![\w.-]){path}(?![\w./-])", self._launching_text))

    @cached_property
    def _program_folders(self) -> set[str]:
        entries = self._call.book.env.get("PATH", "").split(":")
        return {os.path.realpath(os.path.join(self._call.forecast.cwd, entry)) for entry in entries if entry}

    @cached_property
    def _git_settings(self) -> str:
        return git_settings(self._root, self._call.places.home)

    @cached_property
    def _hook_folders(self) -> list[str]:
        folder = layout.repository_of(layout.find_top_level(self._root))
        chosen = (os.path.join(self._root, each) for each in _HOOKS_PATH.findall(self._git_settings) if each)
        return [*map(os.path.realpath, (*chosen, *([f"{folder}/hooks"] if folder else [])))]

    @cached_property
    def _launchers(self) -> list[str]:
        """Where the hooks and the settings lead, since any of them may be a link to an ordinary name."""
        hooks = (f"{folder}/{name}" for folder in self._hook_folders for name in self._call.tree.names(folder))
        settings = (*_LAUNCHERS, *(path for harness in HARNESSES.values() for path in harness.project_files))
        paths = (
            *(each for each in hooks if not each.endswith(".sample")),
            *(f"{self._root}/{each}" for each in settings),
        )
        return [*self._hook_folders, *(os.path.realpath(each) for each in paths if os.path.lexists(each))]

    @cached_property
    def _launching_text(self) -> str:
        return "\n".join((self._git_settings, *filter(None, map(text_of, self._launchers))))
