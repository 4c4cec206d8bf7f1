"""The environment of every test and of what it starts: nothing of this machine's but where its programs are."""

import atexit
import os
import tempfile
from pathlib import Path

STARTUP = Path(__file__).parent / "startup"
_INHERITED = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH", "TMPDIR") if name in os.environ}
_GIT_IDENTITY = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "Sam"), ("EMAIL", "sam@example.com"), ("DATE", "2020-01-01T00:00:00Z"))
}


# All tests share one resident process. It ends when this folder is removed, which has a short path as a socket needs.
RUNTIME = tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True)
atexit.register(RUNTIME.cleanup)


def environment(home):
    return {
        "XDG_RUNTIME_DIR": RUNTIME.name,
        **_INHERITED,
        **_GIT_IDENTITY,
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "PYTHONPATH": str(STARTUP),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_EDITOR": "false",
    }
