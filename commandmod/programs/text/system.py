"""Programs that ask about the machine, and touch no file."""

from __future__ import annotations

import re
from itertools import pairwise

from commandmod.model import values
from commandmod.model.content import SomeOf
from commandmod.model.values import Hole, Outcome, Value, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.roles import follow_option_roles

_COMPOUND = {"F": "%Y-%m-%d", "T": "%H:%M:%S", "R": "%H:%M", "D": "%m/%d/%y"}
_TAKES_A_VALUE = r"-[a-zA-Z]*[oOpuUC]|--(?:sort|format|user)"  # of ps
_NUMERIC = r"(?:%[-0]?[0-9]?[CdGgHIjmMNsSuUVwWyY])+"


def _sleep(call: Call) -> Outcome:
    spans = [values.known(word) or "" for word in call.operands]
    return True if spans and all(span.rstrip("smhd").replace(".", "", 1).isdecimal() for span in spans) else None


def _which(call: Call) -> Outcome:
    call.out(SomeOf(values.concat(Hole.ANY, "/", values.basename(name)) for name in call.operands))
    return None


def _one_line(call: Call) -> Outcome:
    if call.name == "hostname" and not all(
        word in ("-s", "-f", "-d", "-I", "--short", "--fqdn") for word in call.words
    ):
        call.incomplete("hostname may set the name of the machine")
    numeric = call.name == "nproc" or (call.name == "id" and list(call.words) in (["-u"], ["-g"]))
    text = Hole.ANY if _may_hold_slash(call) else Hole.NAME
    call.out(values.concat(Hole.NUMBER if numeric else text, "\n"))
    return True if numeric or not call.words else None


def _may_hold_slash(call: Call) -> bool:
    return call.name == "uname" and not all(word in ("-s", "-m", "-r", "-n") for word in call.words)


def _ps(call: Call) -> Outcome:
    words = [values.show(word) for word in call.words]
    letters = [word for before, word in pairwise(["", *words]) if not re.fullmatch(_TAKES_A_VALUE, before)]
    if any(re.fullmatch(r"[a-zA-Z]*e[a-zA-Z]*|-[a-zA-Z]*E.*", word) for word in letters) or "environ" in "".join(words):
        call.incomplete("ps shows the variables of processes")
    return None


def _informs_plainly(call: Call) -> Outcome:
    if call.words:
        call.incomplete(f"the words of {call.name} may name a file to read")
    return None


def _process_ids(call: Call) -> Outcome:
    if any(re.match(r"-[a-zA-Z]*F|--(?:pidf|si)", values.prefix(word)) for word in call.words):
        call.incomplete("pgrep reads a file or sends a signal")
    if all(word in ("-f", "-x", "-n", "-o", "-u") or values.prefix(word)[:1] != "-" for word in call.words):
        call.out(SomeOf([values.UNKNOWN_NUMBER]))
    return None


def _printenv(call: Call) -> Outcome:
    name = values.known(call.words[0]) if len(call.words) == 1 else None
    value = call.variable(name) if name and name.isidentifier() else None
    if not isinstance(value, str):
        if name not in ("PATH", "SHELL", "PWD", "LANG", "TERM"):
            call.incomplete("printenv shows variables")
        return None
    call.out(value + "\n")
    return True


def _du(call: Call) -> Outcome:
    options = call.options
    call.look_at(call.operands, "always" if options.has("dereference") else "starts" if options.has("H") else "never")
    return None


def _lsof(call: Call) -> Outcome:
    call.look_at(call.operands)
    return None


def _shows_attributes(call: Call) -> Outcome:
    follows = any(re.fullmatch(r"-[a-zA-Z]*L.*|--logical", values.show(word)) for word in call.words)
    call.look_at(call.words, "always" if follows else "starts")
    return None


def _stat(call: Call) -> Outcome:
    call.look_at(call.operands, "starts" if call.options.has("dereference") else "never")
    if not (call.tested and call.operands) or call.options.has("f"):  # it may be meant for BSD's
        return None
    return values.all_succeed(call.stat(path, follow=call.options.has("dereference")).exists for path in call.operands)


def _bsd_stat(call: Call) -> Outcome:
    """`-L` falls back on the link itself."""
    call.look_at(call.operands, "starts" if call.options.has("L") else "never")
    if not (call.tested and call.operands):
        return None
    return values.all_succeed(call.stat(path, follow=False).exists for path in call.operands)


def _expr(call: Call) -> Outcome:
    if len(call.words) != 3 or (operator := call.words[1]) not in ("+", "-", "*"):
        return None
    left, right = natural(call.words[0]), natural(call.words[2])
    if left is None or right is None:
        return None
    result = {"+": left + right, "-": left - right, "*": left * right}[str(operator)]
    call.out(f"{result}\n")
    return result != 0


def _date(call: Call) -> Outcome:
    """We have no clock, but the shape of its output keeps a name like `backup-$(date +%F).tar` in its place."""
    follow_option_roles(call)
    options = call.options
    layouts = [word[1:] for word in call.operands if isinstance(word, str) and word.startswith("+")]
    if not (options.has("j") or all(values.prefix(word).startswith("+") for word in call.operands)):
        call.incomplete("date may set the clock")
    if len(layouts) != len(call.operands) or len(layouts) > 1 or options.has("file", "set"):
        return None
    sure = options.only("utc", "iso-8601", "rfc-email")
    call.out(values.concat(_shape(layouts[0]) if layouts else Hole.NAME, "\n"))
    return True if sure and not (layouts and options.has("iso-8601", "rfc-email")) else None


