"""iconv, dos2unix and openssl, which turn a file into another form."""

from __future__ import annotations

from functools import partial

from commandmod.model import content, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles
from commandmod.world.protocols import Kind

_CODECS = {"utf8": "utf-8", "ascii": "ascii", "usascii": "ascii", "latin1": "latin-1", "iso88591": "latin-1"} | {
    "utf16le": "utf-16-le",
    "utf16be": "utf-16-be",
    "cp1252": "cp1252",
    "windows1252": "cp1252",
}
_CONTROLS = bytes(byte for byte in range(32) if byte not in b"\t\n\f\r")


def _iconv(call: Call) -> Outcome:
    options = call.options
    if options.has("list"):
        return None
    if not all(
        isinstance(name, str) and "/" not in name.partition("//")[0] for name in options.values("from-code", "to-code")
    ):
        call.incomplete("iconv may read a character map")
    outcome, sources = call.inputs(call.operands)
    old, new = (_CODECS.get(str(options.value(name)).lower().replace("-", "")) for name in ("from-code", "to-code"))
    result = content.derive(partial(_recoded, old, new), content.concatenate(*sources))
    output = options.value("output")
    if output is None or output == "-":
        call.out(result)
    elif outcome is not False or len(sources) > 1:
        if call.stat(output).physical in result.origins():  # versions differ in what is left of it
            result = content.UNKNOWN_CONTENT
        # It opens its output only when it has something to put there.
        outcome = call.write(output, result, optional=not result.read()) and outcome
    return outcome and (True if call.tested and result.read() is not None else None)


def _recoded(old: str | None, new: str | None, data: bytes) -> bytes | None:
    try:
        return data.decode(old).encode(new) if old and new else None
    except UnicodeError:
        return None


def _line_ends(call: Call) -> Outcome:
    options, paths = call.options, call.operands
    convert = partial(
        _with_line_ends, call.name if options.only("keepdate", "quiet", "newfile", "oldfile", "to-stdout") else ""
    )
    if not paths or options.has("to-stdout", "info"):
        _, sources = call.inputs(paths)
        call.out(content.concatenate(*(content.derive(convert, source) for source in sources)))
        return None
    call.complain()
    outcomes, index = [], 0
    while index < len(paths):
        modes = [each.name for each in options.given if each.name in ("newfile", "oldfile") and each.position <= index]
        pair = paths[index : index + (2 if modes[-1:] == ["newfile"] else 1)]
        if modes[-1:] == ["newfile"] and len(pair) < 2:
            return False
        outcomes.append(_convert_file(call, pair[0], pair[-1], convert))
        index += len(pair)
    return values.all_succeed(outcomes)


def _convert_file(call: Call, old: Value, new: Value, convert: partial[bytes | None]) -> Outcome:
    follows = call.options.has("follow-symlink")
    if call.stat(new, follow=False).is_a(Kind.SYMLINK) and not (follows or call.options.has("replace-symlink")):
        return True
    outcome, source = call.input(old)
    if outcome is False:
        return False
    data = source.read()
    if data is not None and b"\0" in data and data[:2] not in (b"\xff\xfe", b"\xfe\xff") and call.options.only("quiet"):
        return None  # it skips a binary file
    result = None if data is None else convert(data)
    return call.write(new, result, replace=not follows, optional=result is None) and outcome


def _with_line_ends(program: str, data: bytes) -> bytes | None:
    marked = data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\x84\x31\x95\x33"))
    if marked or len(data.translate(None, _CONTROLS)) < len(data) or b"\r" in (unix := data.replace(b"\r\n", b"\n")):
        return None
    return {"dos2unix": unix, "unix2dos": unix.replace(b"\n", b"\r\n")}.get(program)


PROGRAMS = (
    Program(
        "iconv",
        "-f --from-code=NAME, -t --to-code=NAME, -l --list, -c, -o --output=WRITE, -s --silent, --verbose",
        "READ...",
        run=_iconv,
        summary="Reads its files and writes `-o`. Exact between UTF-8, UTF-16, ASCII and Latin-1.",
    ),
    Program(
        "dos2unix unix2dos mac2unix unix2mac",
        "-k --keepdate, -q --quiet, -n --newfile, -o --oldfile, -O --to-stdout, -i --info[=FLAGS], -f --force,"
        "-s --safe, -b --keep-bom, -r --remove-bom, -m --add-bom, -c --convmode=MODE, -l --newline, -e --add-eol,"
        "-F --follow-symlink, -R --replace-symlink, -S --skip-symlink, -u --keep-utf16, -ul --assume-utf16le,"
        "-ub --assume-utf16be, -v --verbose, -ascii, -iso, -7, -437, -850, -1252, --allow-chown, --no-allow-chown",
        "EDIT...",
        run=_line_ends,
        summary="Rewrites its files, or with `-n` writes new ones. Exact for plain text.",
    ),
    Program(
        "openssl",
        "-in=READ, -out=WRITE, -keyout=WRITE",
        run=follow_option_roles,
        opaque=True,
        summary="Reads `-in`, and writes `-out` and `-keyout`.",
    ),
)
