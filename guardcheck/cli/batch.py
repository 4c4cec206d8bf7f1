"""`guard-check --batch`: a report for each line of input, written as soon as it is known."""

from __future__ import annotations

import argparse
import json
import os
from functools import lru_cache

from grounding.decoding import text_of
from guardcheck.cli.failures import standard_input
from guardcheck.cli.options import load_guard
from guardcheck.finding import Finding
from guardcheck.guard import Guard
from guardcheck.policy.errors import PolicyError
from guardcheck.report import Report
from guardcheck.verdict import Verdict


def serve(options: argparse.Namespace) -> int:
    load_guard(options)  # a policy that is broken from the start is an error, not a stream of refusals

    @lru_cache(maxsize=256)
    def guard_at(cwd: str) -> Guard:
        return load_guard(argparse.Namespace(**{**vars(options), "cwd": cwd}))

    for row in standard_input():
        command = ""
        try:
            command, cwd = _request(row)
            directory = os.path.join(options.cwd, cwd)
            if not os.path.isdir(directory):
                raise ValueError(f"cwd {cwd!r} is no directory")
            report = guard_at(directory).check(command, transcript=options.transcript)
        except PolicyError as error:
            report = Report(command, (Finding("policy-error", Verdict.ASK, str(error)),))
        except (ValueError, RecursionError) as error:
            report = Report(command, (Finding("unknown-syntax", Verdict.ASK, f"This input can't be used: {error}."),))
        print(json.dumps(report.to_dict()), flush=True)
    return 0


def _request(row: bytes) -> tuple[str, str]:
    request = json.loads(text_of(row, "surrogateescape"))
    if not isinstance(request, dict) or not isinstance(request.get("command"), str):
        raise ValueError('it must be an object whose "command" is a string')
    if not isinstance(request.get("cwd"), str | None):
        raise ValueError('"cwd" must be a string')
    return request["command"], request.get("cwd") or ""
