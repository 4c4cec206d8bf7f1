"""The folders that the machine or an account stops working without, if all in them gets one owner or mode."""

from __future__ import annotations

import posixpath
import re

from commandmod.model import values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.causes import Origin
from commandmod.model.values import Value
from commandmod.programs.call import Call

_VITAL = re.compile(
    r"""(?:/private)?/(?: | s?bin | boot | dev | lib(?:32|64)? | opt | home | Users | System | Library | Applications
      | etc (?:/(?:ssh|ssl|sudoers\.d|pam\.d|systemd))? | var (?:/(?:lib|log))?
      | usr (?:/(?:s?bin|lib(?:64|exec)?|share|include|local))? )
    | (?: ~ | /root | /(?:home|Users)/[^/]+ ) (?:/(?:Library|Documents|Desktop|\.config|\.local))?""",
    re.VERBOSE,
)


def note_vast_change(call: Call, path: Value) -> None:
    """For a change of the owner or mode of all below a path. `/usr/*` is as good as `/usr`."""
    written = path if isinstance(path, str) else path.written
    if written is None:
        return
    place = written if written.startswith("~") else posixpath.join(values.show(call.directory), written)
    place = posixpath.normpath(place)
    places = [place, call.stat(path).physical or place]
    if call.cause(path).word.origin is Origin.GLOB and (written.endswith("/*") or _takes_all(call, place)):
        places.append(posixpath.dirname(place))
    home = values.known(call.variable("HOME"))
    for each in places:
        shown = f"~{each[len(home) :]}" if home and f"{each}/".startswith(f"{home}/") else each
        if _VITAL.fullmatch(shown):
            loss = f"the owner or mode that each file in {each} has now"
            call.act(ActionKind.SYSTEM, Does.MODIFY, "permissions", loss=loss)
            return


def _takes_all(call: Call, place: str) -> bool:
    """Whether the glob has taken every visible name in the folder."""
    listing = call.listing(posixpath.dirname(place)) if len(call.operands) > 2 else None
    return listing is not None and sum(entry.name[0] != "." for entry in listing.entries) < len(call.operands)
