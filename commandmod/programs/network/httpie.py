"""HTTPie, and xh, which takes the same words."""

from __future__ import annotations

import re

from commandmod.model import values
from commandmod.model.content import Content
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.requests import Request, request
from commandmod.programs.roles import follow_option_roles
from commandmod.shell.access import CREATE

_SEPARATOR = re.compile(r"(?<!\\)(:=@|==@|=@|:@|:=|==|[=:@;])")


def _httpie(call: Call) -> Outcome:
    options, words = call.options, list(call.operands)
    method = words.pop(0) if words[1:] and _is_method(words[0], words[1]) else None
    if not words:
        return False
    url = words[0]
    if values.prefix(url).startswith(":") and not values.prefix(url).startswith("://"):
        url = values.concat("localhost", url)
    asked = _with_items(call, Request(url, method), words[1:])
    follow_option_roles(call)
    if not options.has("offline"):
        request(call, asked)
    if options.has("download") and not options.has("output"):
        call.unknown_target(values.UNKNOWN_NAME, CREATE)
    return call.opaque(f"an option of {call.name} is not known") if options.undeclared else None


def _with_items(call: Call, asked: Request, items: list[Value]) -> Request:
    options = call.options
    body: list[Content | Value] = [*options.values("raw")]
    query: list[Content | Value] = []
    headers: list[Value] = []
    document = None
    for item in items:
        found = _SEPARATOR.search(values.prefix(item))
        separator, rest = (found[0], values.drop_prefix(item, found.end())) if found else ("=", item)
        data = call.read(rest.partition(";type=")[0] if isinstance(rest, str) else rest) if "@" in separator else rest
        if separator in (":", ";"):
            headers.append(item)
        elif separator in ("==", "==@", ":@"):
            query.append(data)
        else:
            body.append(data)
        if values.prefix(item).startswith("query=") and separator in ("=", "=@"):
            document = data.text() if isinstance(data, Content) else data
    if call.has_stdin and not options.has("ignore-stdin"):
        body.append(call.stdin())
    return asked._replace(body=body, headers=headers, query=query, document=document)


def _is_method(first: Value, second: Value) -> bool:
    """`http localhost a=1` has none."""
    if isinstance(first, str):
        return first.isalpha() and first.lower() != "localhost"
    return not first.prefix and ("://" in values.prefix(second) or not _SEPARATOR.search(values.prefix(second)))


PROGRAMS = (
    Program(
        "http https xh xhs",
        "-j --json, -f --form, --multipart, --boundary=TEXT, --raw=TEXT, -x --compress, --pretty=HOW, -s --style=NAME,"
        "--unsorted, --sorted, --format-options=TEXT, -p --print=PARTS, -h --headers, -m --meta, -b --body,"
        "-v --verbose, --all, -S --stream, -o --output=WRITE, -d --download, -c --continue, -q --quiet, -a --auth=TEXT,"
        "-A --auth-type=NAME, --ignore-netrc, --offline, -F --follow, --max-redirects=N, --timeout=SECONDS,"
        "--check-status, --path-as-is, --chunked, --verify=HOW, --ssl=VERSION, --cert=FILE, --cert-key=FILE,"
        "-I --ignore-stdin, --default-scheme=NAME",
        "METHOD URL ITEM...",
        run=_httpie,
        lenient=True,
        summary="Makes a request. Reads the files of its items, and writes `-o`.",
    ),
)
