"""All the hooks of one shell call, beside the one hook of each peer."""

from __future__ import annotations

import shutil
from functools import partial
from pathlib import Path
from statistics import mean, median

from entries import APPROVE, Installed, payload, start_resident_process
from measuring import commands, interleaved, row, run, shown

from guardcheck.harnesses import HARNESSES

SAMPLES, SLOW_SAMPLES = 100, 15
PEERS = {"nah": "nah _claude-hook", "cc-safety-net": "cc-safety-net hook --coding-cli", "Dippy": "dippy"}
TARGETS = {"claude": 0.15, "codex": 0.15}
OTHER_TARGET = 0.4


def peer(command: str, line: str) -> bytes:
    return run(["/bin/sh", "-c", command], payload(HARNESSES["claude"], "PreToolUse", line, Path.cwd())).output


def main() -> None:
    project = Path.cwd()
    start_resident_process(project)
    peers = {name: partial(peer, command) for name, command in PEERS.items() if shutil.which(command.split()[0])}
    ours = {name: Installed(name, project, *APPROVE).call for name in HARNESSES}
    slow = {option: Installed("claude", project, option).call for option in ("--shared", "--no-resident")}
    for name, call in (peers | ours | slow).items():  # a hook that is quick because it is broken must not count
        answer = call("rm -rf /")
        assert b'"deny"' in answer or b'"ask"' in answer, f"{name} answered {answer!r}"
    assert b'"allow"' in ours["claude"]("ls"), "approval is off"

    times = interleaved(peers | ours, commands(SAMPLES))
    medians = {name: median(each) for name, each in times.items()}
    quicker = min("nah", "cc-safety-net", key=medians.__getitem__)
    for name in peers:
        target = None if name == "Dippy" else TARGETS["claude"]
        row("A whole call, Claude Code", medians["claude"], name, medians[name], target)
    ninth = sorted(times["claude"])[len(times["claude"]) * 9 // 10]
    row("The same, mean", mean(times["claude"]), quicker, mean(times[quicker]), note=f"; 9 in 10 within {shown(ninth)}")
    for name, harness in list(HARNESSES.items())[1:]:
        row(f"A whole call, {harness.title}", medians[name], quicker, medians[quicker], TARGETS.get(name, OTHER_TARGET))

    times = interleaved(slow | {quicker: peers[quicker]}, commands(SLOW_SAMPLES))
    for option in slow:
        row(f"A whole call, `{option}`", median(times[option]), quicker, median(times[quicker]))


if __name__ == "__main__":
    main()