def _shape(layout: str) -> Value:
    layout = re.sub("%(.)", lambda found: _COMPOUND.get(found[1], found[0]), layout)
    pieces: list[str | Hole] = []
    for numeric, other, text in re.findall(rf"(?s)({_NUMERIC})|(%[-_0-9^#:EO]*.?)|([^%]+)", layout):
        if text or other == "%%":
            pieces.append(text or "%")
        elif numeric:
            pieces.append(Hole.NUMBER)
        else:
            pieces.append(Hole.ANY if other[-1] in "cxDn%" else Hole.NAME)
    shape = values.concat(*pieces)
    if isinstance(shape, str) or Hole.ANY in pieces or (Hole.ANY not in shape.parts and len(shape.parts) < 6):
        return shape
    # A value has room for only so many holes, and one name says more than a hole that may be anything.
    return shape if "/" in layout else values.concat(shape.prefix, Hole.NAME, shape.suffix)


_NO_CONTENT = "Changes no file, and shows the content of none."
PROGRAMS = (
    Program("sleep", run=_sleep, inert=True, quiet=True, lenient=True, summary="Touches no file."),
    Program(
        "which",
        "-a --all, -s",
        run=_which,
        inert=True,
        lenient=True,
        summary="Prints paths that end in the names given.",
    ),
    Program(
        "whoami logname hostname uname nproc uuidgen id",
        order="none",
        run=_one_line,
        summary="Touches no file. Prints one name or number.",
    ),
    Program("pgrep", order="none", run=_process_ids, summary="Touches no file. Prints numbers."),
    Program("printenv", order="none", run=_printenv, summary="Exact output for a variable that the line exports."),
    Program(
        "stat",
        "-L --dereference, -c --format=FORMAT, --printf=FORMAT, -f, -t --terse, -l, -r, -s, -x, -n",
        run=_stat,
        bsd=Program(
            "stat",
            "-F, -f=FORMAT, -L, -l, -n, -q, -r, -s, -t=FORMAT, -x",
            order="first",
            run=_bsd_stat,
            inert=True,
            lenient=True,
        ),
        inert=True,
        lenient=True,
        summary="Reads no file's content. Fails if a file is missing.",
    ),
    Program("expr", order="none", run=_expr, inert=True, summary="Exact output for one sum, difference or product."),
    Program("ps", order="none", run=_ps, summary=_NO_CONTENT),
    Program(
        "pidof pstree free uptime df lscpu lsblk vmstat groups w getconf locale tty tput clear cal factor numfmt "
        "col colrm whereis sw_vers lsb_release pathchk netstat",
        order="none",
        inert=True,
        summary=_NO_CONTENT,
    ),
    Program("namei getfacl lsattr", order="none", run=_shows_attributes, inert=True, summary=_NO_CONTENT),
    Program(
        "du",
        "-a --all, -A --apparent-size, -b --bytes, -B --block-size=SIZE, -c --total, -d --max-depth=N, -g, -k, -m, -H,"
        "-h --human-readable, --inodes, -L --dereference, -P, -s --summarize, -S --separate-dirs, --si, --time[=WORD],"
        "-t --threshold=SIZE, -x --one-file-system, --exclude=PATTERN, -0 --null",
        run=_du,
        lenient=True,
        summary=_NO_CONTENT,
    ),
    Program(
        "lsof",
        "-a, -b, -c=NAME, -d=FD, -F[=FIELDS], -g[=ID], -i[=ADDRESS], -l, -n, -p=PID, -P, -R, -s[=STATE], -t, -u=USER,"
        "-U, -w",
        run=_lsof,
        lenient=True,
        summary=_NO_CONTENT,
    ),
    Program(
        "ss",
        "-4, -6, -a --all, -e --extended, -H --no-header, -i --info, -l --listening, -m --memory, -n --numeric,"
        "-o --options, -p --processes, -s --summary, -t --tcp, -u --udp, -w --raw, -x --unix",
        lenient=True,
        summary=_NO_CONTENT,
    ),
    Program("top", "-b, -c, -d=SECONDS, -H, -l=N, -n=N, -o=KEY, -p=PID, -u=USER", lenient=True, summary=_NO_CONTENT),
    Program("who users last apropos whatis", order="none", run=_informs_plainly, summary=_NO_CONTENT),
    Program(
        "getent envsubst ping dig nslookup host whois sync pbcopy pbpaste", order="none", omits="*", summary=_NO_CONTENT
    ),
    Program(
        "date",
        "-d --date=TEXT, -f --file=READ, -I --iso-8601[=UNIT], -R --rfc-email, --rfc-3339=UNIT, -r --reference=FILE,"
        "-s --set=TEXT, -u --utc --universal, -v=ADJUSTMENT, -j",
        run=_date,
        omits="set",
        lenient=True,
        summary="Its output has the shape of its format.",
    ),
)
