"""Development tools that are otherwise opaque, and the lone words with which they only print their version.

Left out are those that first load the project's code to find the right version or their plug-ins: yarn, pnpm,
cargo and rustc (through rustup), gradle and pytest.
"""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Value

_SPELLINGS = {
    "--version": "cc gcc g++ c++ clang clang++ gfortran cmake ninja mypy black isort prettier",
    "--version -v": "node nodejs npm npx bun ruby php perl tsc eslint",
    "--version -V": "python python3 pip pip3 uv uvx ruff deno shellcheck biome rtk",
    "--version -version": "java javac",
    "--version version": "golangci-lint",
    "version": "go",
}
_ASKING = {name: spellings.split() for spellings, names in _SPELLINGS.items() for name in names.split()}


def asks_for_version(name: str, words: Sequence[Value]) -> bool:
    return len(words) == 1 and words[0] in _ASKING.get(name, ())
