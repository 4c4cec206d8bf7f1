"""curl."""

from __future__ import annotations

import re

from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.remote import file_name
from commandmod.programs.network.requests import Request, request
from commandmod.programs.roles import follow_option_roles
from commandmod.programs.scanner import Arguments, Given
from commandmod.shell.access import CREATE

_AT_FILE = ("data", "data-ascii", "data-binary", "json", "header", "proxy-header", "write-out")
_NAMED_AT_FILE = ("data-urlencode", "url-query", "variable")
_BODY = "data data-ascii data-binary data-raw data-urlencode json form form-string upload-file quote".split()
_BESIDE_BODY = ("url-query", "user-agent", "referer", "variable")
_ELSEWHERE = (
    "proxy preproxy proxy1.0 socks4 socks4a socks5 socks5-hostname resolve connect-to unix-socket abstract-unix-socket "
    "doh-url dns-servers engine request-target proto-default"
).split()
# With these it reads a file of settings or credentials, or starts a helper.
_UNFOLLOWED = """cacert capath cert key crlfile pubkey pinnedpubkey proxy-cacert proxy-capath proxy-cert proxy-key
    proxy-crlfile proxy-pinnedpubkey egd-file random-file etag-compare netrc netrc-optional ntlm-wb metalink variable
    interface dns-interface"""
_PLAIN_FILE_URL = r"(?i)file:(?://(?:localhost)?)?/(?!/)[^][{}?#]*|https?://[^{}]*"
_PLAIN = ("silent", "show-error", "location", "fail", "output", "remote-name", "create-dirs", "output-dir", "url")


def _curl(call: Call) -> Outcome:
    options = call.options
    if call.unsure and all(name.startswith("no-") for name in options.undeclared):  # any switch can be turned off
        call.unsure = None
    _requests(call)
    if option := next(filter(_may_name_more_files, options.given), None):
        call.incomplete(f"the value of --{option.name} may name a file to curl")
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


def _may_name_more_files(option: Given) -> bool:
    """Beside those of `_sent_files`."""
    text = values.show(option.value or "")
    if option.name == "write-out":
        return "%output{" in text or text.startswith("@") or not values.is_numbered(option.value or "")
    if option.name == "form":
        return "headers=" in text or ("…" in text and not _form_files(option.value or ""))
    if option.name == "url":
        return text.startswith("@")
    return option.name in (*_AT_FILE, *_NAMED_AT_FILE, "cookie") and text.startswith("…")


def _requests(call: Call) -> None:
    """After `--next`, the options start afresh."""
    start, given = 0, list[Given]()
    for option in call.options.given:
        if option.name == "next":
            _request(call, given, call.operands[start : option.position])
            start, given = option.position, []
        else:
            given.append(option)
    _request(call, given, call.operands[start:])
    if call.options.has(*_ELSEWHERE):
        call.incomplete("curl is told to connect to another place than its URL names")


def _request(call: Call, given: list[Given], urls: list[Value]) -> None:
    options = Arguments()
    body: list[Content | Value] = []
    query: list[Content | Value] = []
    for option in given:
        options.add(option)
        files: list[Content | Value] = [call.input(path)[1] for path in _sent_files(call, option)]
        if option.name in _BODY:
            body += files or [call.stdin() if option.value == "." else option.value or ""]
        elif option.name in _BESIDE_BODY or (files and option.name == "header"):
            query += files or [option.value or ""]
    if options.has("get") and not options.has("upload-file", "form"):
        body, query = [], [*query, *body]
    for url in (*urls, *options.values("url")):
        for each in _alternatives(url) if isinstance(url, str) and "{" in url and not options.has("globoff") else [url]:
            if not _is_local(each):
                request(call, Request(each, options.value("request"), body, options.values("header"), query))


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
    data: Content = content.UNKNOWN_CONTENT
    arrives: Outcome = None
    if "file:" in values.show(url).lower() and not re.fullmatch(_PLAIN_FILE_URL, values.show(url)):
        call.incomplete(f"which file curl finds at {values.show(url)} is not known")
    if _is_local(url):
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


def _is_local(url: Value) -> bool:
    return values.prefix(url).lower().startswith("file:/")


def _local_path(url: Value) -> Value:
    path = values.drop_prefix(url, len("file://" if values.prefix(url)[5:7] == "//" else "file:"))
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


