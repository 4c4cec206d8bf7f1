"""package.json: its scripts as each manager runs them, and the packages of a workspace."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence

from commandmod.globs import wildmatch
from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes import documents
from commandmod.languages.recipes.documents import Table
from commandmod.languages.recipes.host import HOLE, Command, Host, resolve
from commandmod.model.paths import upwards
from commandmod.model.tuples import NamedTuple

_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


class Package(NamedTuple):
    directory: str
    manifest: Table

    @property
    def name(self) -> str:
        return documents.text(self.manifest.get("name"))

    @property
    def scripts(self) -> Table:
        return documents.table(self.manifest.get("scripts"))

    def needs(self, other: Package) -> bool:
        return any(other.name in documents.table(self.manifest.get(key)) for key in _DEPENDENCIES)


class Project:
    """The packages around a directory, as one manager sees them."""

    def __init__(self, host: Host, manager: str) -> None:
        self.host, self.manager = host, manager
        self.runs_hooks: bool | None = None  # `preNAME` and `postNAME`; None leaves it to the settings
        self.shell: str | None = None
        self._packages: dict[str, Package] = {}

    def package(self, directory: str) -> Package:
        if directory not in self._packages:
            text = self.host.read(posixpath.join(directory, "package.json"))
            self._packages[directory] = Package(directory, documents.load(json.loads, text))
        return self._packages[directory]

    def _above(self, name: str) -> Iterator[str]:
        return (each for each in upwards(self.host.directory) if self.host.is_file(posixpath.join(each, name)))

    def has_manifest(self) -> bool:
        return any(self._above("package.json"))

    def nearest(self) -> Package:
        if (directory := next(self._above("package.json"), None)) is None:
            raise GaveUp("no package.json was found")
        return self.package(directory)

    # Scripts

    def run(self, package: Package, name: str, arguments: Sequence[str] = ()) -> None:
        hooks = {f"pre{name}", f"post{name}"} & package.scripts.keys() and self._runs_hooks()
        for each in (f"pre{name}", name, f"post{name}") if hooks else (name,):
            if code := documents.text(package.scripts.get(each)):
                known = {
                    "npm_lifecycle_event": each,
                    "npm_package_name": package.name,
                    "npm_package_version": documents.text(package.manifest.get("version")),
                    "npm_execpath": self.manager,
                    **({} if self.manager == "bun" else {"INIT_CWD": self.host.directory}),
                }
                env = {key: text for key, text in known.items() if key in code}
                code = f"{code} {shlex.join(arguments)}" if arguments and each == name else code
                file = posixpath.join(package.directory, "package.json")
                self.host.run(Command(code, file, package.directory, env, (self._shell(), "-c")))

    def _runs_hooks(self) -> bool:
        if self.runs_hooks is not None:
            return self.runs_hooks
        if self.manager == "npm":
            return self._setting("ignore-scripts") != "true"
        if self.manager == "pnpm":
            setting = self._setting("enable-pre-post-scripts") or str(
                self._pnpm_workspace()[1].get("enablePrePostScripts")
            )
            return setting.lower() == "true" or (setting.lower() != "false" and self._version() not in range(6, 9))
        return not self._is_modern_yarn()

    def _shell(self) -> str:
        """Bun takes bash where there is one, and yarn's own shell is nearer to that than to dash."""
        if self.manager == "bun" or self._is_modern_yarn():
            return "bash"
        return self.shell or self._setting("script-shell") or "sh"

    def _is_modern_yarn(self) -> bool:
        return self.manager == "yarn" and (self._version() > 1 or any(self._above(".yarnrc.yml")))

    def _version(self) -> int:
        """The major version that the project asks for, or 0."""
        pinned = (
            documents.text(self.package(each).manifest.get("packageManager")) for each in self._above("package.json")
        )
        found = re.match(rf"{self.manager}@(\d{{1,4}})", next(filter(None, pinned), ""))
        return int(found[1]) if found else 0

    def _setting(self, key: str) -> str:
        for directory in self._above(".npmrc"):
            text = self.host.read(posixpath.join(directory, ".npmrc"))
            if found := re.findall(rf"^[ \t]*+{key}[ \t]*=[ \t]*\"?([^\s\"]*)", text, re.MULTILINE):
                return str(found[-1])
        return ""

    # Workspaces

    def _pnpm_workspace(self) -> tuple[str, Table]:
        if (directory := next(self._above("pnpm-workspace.yaml"), None)) is None:
            return "", {}
        import yaml

        text = self.host.read(posixpath.join(directory, "pnpm-workspace.yaml"))
        return directory, documents.load(lambda each: yaml.load(each, yaml.BaseLoader), text, yaml.YAMLError)

    def workspace(self) -> tuple[Package, list[Package]]:
        """Its root, and the other packages."""
        root, settings = self._pnpm_workspace() if self.manager == "pnpm" else ("", {})
        listed = settings.get("packages")
        for directory in () if root else self._above("package.json"):
            if listed := self.package(directory).manifest.get("workspaces"):
                root, listed = directory, documents.table(listed).get("packages") or listed
                break
        if not root:
            raise GaveUp("no workspace was found")
        members: dict[str, None] = {}
        for pattern in documents.texts(listed):
            if "{" in pattern:
                raise GaveUp("a pattern of the workspace has braces")
            found = self.host.glob(root, posixpath.join(pattern.removeprefix("!"), "package.json"), likely=True)
            for directory in (posixpath.dirname(resolve(root, each)) for each in found):
                if pattern.startswith("!"):
                    members.pop(directory, None)
                elif directory != root:
                    members[directory] = None
        has_manifest = self.host.is_file(posixpath.join(root, "package.json"))
        return self.package(root) if has_manifest else Package(root, {}), [*map(self.package, members)]

    def filtered(self, selectors: Sequence[str]) -> list[Package]:
        """The packages that `--filter` or `--workspace` picks. No selector picks all but the root."""
        root, members = self.workspace()
        everything = [root, *members] if self.manager in ("pnpm", "yarn") else members
        wanted = [each for each in selectors if not each.startswith("!")]
        chosen = [package for each in wanted for package in self._selected(each, everything)] if wanted else members
        left_out = [
            package for each in selectors if each.startswith("!") for package in self._selected(each[1:], everything)
        ]
        by_directory = {package.directory: package for package in chosen}
        for package in left_out:
            by_directory.pop(package.directory, None)
        return list(by_directory.values())

    def _selected(self, selector: str, packages: list[Package]) -> list[Package]:
        if HOLE in selector or "[" in selector:  # those that have changed since a commit
            self.host.may_stop(failing=False)
            return packages
        core = selector.removeprefix("...").removesuffix("...")
        matched = self._matching(core.strip("^"), packages)
        found = [] if "^" in core else list(matched)
        if selector.endswith("..."):
            found += _reached(matched, packages, Package.needs)
        if selector.startswith("..."):
            found += _reached(matched, packages, lambda package, other: other.needs(package))
        return found

    def _matching(self, pattern: str, packages: list[Package]) -> list[Package]:
        named = wildmatch.matcher(pattern, slashes=True)
        found = [package for package in packages if named(package.name)]
        if self.manager == "pnpm" and not found and not pattern.startswith((".", "{")):
            found = [package for package in packages if named(package.name.partition("/")[2])]
        if found or not (self.manager == "npm" or pattern.startswith((".", "{"))):
            return found
        path = resolve(self.host.directory, pattern.strip("{}"))
        placed = wildmatch.matcher(path)
        # For npm, the folder that holds packages stands for them.
        parent = path if self.manager == "npm" else None
        return [each for each in packages if placed(each.directory) or posixpath.dirname(each.directory) == parent]


def _reached(start: list[Package], packages: list[Package], leads: Callable[[Package, Package], bool]) -> list[Package]:
    found: list[Package] = []
    pending, others = list(start), list(packages)
    while pending:
        package = pending.pop()
        nearby = [other for other in others if leads(package, other)]
        others = [other for other in others if not leads(package, other)]
        found += nearby
        pending += nearby
    return found
