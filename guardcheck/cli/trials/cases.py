"""A case file: lines with the verdicts that they should get, on a small tree of their own."""

from __future__ import annotations

from collections.abc import Mapping

from commandmod.model.tuples import NamedTuple
from guardcheck.policy import keys
from guardcheck.policy.model import Files
from guardcheck.policy.toml import Check, array_of_tables, read_table, text
from guardcheck.verdict import Verdict

CASES_NAME = ".guard-check.test.toml"


class Case(NamedTuple):
    source: str
    command: str
    verdict: Verdict
    tree: Files
    uncommitted: Files
    rule: str | None = None  # one that must be among the findings
    cwd: str = "."


def _inner_directory(value: object) -> str:
    if text(value).startswith("/") or ".." in text(value).split("/"):
        raise ValueError('must be a directory of the tree, such as "src".')
    return text(value)


_TREES: Mapping[str, Check] = {"tree": keys.files, "uncommitted": keys.files}
_TOP: Mapping[str, Check] = {"version": keys.TOP["version"], **_TREES, "case": array_of_tables}
_CASE: Mapping[str, Check] = {
    "command": text,
    "verdict": keys.verdict(),
    "rule": text,
    "cwd": _inner_directory,
    **_TREES,
}


def read_cases(path: str) -> list[Case]:
    """Raises `PolicyError` for a mistake in the file. A case's own files are added to those at the top."""
    with open(path, "rb") as file:
        table = read_table(file.read(), path)
    shared = table.checked(_TOP, required=("case",))
    cases = []
    for each in table.tables("case"):
        own = each.checked(_CASE, required=("command", "verdict"))
        trees = {key: (*shared.get(key, ()), *own.get(key, ())) for key in _TREES}
        cases.append(Case(path, **{**own, **trees}))
    return cases
