"""What a tool can make again: caches, virtual environments, installed packages and build output.

That is not the same as "ignored". An ignored `data/` may be the only copy, and a `node_modules` that nothing ignores
comes back with one command.
"""

from __future__ import annotations

import stat
from collections.abc import Callable

from commandmod.model.paths import lineage, within
from commandmod.model.tuples import NamedTuple
from filemod.sources.source import Source


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


class _Evidence(NamedTuple):
    """What shows that a folder with an everyday name is a tool's. Any one of these will do."""

    beside: frozenset[str] = frozenset()  # the file that the tool builds from
    inside: frozenset[str] = frozenset()  # a file that the tool leaves there
    ignored: bool = True
    below: frozenset[str] = frozenset()  # the folder in which a framework keeps it


# Only tools use these names.
_FOLDERS = _names(
    """__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .pytype .pyre .tox .nox .eggs site-packages
    __pypackages__ htmlcov node_modules bower_components jspm_packages .pnpm-store .next .nuxt .svelte-kit .astro
    .angular .docusaurus .turbo .nx .parcel-cache .vite .nyc_output .sass-cache storybook-static playwright-report
    .dart_tool .zig-cache zig-cache zig-out .stack-work dist-newstyle elm-stuff .jekyll-cache .ccls-cache CMakeFiles
    autom4te.cache DerivedData .terragrunt-cache cdk.out .expo .serverless .aws-sam .ipynb_checkpoints .benchmarks
    .npm-cache .bun-cache .uv-cache .gocache .gomodcache cmake-build-debug cmake-build-release"""
)
_FOLDER_ENDINGS = (".egg-info", ".dist-info", ".dSYM")
_FILES = _names(".DS_Store Thumbs.db .coverage .eslintcache .stylelintcache .phpunit.result.cache")
_FILE_ENDINGS = (".pyc", ".pyo", ".o", ".class", ".gcda", ".gcno", ".tsbuildinfo")
_IGNORED_ENDINGS = (".map", ".min.js", ".d.ts", ".whl", ".jar", ".tgz", ".vsix", ".prof", ".pprof", ".out", ".lcov")
_BINARY_ENDINGS = (".so", ".dylib", ".a", ".node", ".wasm", ".test", ".bin")
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm", b"!<ar")  # and Mach-O, thin or fat

_JAVASCRIPT = _names("package.json tsconfig.json")
_PYTHON = _names("pyproject.toml setup.py setup.cfg")
_GRADLE = _names("build.gradle build.gradle.kts settings.gradle settings.gradle.kts")
_EVERYDAY = {
    "build": _Evidence(_JAVASCRIPT | _PYTHON | _GRADLE | _names("CMakeLists.txt meson.build pubspec.yaml")),
    "dist": _Evidence(_JAVASCRIPT | _PYTHON),
    "out": _Evidence(_JAVASCRIPT | _GRADLE | _names("foundry.toml go.mod"), ignored=False),
    "bin": _Evidence(),
    # A program's own `cache` often holds what took hours or money to fetch.
    "cache": _Evidence(
        _names("foundry.toml hardhat.config.js hardhat.config.ts"),
        ignored=False,
        below=_names("var bootstrap framework .yarn .vitepress .angular vendor"),
    ),
    "site": _Evidence(_names("mkdocs.yml"), ignored=False),
    "public": _Evidence(_names("hugo.toml hugo.yaml gatsby-config.js"), ignored=False),
    "target": _Evidence(_names("Cargo.toml pom.xml build.sbt project.clj")),
    "obj": _Evidence(inside=_names("project.assets.json")),
    "_build": _Evidence(_names("mix.exs dune-project rebar.config conf.py")),
    ".build": _Evidence(_names("Package.swift")),
    "_site": _Evidence(_names("_config.yml _quarto.yml .eleventy.js")),
    "coverage": _Evidence(inside=_names("lcov.info lcov-report coverage-final.json clover.xml")),
    "test-results": _Evidence(inside=_names(".last-run.json")),
    "vendor": _Evidence(inside=_names("modules.txt autoload.php"), ignored=False),
    "deps": _Evidence(_names("mix.exs"), ignored=False),
    "Pods": _Evidence(_names("Podfile")),
    ".gradle": _Evidence(_GRADLE, ignored=False),
    ".terraform": _Evidence(_names(".terraform.lock.hcl")),
    **dict.fromkeys(_names(".venv venv .cache .output .vercel generated __generated__ gen"), _Evidence()),
    **dict.fromkeys(_names("tmp .tmp temp .temp scratch .scratch logs"), _Evidence()),
}

_IN_HOME = tuple(
    """.cache .npm .pnpm-store .yarn/berry/cache .bun/install/cache .local/share/pnpm/store .node-gyp .gradle/caches
    .gradle/daemon .gradle/wrapper .m2/repository .ivy2/cache .cargo/registry .cargo/git .rustup/toolchains go/pkg
    go/bin .cargo/bin .nuget/packages .pub-cache .composer/cache .conda/pkgs .ccache .deno/gen Library/Caches
    Library/Logs Library/Developer/Xcode/DerivedData""".split()
)
_IN_SYSTEM = ("/var/cache", "/var/lib/apt/lists", "/Library/Caches")

