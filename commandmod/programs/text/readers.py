"""Programs that show files in ways that we don't work out."""

from __future__ import annotations

from commandmod.programs.declaration import Program


def _reader(name: str, options: str = "", operands: str = "READ...", summary: str = "Reads its files.") -> Program:
    """Only the options that take a value need declaring."""
    return Program(name, options, operands, lenient=True, summary=summary)


PROGRAMS = (
    _reader(
        "less more most",
        "-o -O --log-file --LOG-FILE=WRITE, -p --pattern=TEXT, -P --prompt=TEXT, -x --tabs=N, -b=N, -h=N, -j=N, -y=N",
        summary="Reads its files, and writes `-o`.",
    ),
    _reader(
        "bat batcat",
        "-l --language=NAME, -r --line-range=RANGE, -H --highlight-line=RANGE, --style=STYLE, --theme=NAME,"
        "--color=WHEN, --paging=WHEN, --tabs=N, --file-name=NAME",
    ),
    _reader("od", "-A --address-radix=RADIX, -j --skip-bytes=N, -N --read-bytes=N, -t --format=TYPE, -w --width[=N]"),
    _reader("hexdump hd", "-e --format=FORMAT, -f --format-file=READ, -n --length=N, -s --skip=N"),
    _reader("strings", "-n --bytes=N, -t --radix=RADIX, -e --encoding=NAME, -T --target=NAME"),
    _reader(
        "file",
        "-f --files-from=READ, -m --magic-file=READ, -F --separator=TEXT, -e --exclude=TEST, -P --parameter=TEXT",
        "NAME...",
        "Shows only what type its files have, which is not counted as a read.",
    ),
    _reader("comm", "--output-delimiter=TEXT"),
    _reader("join", "-a=N, -e=TEXT, -j=N, -o=FORMAT, -t=CHARACTER, -v=N, -1=N, -2=N"),
    _reader("column", "-s --separator=TEXT, -o --output-separator=TEXT, -c --output-width=N, -N --table-columns=NAMES"),
    _reader("fold fmt", "-w --width=N, -p --prefix=TEXT, -g --goal=N"),
    _reader("expand unexpand", "-t --tabs=LIST"),
    _reader("pr", "-h --header=TEXT, -l --length=N, -o --indent=N, -w -W --width=N, -s[=TEXT], -n[=TEXT], -S[=TEXT]"),
    _reader("look", "-t --terminate=CHARACTER", "TEXT READ"),
    _reader("md5", "-s=TEXT"),
    _reader("cksum sum basenc tsort diff3 colordiff bc", "-a --algorithm=NAME, -L --label=TEXT"),
    _reader("dc", "-e --expression=TEXT, -f --file=READ"),
    _reader("sdiff diffstat", "-o --output=WRITE, -w --width=N, -p=N", summary="Reads its files, and writes `-o`."),
    _reader(
        "pv",
        "-o --output=WRITE, -P --pidfile=WRITE, -s --size=N, -L --rate-limit=N, -N --name=NAME, -i --interval=N",
        summary="Reads its files, and writes `-o`.",
    ),
    _reader("readelf", "-x --hex-dump=SECTION, -p --string-dump=SECTION"),
    _reader("objdump nm size", "-j --section=NAME, -M --disassembler-options=TEXT, -b --target=NAME, -m=MACHINE"),
    _reader(
        "tree",
        "-o=WRITE, -L=N, -I=PATTERN, -P=PATTERN, -H=BASE, -T=TITLE",
        "DIRECTORY...",
        "Reads no file's content. Writes `-o`.",
    ),
)