# All options are declared, since one that is not would make the files that it writes unknown.
_FILES = (
    "--alt-svc=WRITE, -K --config=READ, -c --cookie-jar=WRITE, -D --dump-header=WRITE, --etag-save=WRITE,"
    "--hsts=WRITE, --libcurl=WRITE, --netrc-file=READ, -o --output=FILE, --stderr=WRITE, --trace=WRITE,"
    "--trace-ascii=WRITE"
)
_WITH_VALUE = (
    "--abstract-unix-socket=X, --aws-sigv4=X, --cacert=X, --capath=X, -E --cert=X, --cert-type=X, --ciphers=X,"
    "--connect-timeout=X, --connect-to=X, -C --continue-at=X, -b --cookie=X, --create-file-mode=X, --crlfile=X,"
    "--curves=X, -d --data=X, --data-ascii=X, --data-binary=X, --data-raw=X, --data-urlencode=X, --delegation=X,"
    "--dns-interface=X, --dns-ipv4-addr=X, --dns-ipv6-addr=X, --dns-servers=X, --doh-url=X, --egd-file=X, --engine=X,"
    "--etag-compare=X, --expect100-timeout=X, -F --form=X, --form-string=X, --ftp-account=X,"
    "--ftp-alternative-to-user=X, --ftp-method=X, -P --ftp-port=X, --ftp-ssl-ccc-mode=X,"
    "--happy-eyeballs-timeout-ms=X, -H --header=X, --hostpubmd5=X, --hostpubsha256=X, --interface=X, --json=X,"
    "--keepalive-time=X, --key=X, --key-type=X, --krb=X, --limit-rate=X, --local-port=X, --login-options=X,"
    "--mail-auth=X, --mail-from=X, --mail-rcpt=X, --max-filesize=X, --max-redirs=X, -m --max-time=X, --noproxy=X,"
    "--oauth2-bearer=X, --output-dir=X, --parallel-max=X, --pass=X, --pinnedpubkey=X, --preproxy=X, --proto=X,"
    "--proto-default=X, --proto-redir=X, -x --proxy=X, --proxy-cacert=X, --proxy-capath=X, --proxy-cert=X,"
    "--proxy-cert-type=X, --proxy-ciphers=X, --proxy-crlfile=X, --proxy-header=X, --proxy-key=X, --proxy-key-type=X,"
    "--proxy-pass=X, --proxy-pinnedpubkey=X, --proxy-service-name=X, --proxy-tls13-ciphers=X, --proxy-tlsauthtype=X,"
    "--proxy-tlspassword=X, --proxy-tlsuser=X, -U --proxy-user=X, --proxy1.0=X, --pubkey=X, -Q --quote=X,"
    "--random-file=X, -r --range=X, --rate=X, -e --referer=X, -X --request=X, --request-target=X, --resolve=X,"
    "--retry=X, --retry-delay=X, --retry-max-time=X, --sasl-authzid=X, --service-name=X, --socks4=X, --socks4a=X,"
    "--socks5=X, --socks5-gssapi-service=X, --socks5-hostname=X, -Y --speed-limit=X, -y --speed-time=X,"
    "-t --telnet-option=X, --tftp-blksize=X, -z --time-cond=X, --tls-max=X, --tls13-ciphers=X, --tlsauthtype=X,"
    "--tlspassword=X, --tlsuser=X, --unix-socket=X, -T --upload-file=X, --url=X, --url-query=X, -u --user=X,"
    "-A --user-agent=X, -w --write-out=X, --variable=X"
)
_SWITCHES = (
    "--anyauth, -a --append, --basic, --cert-status, --compressed, --compressed-ssh, --create-dirs, --crlf, --digest,"
    "-q --disable, --disable-eprt, --disable-epsv, --disallow-username-in-url, --doh-cert-status, --doh-insecure,"
    "-f --fail, --fail-early, --fail-with-body, --false-start, --form-escape, --ftp-create-dirs, --ftp-pasv,"
    "--ftp-pret, --ftp-skip-pasv-ip, --ftp-ssl-ccc, --ftp-ssl-control, -G --get, -g --globoff, --haproxy-protocol,"
    "-I --head, --http0.9, -0 --http1.0, --http1.1, --http2, --http2-prior-knowledge, --http3, --http3-only,"
    "--ignore-content-length, -i --include, -k --insecure, -4 --ipv4, -6 --ipv6, -j --junk-session-cookies,"
    "-l --list-only, -L --location, --location-trusted, --mail-rcpt-allowfails, --metalink, --negotiate, -n --netrc,"
    "--netrc-optional, -: --next, --no-alpn, -N --no-buffer, --no-clobber, --no-keepalive, --no-npn,"
    "--no-progress-meter, --no-sessionid, --ntlm, --ntlm-wb, -Z --parallel, --parallel-immediate, --path-as-is,"
    "--post301, --post302, --post303, -# --progress-bar, --proxy-anyauth, --proxy-basic, --proxy-digest,"
    "--proxy-insecure, --proxy-negotiate, --proxy-ntlm, --proxy-ssl-allow-beast, --proxy-ssl-auto-client-cert,"
    "--proxy-tlsv1, -p --proxytunnel, --raw, -J --remote-header-name, -O --remote-name, --remote-name-all,"
    "-R --remote-time, --remove-on-error, --retry-all-errors, --retry-connrefused, --sasl-ir, -S --show-error,"
    "-s --silent, --socks5-basic, --socks5-gssapi, --socks5-gssapi-nec, --ssl, --ssl-allow-beast,"
    "--ssl-auto-client-cert, --ssl-no-revoke, --ssl-reqd, --ssl-revoke-best-effort, -2 --sslv2, -3 --sslv3,"
    "--styled-output, --suppress-connect-headers, --tcp-fastopen, --tcp-nodelay, --tftp-no-options, -1 --tlsv1,"
    "--tlsv1.0, --tlsv1.1, --tlsv1.2, --tlsv1.3, --tr-encoding, --trace-time, -B --use-ascii, -v --verbose, --xattr,"
    "--clobber, --skip-existing, --ca-native, --trace-ids, --follow, --out-null, --show-headers, --progress-meter,"
    "--buffer"
)

PROGRAMS = (
    Program(
        "curl",
        f"{_FILES}, {_WITH_VALUE}, {_SWITCHES}",
        "URL...",
        run=_curl,
        omits=_UNFOLLOWED,
        summary="Makes requests, and may write `-o`, `-O` and its logs. Reads what it sends, and `file://` URLs.",
    ),
)
