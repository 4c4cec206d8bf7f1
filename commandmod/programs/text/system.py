"""Programs that ask about the machine, and touch no file."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.content import SomeOf
from commandmod.model.values import Hole, Outcome, natural
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program


def _sleep(call: Call) -> Outcome:
    spans = [values.known(word) or "" for word in call.operands]
    return True if spans and all(span.rstrip("smhd").replace(".", "", 1).isdecimal() for span in spans) else None


def _which(call: Call) -> Outcome:
    call.out(SomeOf(values.concat(Hole.ANY, "/", values.basename(name)) for name in call.operands))
    return None


def _one_line(call: Call) -> Outcome:
    numeric = call.name == "nproc" or (call.name == "id" and list(call.words) in (["-u"], ["-g"]))
    text = Hole.ANY if _may_hold_slash(call) else Hole.NAME
    call.out(values.concat(Hole.NUMBER if numeric else text, "\n"))
    return True if numeric or not call.words else None


def _may_hold_slash(call: Call) -> bool:
    return call.name == "uname" and not all(word in ("-s", "-m", "-r", "-n") for word in call.words)


def _process_ids(call: Call) -> Outcome:
    if all(word in ("-f", "-x", "-n", "-o", "-u") or values.prefix(word)[:1] != "-" for word in call.words):
        call.out(SomeOf([values.UNKNOWN_NUMBER]))
    return None


def _printenv(call: Call) -> Outcome:
    name = values.known(call.words[0]) if len(call.words) == 1 else None
    value = call.variable(name) if name and name.isidentifier() else None
    if not isinstance(value, str):
        return None
    call.out(value + "\n")
    return True


def _stat(call: Call) -> Outcome:
    if not (call.tested and call.operands) or call.options.has("f"):  # on BSD, that takes a format
        return None
    return values.all_succeed(call.stat(path, follow=call.options.has("dereference")).exists for path in call.operands)


def _expr(call: Call) -> Outcome:
    if len(call.words) != 3 or (operator := call.words[1]) not in ("+", "-", "*"):
        return None
    left, right = natural(call.words[0]), natural(call.words[2])
    if left is None or right is None:
        return None
    result = {"+": left + right, "-": left - right, "*": left * right}[str(operator)]
    call.out(f"{result}\n")
    return result != 0


PROGRAMS = (
    Program("sleep", run=_sleep, quiet=True, lenient=True, summary="Touches no file."),
    Program("which", "-a --all", run=_which, lenient=True, summary="Prints paths that end in the names given."),
    Program(
        "whoami logname hostname uname arch nproc uuidgen id",
        order="none",
        run=_one_line,
        summary="Touches no file. Prints one name or number.",
    ),
    Program("pgrep", order="none", run=_process_ids, summary="Touches no file. Prints numbers."),
    Program("printenv", order="none", run=_printenv, summary="Exact output for a variable that the line exports."),
    Program(
        "stat",
        "-L --dereference, -c --format=FORMAT, --printf=FORMAT, -f, -t --terse",
        run=_stat,
        lenient=True,
        summary="Reads no file's content. Fails if a file is missing.",
    ),
    Program("expr", order="none", run=_expr, summary="Exact output for one sum, difference or product."),
    Program(
        "ps pidof pstree top free uptime df du lsof ss netstat lscpu lsblk vmstat groups who w users last "
        "getent getconf locale tty tput clear cal factor numfmt col colrm envsubst ping dig nslookup host whois "
        "whereis apropos whatis sw_vers lsb_release pathchk namei getfacl lsattr sync pbcopy pbpaste",
        order="none",
        summary="Changes no file, and shows the content of none.",
    ),
)
