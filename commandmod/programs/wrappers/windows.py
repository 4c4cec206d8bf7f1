"""PowerShell and cmd, whose languages we don't read."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program

_SWITCHES = ("-nop", "-nol", "-noni", "-noe", "-sta", "-mta", "-l")  # by the starts that they may be shortened to
_SETTINGS = ("-ex", "-ep", "-w", "-o", "-inp", "-config")  # these take a value


def _powershell(call: Call) -> Outcome:
    """A script that was there before the line is opaque, as one for any other interpreter is."""
    words = list(call.words)
    while words and (start := values.prefix(words[0]).lower()).startswith(_SWITCHES + _SETTINGS):
        del words[: 1 if start.startswith(_SWITCHES) else 2]
    first = values.show(words[0]).lower() if words else ""
    if re.fullmatch(r"--?(?:v|version|h|help|\?)", first) or not (words or call.has_stdin):
        return call.opaque()
    scripts = words[1:2] if re.fullmatch("-f(?:i(?:le?)?)?", first) else words[:1] if first.endswith(".ps1") else []
    if scripts and scripts[0] != "-" and " " not in first and not call.stat(scripts[0]).edited:
        return call.opaque()
    return call.unknown_program("code for PowerShell is not read")


def _cmd(call: Call) -> Outcome:
    has_code = any(values.prefix(word).lower().lstrip("/")[:1] in ("c", "k") for word in call.words[:4])
    return call.unknown_program("code for cmd is not read") if has_code or call.has_stdin else call.opaque()


PROGRAMS = (
    Program("powershell pwsh", order="none", run=_powershell, summary="Its code is an unknown program."),
    Program("cmd", order="none", run=_cmd, summary="Its code is an unknown program."),
)
