"""base64, xxd and the checksums. Decoding is exact, since that is how a command gets hidden."""

from __future__ import annotations

from functools import partial

from commandmod.model import content, values
from commandmod.model.content import Content, Lazy
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.text.filters import join_lines


def _base(call: Call) -> Outcome:
    options = call.options
    # On macOS `-i` names the input, which leaves it an operand here as well, and `-o` names the output.
    outcome, source = call.input(call.operands[0] if call.operands else "-")
    if len(call.operands) > 1:
        call.incomplete(f"which of its files {call.name} reads differs between versions")
    if (output := options.value("output")) is not None:
        return call.write(output, None) and None
    if len(call.operands) > 1 or options.has("ignore-garbage"):
        return None
    if not options.has("decode"):
        call.out(content.derive(partial(_encoded, call.name, natural(options.value("wrap") or "76")), source))
        return outcome
    decoded = content.derive(partial(_decoded, call.name), source)
    call.out(decoded)
    return outcome and (True if call.tested and decoded.read() is not None else None)


def _encoded(name: str, width: int | None, data: bytes) -> bytes | None:
    import base64

    text = base64.b64encode(data) if name == "base64" else base64.b32encode(data)
    if width is None:
        return None
    return _wrapped(text, width) if width else text


def _decoded(name: str, data: bytes) -> bytes | None:
    import base64

    text = data.replace(b"\n", b"")
    try:
        decoded = base64.b64decode(text) if name == "base64" else base64.b32decode(text)
    except ValueError:
        return None
    return decoded if _encoded(name, 0, decoded) == text else None


def _wrapped(text: bytes, width: int) -> bytes:
    return join_lines([text[start : start + width] for start in range(0, len(text), width)])


def _xxd(call: Call) -> Outcome:
    path, output = [*call.operands, "-", "-"][:2]
    outcome, source = call.input(path)
    options, result = call.options, content.UNKNOWN_CONTENT
    if options.has("p") and options.only("p", "r"):
        result = content.derive(
            _from_hex if options.has("r") else lambda data: _wrapped(data.hex().encode(), 60), source
        )
    if output == "-":
        call.out(result)
    elif outcome is not False:
        patches = options.has("r") and call.stat(output).exists is not False  # it does not truncate
        outcome = call.write(output, None if patches or output == path else result) and outcome
    return outcome


def _from_hex(data: bytes) -> bytes | None:
    try:
        return bytes.fromhex(data.decode("ascii"))
    except ValueError:
        return None


def _checksum(call: Call) -> Outcome:
    paths = call.operands or ["-"]
    results = [call.input(path) for path in paths]
    if call.options.has("check"):  # it shows nothing of the files that it checks
        return None
    algorithm = {"b2sum": "blake2b", "shasum": f"sha{call.options.value('algorithm') or 1}"}.get(call.name)
    outcome = values.all_succeed(outcome for outcome, _ in results)
    if outcome and call.options.only("algorithm"):
        line = partial(_digest_line, algorithm or call.name.removesuffix("sum"))
        lines = (Lazy(partial(line, path, data), data) for path, (_, data) in zip(paths, results, strict=True))
        call.out(content.concatenate(*lines))
    return outcome


def _digest_line(algorithm: str, path: Value, source: Content) -> Content | None:
    import hashlib

    if algorithm not in hashlib.algorithms_guaranteed or not isinstance(path, str) or set(path) & set("\\\n\r"):
        return None
    data = source.read()
    digest = Hole.NAME if data is None else hashlib.new(algorithm, data, usedforsecurity=False).hexdigest()
    return content.of(values.concat(digest, "  ", path, "\n"))


PROGRAMS = (
    Program(
        "base64 base32",
        "-d -D --decode, -i --ignore-garbage, -w --wrap=N, -b --break=N, -o --output=WRITE",
        "READ",
        run=_base,
        lenient=True,
        summary="Reads its file. Exact output, both ways.",
    ),
    Program(
        "xxd",
        "-r -revert, -p -ps -plain -postscript, -c -cols=N, -g -groupsize=N, -l -len=N, -s -seek=N, -o=N,"
        "-n -name=NAME, -R=WHEN, -a -autoskip, -b -bits, -C -capitalize, -d, -e, -E -EBCDIC, -i -include, -u",
        "READ WRITE",
        order="first",
        run=_xxd,
        summary="Reads its first operand and writes its second. Exact with `-p`, both ways.",
    ),
    Program(
        "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum",
        "-c --check, -b --binary, -t --text, --tag, -z --zero, -a --algorithm=N, -l --length=N",
        "READ...",
        run=_checksum,
        omits="check",
        lenient=True,
        summary="Reads its files. Exact output.",
    ),
)
