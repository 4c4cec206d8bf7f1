"""curl."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.curl_options import OPTIONS
from commandmod.programs.network.remote import file_name
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.scanner import Given
from commandmod.shell.access import CREATE

_AT_FILE = ("data", "data-ascii", "data-binary", "json", "header", "proxy-header", "write-out")
_NAMED_AT_FILE = ("data-urlencode", "url-query", "variable")
_PLAIN = ("silent", "show-error", "location", "fail", "output", "remote-name", "create-dirs", "output-dir", "url")


def _curl(call: Call) -> Outcome:
    options = call.options
    if call.unsure and all(name.startswith("no-") for name in options.undeclared):  # any switch can be turned off
        call.unsure = None
    for option in options.given:
        for path in _sent_files(call, option):
            call.input(path)
    follow_option_roles(call)
    urls = [*call.operands, *options.values("url")]
    outputs = [option for option in options.given if option.name in ("output", "remote-name")]
    for index, url in enumerate(urls):
        output = outputs[index] if index < len(outputs) else None
        by_url = output.name == "remote-name" if output else options.has("remote-name-all")
        named = output.value if output else None
        _fetch(call, url, _name_from(call, url) if by_url else named)
    if options.has("write-out", "dump-header", "stderr", "trace", "trace-ascii") or not urls:
        call.out(None)
    return call.opaque("curl takes more options from a file") if options.has("config") else None


def _sent_files(call: Call, option: Given) -> list[Value]:
    value = option.value or ""
    start = values.prefix(value)
    if option.name in _AT_FILE:
        return [values.drop_prefix(value, 1)] if start.startswith("@") else []
    if option.name in _NAMED_AT_FILE:
        name, at, _ = start.partition("@")
        return [values.drop_prefix(value, len(name) + 1)] if at and "=" not in name else []
    if option.name == "form":
        return _form_files(value)
    if option.name == "cookie":
        return [value] if isinstance(value, str) and value and "=" not in value else []
    if option.name == "upload-file" and value not in ("", "."):
        return _alternatives(value) if isinstance(value, str) and not call.options.has("globoff") else [value]
    return []


def _form_files(field: Value) -> list[Value]:
    name, _, rest = values.prefix(field).partition("=")
    if rest[:1] not in ("@", "<"):
        return []
    if isinstance(field, str) or ";" in rest:
        return [path.partition(";")[0].strip('"') for path in rest[1:].split(",") if path]
    return [values.drop_prefix(field, len(name) + 2)]


def _alternatives(pattern: str) -> list[Value]:
    """The names that curl's own `{a,b}` and `[1-9]` stand for."""
    head, brace, rest = pattern.partition("{")
    choices, closed, tail = rest.partition("}")
    if brace and closed and "[" not in pattern and "{" not in rest:
        return [head + choice + tail for choice in choices.split(",")]
    first = min((pattern.index(each) for each in "{[" if each in pattern), default=None)
    if first is None:
        return [pattern]
    return [
        values.concat(pattern[:first], Hole.NAME, pattern[max(pattern.rfind("}"), pattern.rfind("]"), first) + 1 :])
    ]


def _name_from(call: Call, url: Value) -> Value:
    return values.UNKNOWN_NAME if call.options.has("remote-header-name") else file_name(url)


def _fetch(call: Call, url: Value, output: Value | None) -> None:
    options = call.options
    local = values.prefix(url).lower().startswith("file://")
    data: Content = content.UNKNOWN_CONTENT
    arrives: Outcome = None
    if local:
        path = _local_path(url)
        if options.has("upload-file"):
            name = values.basename(options.value("upload-file") or "") if values.suffix(path).endswith("/") else ""
            call.write(values.concat(path, name), None)
            return
        arrives, read = call.input(path)
        data = read if options.only(*_PLAIN) else data
    if output is None or output == "-":
        call.out(data)
    elif output and arrives is not False:
        call.out("")
        globbed = isinstance(url, str) and not options.has("globoff") and _alternatives(url) != [url]
        for path in _numbered(output) if globbed else [output]:
            _save(call, path, data, sure=bool(arrives))


def _local_path(url: Value) -> Value:
    path = values.drop_prefix(url, len("file://"))
    path = values.drop_prefix(path, len("localhost")) if values.prefix(path).startswith("localhost/") else path
    if isinstance(path, str) and "%" in path:
        from urllib.parse import unquote

        return unquote(path, errors="surrogateescape")
    return path


def _numbered(output: Value) -> list[Value]:
    """In an output's name, `#1` stands for what the URL's first pattern is at."""
    if not isinstance(output, str):
        return [output]
    first, *others = output.split("#")
    if not others:
        return _alternatives(output)
    return [values.concat(first, *(piece for rest in others for piece in (Hole.NAME, rest.lstrip("0123456789"))))]


def _save(call: Call, path: Value, data: Content, *, sure: bool) -> None:
    options = call.options
    if (directory := options.value("output-dir")) is not None:
        path = values.concat(directory, "/", path)
    spares = options.last("clobber", "no-clobber") == "no-clobber" or options.has("remote-header-name", "skip-existing")
    if options.has("no-clobber") and call.stat(path).exists is not False:
        call.unknown_target(values.concat(path, ".", Hole.NUMBER), CREATE)
    # The file is opened when the first byte arrives, so a request that fails leaves it alone.
    call.write(
        path,
        data,
        append=options.has("continue-at"),
        optional=not sure,
        parents=options.has("create-dirs"),
        existing="skip" if spares else "overwrite",
    )


PROGRAMS = (
    Program(
        "curl",
        OPTIONS,
        "URL...",
        run=_curl,
        summary="May write `-o`, `-O` and its logs. Reads what it sends (`@file`, `-F`, `-T`) and `file://` URLs.",
    ),
)
