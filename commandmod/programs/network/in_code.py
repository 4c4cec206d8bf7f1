"""HTTP deletions that Python or JavaScript spells out. Such code is only searched, so each is just possible."""

from __future__ import annotations

import re

from commandmod.languages import inline
from commandmod.model import values
from commandmod.programs.call import Call
from commandmod.programs.network.requests import Request, request

_URL = r"""(?:url\s*=\s*)?f?["'`](https?://[^"'`\s]{1,500})["'`]"""
_DELETE = r"""["'`](?i:DELETE)["'`]"""
_DELETIONS = re.compile(
    rf"\.delete\(\s*{_URL}"  # requests, httpx, axios
    rf"|\.request\(\s*{_DELETE}\s*,\s*{_URL}"
    rf"""|\b(?:fetch|Request)\(\s*{_URL}[^;()]{{0,500}}?\bmethod["']?\s*[:=]\s*{_DELETE}"""
)
_COMMENT = re.compile(r"^\s*(?:#|//).*", re.MULTILINE)


def report_deletions(call: Call, code: str) -> None:
    for found in _DELETIONS.finditer(_COMMENT.sub("", code)):
        first, *rest = re.split(rf"\$?\{{[^}}]*\}}|{inline.HOLE}", found[found.lastindex or 0])
        url = values.concat(first, *(piece for text in rest for piece in (values.UNKNOWN, text)))
        with call.maybe():
            request(call, Request(url, "DELETE"))
