"""wget."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.remote import file_name
from commandmod.programs.network.requests import Request, request
from commandmod.programs.roles import follow_option_roles
from commandmod.shell.access import CREATE, WRITE

_TREES = ("recursive", "mirror", "page-requisites", "force-directories")
_SERVER_NAMES = ("content-disposition", "trust-server-names", "restrict-file-names", "default-page")
_MOST_COPIES = 100


def _wget(call: Call) -> Outcome:
    options = call.options
    follow_option_roles(call)
    urls = list(call.operands)
    for listing in options.values("input-file"):
        urls += [url for url in call.input(listing)[1].records() if url]
    _requests(call, urls)
    if options.has("background") and not options.has("output-file", "append-output", "quiet"):
        call.unknown_target(values.concat("wget-log", Hole.NAME), CREATE)
    output = options.value("output-document")
    if output is not None and output != "-" and urls:
        # As with `> file`, it is emptied at once, whatever comes of the request.
        call.write(output, None, append=options.has("continue"), existing="skip" if _keeps(call) else "overwrite")
    elif output is None and not options.has("spider"):
        for url in urls:
            _save(call, url)
    call.out(content.UNKNOWN_CONTENT if output == "-" or not urls else "")
    call.complain()
    commands = [
        each for each in options.values("execute") if not values.prefix(each).startswith(("robots", "use_", "http"))
    ]
    return call.opaque("wget takes more options from -e or a file") if commands or options.has("config") else None


def _requests(call: Call, urls: list[Value]) -> None:
    options = call.options
    body = [*options.values("post-data", "body-data"), *map(call.read, options.values("post-file", "body-file"))]
    for url in urls:
        request(call, Request(url, options.value("method"), body, options.values("header")))
    if options.has("span-hosts", "execute", "force-html", "base", *_TREES):
        call.incomplete("wget may connect to other hosts than its URLs name")


def _has_negative(call: Call, name: str, letter: str) -> bool:
    """`-nc` is `-n` with the value `c`."""
    return call.options.has(name) or any(letter in values.show(letters) for letters in call.options.values("n"))


def _keeps(call: Call) -> bool:
    return _has_negative(call, "no-clobber", "c")


def _save(call: Call, url: Value) -> None:
    options = call.options
    directory = options.value("directory-prefix") or "."
    overwrites = options.has("timestamping", "continue", "mirror", "backups")
    if options.has(*_TREES):
        host = values.prefix(url).split("://", 1)[-1].partition("/")[0] if isinstance(url, str) else ""
        flat = _has_negative(call, "no-directories", "d") or _has_negative(call, "no-host-directories", "H")
        by_host = host and not (flat or options.has("span-hosts", "protocol-directories") or set(host) & set("@:"))
        top = values.concat(directory, "/", host.lower() if by_host else Hole.ANY)
        call.unknown_target(top, CREATE if _keeps(call) else WRITE, recursive=True)
        return
    name = _name(url) if not options.has(*_SERVER_NAMES) else values.UNKNOWN_NAME
    path = values.concat(directory, "/", name, Hole.NAME if options.has("adjust-extension", "backups") else "")
    if not (overwrites or _keeps(call)) and isinstance(path, str):
        # A name that is taken gets a number.
        names = [path, *(f"{path}.{number}" for number in range(1, _MOST_COPIES))]
        path = next((each for each in names if not call.stat(each).exists), values.concat(path, ".", Hole.NUMBER))
    call.write(
        path,
        None,
        append=options.has("continue"),
        optional=True,
        parents=True,
        existing="overwrite" if overwrites else "skip",
    )


def _name(url: Value) -> Value:
    name = file_name(url, with_query=True)
    if not isinstance(name, str):
        return name
    from urllib.parse import unquote

    name = unquote(name, errors="surrogateescape").replace("/", "%2F")
    return "index.html" + name if name[:1] in ("", "?") else name


PROGRAMS = (
    Program(
        "wget",
        "-O --output-document=FILE, -P --directory-prefix=DIRECTORY, -o --output-file=WRITE, -a --append-output=APPEND,"
        "-i --input-file=FILE, --post-file=FILE, --body-file=FILE, --load-cookies=READ, --save-cookies=WRITE,"
        "--rejected-log=WRITE, --config=READ, -e --execute=SETTING, -b --background, -n=LETTERS, --no-clobber,"
        "-c --continue, -N --timestamping, --backups=N, --spider, -r --recursive, -m --mirror, -p --page-requisites,"
        "-x --force-directories, --no-directories, --no-host-directories, --protocol-directories, --cut-dirs=N,"
        "-H --span-hosts, --content-disposition, --trust-server-names, --restrict-file-names=HOW, --default-page=NAME,"
        "-E --adjust-extension --html-extension, -d --debug, -q --quiet, -v --verbose, --no-verbose, -F --force-html,"
        "-B --base=URL, --no-config, -t --tries=N, --retry-connrefused, --retry-on-http-error=CODES, --no-netrc,"
        "--progress=TYPE, --show-progress, --no-use-server-timestamps, -S --server-response, -T --timeout=N,"
        "--dns-timeout=N, --connect-timeout=N, --read-timeout=N, -w --wait=N, --waitretry=N, --random-wait, --no-proxy,"
        "-Q --quota=N, --bind-address=ADDRESS, --limit-rate=RATE, --no-dns-cache, --ignore-case, -4 --inet4-only,"
        "-6 --inet6-only, --user=NAME, --password=TEXT, --ask-password, --http-user=NAME, --http-password=TEXT,"
        "--no-cache, --ignore-length, --header=TEXT, --compression=TYPE, --max-redirect=N, --proxy-user=NAME,"
        "--proxy-password=TEXT, --referer=URL, --save-headers, -U --user-agent=TEXT, --no-http-keep-alive,"
        "--keep-session-cookies, --post-data=TEXT, --method=NAME, --body-data=TEXT, --content-on-error, --https-only,"
        "--auth-no-challenge, --secure-protocol=NAME, --no-check-certificate, --certificate=FILE, --private-key=FILE,"
        "--ca-certificate=FILE, --ca-directory=DIRECTORY, --no-hsts, --ftp-user=NAME, --ftp-password=TEXT, --unlink,"
        "-l --level=N, --delete-after, -k --convert-links, -K --backup-converted, -A --accept=LIST, -R --reject=LIST,"
        "--accept-regex=PATTERN, --reject-regex=PATTERN, -D --domains=LIST, --exclude-domains=LIST, -L --relative,"
        "-I --include-directories=LIST, -X --exclude-directories=LIST, --no-parent, --no-cookies",
        "URL...",
        run=_wget,
        omits="certificate private-key ca-certificate ca-directory background",
        summary="Makes requests. Writes `-O` and its logs, or the file that the URL names. Reads what it sends.",
    ),
)
