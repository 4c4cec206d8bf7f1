"""What a guard adds to a Bash call inside the real Claude Code, against the mock model of `e2e/`.

These lines are really run, so they are our own. A call lasts from one request to the model until the next.
"""

from __future__ import annotations

import json
import os
import sys
from itertools import pairwise
from pathlib import Path
from statistics import median

from measuring import cells, row

CHECKOUT = Path(__file__).resolve().parent.parent
LINES = ("ls", "git status --short", "cat README.md | head -3", "grep -rn text README.md", "echo text > out.txt")
ROUNDS, REPEATS = 2, 6
MEASURE = "Added to a call inside Claude Code"


def main() -> None:
    sys.path.append(str(CHECKOUT))
    from e2e import network
    from e2e.agents import Claude

    assert network.raise_loopback()
    agents = {}
    for name in ("none", "ours", "nah"):
        (folder := Path.home().parent / f"inside-{name}").mkdir()
        agents[name] = Claude(folder)
        agents[name].write({"README.md": "text\n"})
        agents[name].commit()
    agents["ours"].install("--approve", "builds")
    assert "answered by the resident process" in agents["ours"].execute("guard-check", "doctor", "claude").stdout
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "nah _claude-hook"}]}
    agents["nah"].write({".claude/settings.local.json": json.dumps({"hooks": {"PreToolUse": [hook]}})})

    times: dict[str, list[float]] = {name: [] for name in agents}
    for name, agent in list(agents.items()) * ROUNDS:
        moments = agent.run(*map(agent.shell, LINES * REPEATS)).moments
        times[name] += (later - earlier for earlier, later in pairwise(moments))
        assert agent.read("out.txt")
    # The same step of the same conversation is compared, since steps slow down as it grows.
    added = {name: median(map(float.__sub__, times[name], times["none"])) for name in ("ours", "nah")}
    row(MEASURE, added["ours"], "nah", added["nah"])


if __name__ == "__main__":
    if not (CHECKOUT / ".scratch/e2e-clis").exists():
        cells(MEASURE, "Not measured: `e2e/run` installs Claude Code", "", "", "")
    elif "--isolated" in sys.argv:
        main()
    else:
        user = ["--map-root-user"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--net", *user, sys.executable, __file__, "--isolated"])
