"""A disk that ignores case, stood in for by one whose lookups do."""

import os

import pytest

import commandmod
import filemod
from filemod.sources.disk import Disk


def on_disk(location):
    parent, name = os.path.split(location)
    if not name:
        return location
    parent = on_disk(parent)
    entries = os.listdir(parent) if os.path.isdir(parent) else ()
    return os.path.join(parent, next((each for each in entries if each.lower() == name.lower()), name))


@pytest.fixture
def changes(tmp_path):
    (tmp_path / "Src").mkdir()
    (tmp_path / "Src" / "App.py").write_text("app\n")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "rm").write_text("")

    def changes(line):
        env = {"PATH": str(tmp_path / "bin")}
        forecast = filemod.resolve(commandmod.parse(line), tmp_path, root=tmp_path, env=env)
        return [f"{change.kind} {change.path}" for change in forecast.changes]

    return changes


@pytest.fixture
def ignoring_case(monkeypatch):
    stat = Disk.stat
    monkeypatch.setattr(Disk, "stat", lambda disk, location: stat(disk, on_disk(location)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rm src/app.py", ["delete Src/App.py"]),
        ("touch Notes; rm notes", ["create Notes", "delete Notes"]),
        ("mkdir New; touch new/a; rm NEW/A", ["create New", "create New/a", "delete New/a"]),
        ("touch Café; rm CAFE\u0301", ["create Café", "delete Café"]),
        ("touch One; rm One; touch one", ["create One", "delete One", "create one"]),
        ("ln -s Src Link; rm link/app.py", ["create Link", "delete Src/App.py"]),
        ("cp -R Src lib; rm lib/app.py", ["create lib", "create lib/App.py", "delete lib/App.py"]),
        ("RM Src/App.py", ["delete Src/App.py"]),
        ("mv Src/App.py Src/app.py", ["metadata Src/App.py"]),
    ],
)
def test_another_case_is_the_same_name(ignoring_case, changes, line, expected):
    assert changes(line) == expected


def test_elsewhere_it_is_another_name(changes, tmp_path):
    if (tmp_path / "src").exists():
        pytest.skip("this disk ignores case")
    assert changes("touch Notes; rm notes; RM Src/App.py") == ["create Notes"]
