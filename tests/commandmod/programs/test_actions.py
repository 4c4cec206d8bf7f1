"""The lines of fixtures/actions, which are forecast and never run."""

import pytest

import commandmod
import filemod
from tests.support.checkout import ROOT
from tests.support.projects import Project

FILES = {
    "app.db": "rows",
    "ask.graphql": "# mutation\nquery { viewer { login } }\n",
    "dist/index.html": "page\n",
    "notes.md": "notes\n",
    "package.json": '{"dependencies": {"react": "18"}}',
    "pyproject.toml": '[project]\ndependencies = ["Typing_Extensions[x] >=4"]\n[dependency-groups]\ndev = ["mypy"]\n',
    "Cargo.toml": "[dev-dependencies]\ninsta = '1'\n",
    "reset.sql": "DROP TABLE users;\nCREATE TABLE users (id int);\n",
    "windows.sql": "\ufeffDROP TABLE users;\r\nCREATE TABLE users (id int);\r\n",
}


def cases():
    for path in sorted((ROOT / "fixtures/actions").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").replace("\n  ", "\0").splitlines():
            if line.startswith("["):
                expected = set(filter(None, line[1:-1].split("; ")))
            elif line:
                yield pytest.param(line.replace("\0", "\n"), expected, id=line.replace("\0", " "))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("actions")).write(FILES)


def forecast(project, line):
    return filemod.resolve(commandmod.parse(line), project.root, root=project.root, env=project.env)


@pytest.mark.parametrize(("line", "expected"), list(cases()))
def test_line(project, line, expected):
    found = forecast(project, line)
    assert not [each.reason for each in found.unknowns if each.kind == "internal"]
    facts = {f"{each.kind} {each.does} {each.target}{' !' if each.loss else ''}" for each in found.actions}
    if expected & {"complete", "incomplete"}:
        facts.add("incomplete" if found.unknowns or found.omissions else "complete")
    assert facts == expected
