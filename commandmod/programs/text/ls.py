"""ls."""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.model import content, values
from commandmod.model.causes import Follow
from commandmod.model.content import Content, Lazy, SomeOf
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.scanner import Arguments
from commandmod.programs.text.filters import is_bytewise, is_universal, join_lines, shuffled
from commandmod.world.protocols import Kind, Listing, View

_PLAIN = ("1", "all", "almost-all", "directory", "reverse", "literal", "human-readable", "p")
_OTHER_ORDERS = ("t", "S", "U", "v", "X", "c", "u", "group-directories-first")

_Name = tuple[Value, bool]  # with whether it is a directory


def _ls(call: Call) -> Outcome:
    paths = call.operands or ["."]
    call.look_at(paths, _followed(call.options))
    heard = call.output_used
    if heard and call.options.only(*_PLAIN, *_OTHER_ORDERS):
        places = [(path, call.locate(path)) for path in paths]
        view, options, bytewise = call.snapshot(), call.options, is_bytewise(call)
        call.out(Lazy(lambda: _output(view, places, options, bytewise)))
    if not (heard or call.tested) or call.options.has("dereference", "dereference-command-line"):
        return None
    # A link that leads nowhere is listed, unless it loops.
    return values.all_succeed(
        call.stat(path).exists or (call.stat(path, follow=False).exists and None) for path in paths
    )


def _followed(options: Arguments) -> Follow:
    if options.has("dereference"):
        return "always"
    is_plain = options.only("l", "directory", "all", "almost-all", "human-readable")
    return "never" if is_plain and options.has("l", "directory") else "starts"


def _output(view: View, places: Sequence[tuple[Value, str | None]], options: Arguments, bytewise: bool) -> Content:
    named: list[_Name] = []
    sure = True
    for path, located in places:
        if located is None:
            return SomeOf(path for path, _ in places) if options.has("directory") else content.UNKNOWN_CONTENT
        info = view.stat(located, follow=False)
        sure = sure and info.sure
        if not options.has("directory") and view.stat(located).kind is Kind.DIRECTORY:
            listing = view.listing(located)
            if listing is None or len(places) > 1:  # several get titles
                return content.UNKNOWN_CONTENT
            named, all_there = _entries(listing, options.last("all", "almost-all"))
            sure = sure and all_there
        elif info.kind is Kind.UNKNOWN:
            return content.UNKNOWN_CONTENT
        elif info.exists is not False:
            named.append((path, info.kind is Kind.DIRECTORY))
    if not sure:
        return SomeOf(values.concat(name, "/" * (folder and options.has("p"))) for name, folder in named)
    return _sorted([(values.encode(str(name)), folder) for name, folder in named], options, bytewise)


def _entries(listing: Listing, hidden: str | None) -> tuple[list[_Name], bool]:
    """The names that are shown of a directory, and whether they are surely just these."""
    entries = [entry for entry in listing.entries if hidden or not entry.name.startswith(".")]
    named: list[_Name] = [(entry.name, entry.kind is Kind.DIRECTORY) for entry in entries]
    named += [(".", True), ("..", True)] if hidden == "all" else []
    named += [] if listing.complete else [(values.UNKNOWN_NAME, False)]
    return named, listing.complete and all(entry.sure for entry in entries)


def _sorted(named: list[tuple[bytes, bool]], options: Arguments, bytewise: bool) -> Content:
    named.sort(reverse=options.has("reverse"))
    data = join_lines([name + b"/" * (folder and options.has("p")) for name, folder in named])
    by_name = not options.has(*_OTHER_ORDERS) and (bytewise or is_universal([name for name, _ in named]))
    return content.of(data) if by_name or len(named) < 2 else shuffled(data)


PROGRAMS = (
    Program(
        "ls",
        "-1, -a --all, -A --almost-all, -d --directory, -r --reverse, -N --literal, -h --human-readable, -p, -l, -t,"
        "-S, -U, -v, -X, -c, -u, --group-directories-first, -R --recursive, -F, -i --inode, -s --size, -n, -g, -o, -G,"
        "-L --dereference, -H --dereference-command-line, --color[=WHEN], -I --ignore=PATTERN, --hide=PATTERN,"
        "-w --width=N, -T --tabsize=N, --sort=WORD, --time=WORD, --time-style=STYLE, --format=WORD, --block-size=N,"
        "--quoting-style=WORD, --indicator-style=WORD, -C, -m, -x, -f, -k, -b, -q, -Q, -B, -e, -O, -@, -Z,"
        "--full-time, --si, --classify[=WHEN], --author",
        run=_ls,
        inert=True,
        lenient=True,
        summary="Reads no file's content. A plain listing's names are known, and their order if no locale alters it.",
    ),
)