_ELSEWHERE = ("/var/cache/", "/var/lib/apt/lists", "/dev/shm/", "/var/folders/")
_TEMPORARY = _names("tmp temp cache .venv venv")
_OUTPUT = _names("build dist target _build coverage test-results .terraform")

# `python -m venv .` and `cmake .` put their markers among a person's files.
_VENV = _names("pyvenv.cfg bin lib lib64 include share etc man Scripts Lib Include .gitignore .lock CACHEDIR.TAG")
_CACHE_TAG = b"Signature: 8a477f597d28d172789f06886806bc55"  # https://bford.info/cachedir/


def by_name(path: str) -> bool:
    """Whether a path that we can't look at, as on another machine, is temporary or a tool's."""
    names = [name.removeprefix("…") for name in path.split("/")]
    if ".." in names:
        return False
    if path.startswith(_ELSEWHERE) or any(f"/{each}/" in f"/{path}/" for each in _IN_HOME):
        return True
    if any(name in _FOLDERS or name in _TEMPORARY or name.endswith(_FOLDER_ENDINGS) for name in names):
        return True
    last = names[-2] if names[-1] in ("*", "") and names[1:] else names[-1]
    return last in _OUTPUT or last in _FILES or last.endswith(_FILE_ENDINGS)


def _never(location: str) -> bool:
    return False


class Regenerable:
    """Answers for one project, and remembers what it looks up. Locations are absolute and physical.

    `is_tracked` says whether git tracks anything at or below a path, and `is_ignored` whether it ignores the path.
    They are asked only about a path that a table or a marker speaks for.
    """

    def __init__(
        self,
        source: Source,
        root: str,
        home: str,
        *,
        is_tracked: Callable[[str], bool] = _never,
        is_ignored: Callable[[str], bool] = _never,
    ) -> None:
        self._source, self._root, self._home = source, root, home
        self._is_tracked, self._is_ignored = is_tracked, is_ignored
        self._caches = {*(f"{home}/{each}" for each in _IN_HOME), *_IN_SYSTEM}
        self._folders: dict[str, bool] = {}

    def covers(self, location: str, is_directory: bool) -> bool:
        """Whether it can be made again, by itself or as a part of a folder above it."""
        in_project = within(location, self._root)
        above = (each for each in lineage(location.rpartition("/")[0]) if not in_project or within(each, self._root))
        return self.matches(location, is_directory) or any(self.matches(each, True) for each in above)

    def matches(self, location: str, is_directory: bool) -> bool:
        """Whether it can be made again by itself, which is all that a walk from above has to ask."""
        if not is_directory:
            return self._is_a_tools_file(location) and not self._is_tracked(location)
        if location not in self._folders:
            spared = within(self._root, location) or within(self._home, location)
            self._folders[location] = not spared and self._is_a_tools(location) and not self._is_tracked(location)
        return self._folders[location]

    def _is_a_tools_file(self, location: str) -> bool:
        parent, _, name = location.rpartition("/")
        if name in _FILES or name.endswith(_FILE_ENDINGS):
            return True
        if name.endswith(_IGNORED_ENDINGS):
            return self._is_ignored(location)
        own = within(location, self._root) or parent.endswith("local/bin")  # the system's programs are not built here
        return own and ("." not in name or name.endswith(_BINARY_ENDINGS)) and self._start(location, 4) in _COMPILED

    def _start(self, location: str, count: int) -> bytes:
        try:
            status = self._source.stat(location)
            return self._source.read(location, count) if status and stat.S_ISREG(status.mode) else b""
        except OSError:
            return b""

    def _is_a_tools(self, folder: str) -> bool:
        parent, _, name = folder.rpartition("/")
        if name in _FOLDERS or name.endswith(_FOLDER_ENDINGS) or folder in self._caches:
            return True
        if self._is_marked(folder):
            return True
        evidence = _EVERYDAY.get(name)
        if evidence is None or parent == self._home:
            return False
        shown = self._has_any(parent, evidence.beside) or self._has_any(folder, evidence.inside)
        return shown or parent.rpartition("/")[2] in evidence.below or (evidence.ignored and self._is_ignored(folder))

    def _is_marked(self, folder: str) -> bool:
        try:
            if self._has(folder, "pyvenv.cfg"):
                return all(name in _VENV or name in _FILES for name, _ in self._source.list(folder))
            if self._has(folder, "CMakeCache.txt"):
                return not self._has(folder, "CMakeLists.txt")
        except OSError:
            return False
        return self._start(f"{folder}/CACHEDIR.TAG", len(_CACHE_TAG)) == _CACHE_TAG or self._has(folder, "conda-meta")

    def _has_any(self, folder: str, names: frozenset[str]) -> bool:
        return any(self._has(folder, name) for name in names)

    def _has(self, folder: str, name: str) -> bool:
        try:
            return self._source.stat(f"{folder}/{name}") is not None
        except PermissionError:
            return False
