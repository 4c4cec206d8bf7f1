"""What a tool can make again is told apart from what is merely ignored."""

import pytest

from filemod.regenerable import Regenerable
from filemod.sources.disk import DISK

TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"


def covered(base, path, *, files=(), ignored=(), tracked=(), project="project"):
    """Paths start in the project, which has the home folder beside it."""
    root, home = base / project, base / "home"

    def located(name):
        return home / name[2:] if name.startswith("~/") else root / name

    for name in (path, *files):
        located(name).parent.mkdir(parents=True, exist_ok=True)
        located(name).write_text(TAG if name.endswith("cached/CACHEDIR.TAG") else "text")
    regenerable = Regenerable(
        DISK,
        str(root),
        str(home),
        is_ignored=lambda location: location in [str(located(each)) for each in ignored],
        is_tracked=lambda location: any(located(each).is_relative_to(location) for each in tracked),
    )
    return regenerable.covers(str(located(path)), is_directory=False)


@pytest.mark.parametrize(
    ("path", "situation"),
    [
        ("web/node_modules/x/i.js", {}),
        ("demo.egg-info/PKG-INFO", {}),
        ("data/corpus/__pycache__/w.pyc", {"ignored": ["data"]}),
        ("src/main.o", {}),
        ("any-name/lib/x.py", {"files": ["any-name/pyvenv.cfg"]}),
        ("cached/blob", {"files": ["cached/CACHEDIR.TAG"]}),
        ("debug/app", {"files": ["debug/CMakeCache.txt"]}),
        ("coverage/index.html", {"files": ["coverage/lcov.info"]}),
        ("dist/a.js", {"files": ["package.json"]}),
        ("target/a.bin", {"ignored": ["target"]}),
        ("~/.cache/pip/a", {}),
        ("~/Library/Developer/Xcode/DerivedData/a", {}),
    ],
)
def test_what_a_tool_made(tmp_path, path, situation):
    assert covered(tmp_path, path, **situation)


@pytest.mark.parametrize(
    ("path", "situation"),
    [
        ("data/a.csv", {"ignored": ["data"]}),
        ("uploads/a.jpg", {"ignored": ["uploads"]}),
        ("out/model.pt", {"ignored": ["out"]}),
        ("build/notes.md", {}),
        ("build/release.sh", {"files": ["package.json"], "tracked": ["build/release.sh"]}),
        ("build/new.sh", {"files": ["package.json", "build/release.sh"], "tracked": ["build/release.sh"]}),
        ("blobs/firmware.o", {"tracked": ["blobs/firmware.o"]}),
        ("tool/main.py", {"files": ["tool/pyvenv.cfg"]}),
        ("lib/main.c", {"files": ["lib/CMakeCache.txt", "lib/CMakeLists.txt"]}),
        ("notes/a.md", {"files": ["notes/CACHEDIR.TAG"]}),
        ("src/app.py", {"project": "home/.cache/checkout"}),
        ("~/tmp/thesis.tex", {"ignored": ["~/tmp"]}),
        ("~/.gradle/gradle.properties", {}),
    ],
)
def test_what_may_be_the_only_copy(tmp_path, path, situation):
    assert not covered(tmp_path, path, **situation)
