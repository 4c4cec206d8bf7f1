"""Development tools that are otherwise opaque, and the lone words with which they only print their version."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model.values import Value
from commandmod.programs.call import Call

# The project's files say which copy of these runs, and may name one of their own.
_CHOSEN_BY_THE_PROJECT = "yarn pnpm cargo rustc"
_SPELLINGS = {
    "--version": f"cc gcc g++ c++ clang clang++ gfortran mypy black isort prettier {_CHOSEN_BY_THE_PROJECT}",
    "--version -v": "node nodejs npm npx bun ruby php perl tsc eslint",
    "--version -V": "python python3 pip pip3 uv uvx ruff deno shellcheck biome rtk",
    "--version version": "golangci-lint",
    "version": "go",
}
_ASKING = {name: spellings.split() for spellings, names in _SPELLINGS.items() for name in names.split()}


def prints_version(call: Call, words: Sequence[Value]) -> bool:
    if len(words) != 1 or words[0] not in _ASKING.get(call.name, ()):
        return False
    if call.name in _CHOSEN_BY_THE_PROJECT.split():
        call.incomplete(f"the project may choose which {call.name} runs")
    return True
