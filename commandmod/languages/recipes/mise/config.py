"""Finds tasks in the configuration of a directory and of those above it."""

from __future__ import annotations

import posixpath
import re
import tomllib
from collections.abc import Iterator, Sequence

from commandmod.languages.recipes import documents
from commandmod.languages.recipes.documents import Table
from commandmod.languages.recipes.host import Host, resolve
from commandmod.model.paths import upwards
from commandmod.model.tuples import NamedTuple

# Later ones override earlier ones.
_FILES = (
    ".config/mise/config.toml",
    ".config/mise.toml",
    ".mise/config.toml",
    "mise/config.toml",
    "mise.toml",
    ".mise.toml",
    "mise.local.toml",
    ".mise.local.toml",
)
_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_HEADER = re.compile(r"^(?:#|//)[ \t]*(?:MISE|\[MISE\]|mise)[ \t]+(.*?)\r?$", re.MULTILINE)


class Task(NamedTuple):
    name: str
    file: str
    root: str  # the directory of its configuration
    keys: Table | None  # None for a script, until its header is read


class Config:
    def __init__(self, host: Host, environments: Sequence[str]) -> None:
        self.host = host
        self.tasks: dict[str, Task] = {}
        self.env: dict[str, object] = {}
        self.variables: dict[str, object] = {}
        self.directories: dict[str, str] = {}  # for each root, where its tasks run
        self.shell = ""
        self.has_hooks = False
        names = (*_FILES, *(f"{dot}mise.{each}.toml" for each in environments for dot in ("", ".")))
        for root in reversed(list(upwards(host.directory))):
            self._read_directory(root, names)

    def _read_directory(self, root: str, names: Sequence[str]) -> None:
        includes: Sequence[str] = _FOLDERS
        for path in filter(self.host.is_file, (posixpath.join(root, name) for name in names)):
            document = documents.load(tomllib.loads, self.host.read(path))
            for each in documents.items(document.get("env")):
                # A local file is where secrets are kept, and none may find its way into a report.
                self.env |= dict.fromkeys(documents.table(each)) if ".local." in path else documents.table(each)
            self.variables |= documents.table(document.get("vars"))
            self.has_hooks |= "hooks" in document
            settings, options = documents.table(document.get("settings")), documents.table(document.get("task_config"))
            self.shell = documents.text(settings.get("unix_default_inline_shell_args")) or self.shell
            includes = documents.texts(options.get("includes")) or includes
            if directory := documents.text(options.get("dir")):
                self.directories[root] = directory
            self._add(documents.table(document.get("tasks")), path, root)
        for path in (resolve(root, each) for each in includes):
            if path.endswith(".toml") and self.host.is_file(path):
                self._add(documents.load(tomllib.loads, self.host.read(path)), path, root)
            else:
                self.tasks |= {task.name: task for task in self._scripts(path, root)}

    def _add(self, tasks: Table, file: str, root: str) -> None:
        for name, keys in tasks.items():
            self.tasks[name] = Task(name, file, root, keys if isinstance(keys, dict) else {"run": keys})

    def _scripts(self, folder: str, root: str) -> Iterator[Task]:
        for path in self.host.glob(folder, "**/*", likely=True):
            if self.host.is_executable(file := posixpath.join(folder, path)):
                name = posixpath.splitext(path)[0].replace("/", ":").removesuffix(":_default")
                yield Task(name, file, root, None)

    def keys(self, task: Task) -> Table:
        if task.keys is not None:
            return task.keys
        text = self.host.read(task.file)
        header = documents.load(tomllib.loads, "\n".join(_HEADER.findall(text)))
        usage = "\n".join(re.findall(r"^#[ \t]*(?:USAGE|\[USAGE\])[ \t](.*)", text, re.MULTILINE))
        return {**header, "file": task.file, "usage": usage}

    def matching(self, pattern: str) -> list[Task]:
        """The tasks that a name, an alias or a pattern such as `lint:*` stands for."""
        if found := self.tasks.get(pattern) or self._script_named(pattern):
            return [found]
        if "*" in pattern or "?" in pattern:
            from commandmod.globs import wildmatch

            matches = wildmatch.matcher(pattern.replace(":", "/"))
            return [task for name, task in sorted(self.tasks.items()) if matches(name.replace(":", "/"))]
        return [task for task in self.tasks.values() if pattern in documents.texts(self.keys(task).get("alias"))][:1]

    def _script_named(self, name: str) -> Task | None:
        """A script may be called with its ending."""
        stem, ending = posixpath.splitext(name)
        return found if (found := self.tasks.get(stem)) and found.file.endswith(ending) else None
