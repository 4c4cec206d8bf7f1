"""ed, vim and sd: editors that are known to write their operands."""

from __future__ import annotations

import re

from commandmod.model import content, limits, values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.world.protocols import Kind

# A command of ed or ex that saves, perhaps under a name. It may be a line of inserted text, so it is only possible.
_SAVE = (
    r"(?m)(?:^|\|)[ :+]*+[-+%\d,.$;]*+(?:w|W|wq|write|x|xit|wq?a|xa|up|update|sav|saveas)!?"
    r"(?: ++(>>)? *+([^\s!|]++))? *+$"
)


def _save(call: Call, paths: list[Value], script: Value, *, saves: bool) -> Outcome:
    """Report the files that a script names, and the operands if it `saves` them."""
    for path in paths:
        call.read(path)
    named = re.findall(_SAVE, script) if isinstance(script, str) and len(script) < 100_000 else []
    for append, name in named:
        if name:
            call.write(name, None, append=bool(append), optional=True)
    if saves or any(not name for _, name in named):
        for path in paths:
            if call.stat(path).kind is not Kind.DIRECTORY:
                call.write(path, None, optional=True)
    return call.opaque()


def _ed(call: Call) -> Outcome:
    script = call.stdin().text()
    paths = [path for path in call.operands if path != "-" and not values.prefix(path).startswith("!")]
    # A `w` may also end a global command, or follow a pattern.
    saves = not isinstance(script, str) or re.search(r"(?m)[wW]q?\s*\\?$", script) is not None
    return _save(call, paths, script, saves=saves)


def _vim(call: Call) -> Outcome:
    if call.options.has("version", "help"):
        return None
    commands = [word for word in call.operands if values.prefix(word).startswith("+")]
    paths = [word for word in call.operands if word not in commands and word != "-"]
    typed = [call.stdin().text()] if call.has_stdin else []
    script = values.join("\n", [*call.options.values("c", "cmd"), *commands, *typed])
    return _save(call, paths, script, saves=call.name != "view" and not call.options.has("R", "M", "m"))


def _sd(call: Call) -> Outcome:
    if len(call.operands) < 2:
        return False
    old, new, *paths = call.operands
    special = "\n" if call.options.has("fixed-strings") else "\n\\$.+*?()|[]{}^"
    literal = call.options.only("fixed-strings") and isinstance(old, str) and old and not set(old) & set(special)
    literal = literal and isinstance(new, str) and (call.options.has("fixed-strings") or not set(new) & set("\\$"))

    def replace(data: bytes) -> bytes | None:
        before, after = values.encode(values.show(old)), values.encode(values.show(new))
        return (
            data.replace(before, after) if literal and data.count(before) * len(after) < limits.CONTENT_BYTES else None
        )

    outcome, sources = call.inputs(paths)
    if not paths:
        call.out(content.derive(replace, sources[0]))
    elif not call.options.has("preview"):
        for path, source in zip(paths, sources, strict=True):
            # Versions differ on whether they rewrite a file in which nothing matches, and go on after a missing one.
            if call.stat(path, follow=False).kind is Kind.SYMLINK:  # some replace the link, and others what it leads to
                call.write(path, None, optional=True)
                call.write(path, None, optional=True, replace=True)
                continue
            data, result = source.read(), content.derive(replace, source)
            sure = outcome and result.read() not in (None, data)
            call.write(path, result, optional=not sure, create=False)
    return outcome if literal and outcome else None


PROGRAMS = (
    Program(
        "ed red",
        "-E --extended-regexp, -G --traditional, -l --loose-exit-status, -p --prompt=TEXT, -q --quiet --silent,"
        "-r --restricted, -s --script, -v --verbose",
        "EDIT",
        run=_ed,
        lenient=True,
        summary="May write its file, and those that a `w` command names. Opaque as well.",
    ),
    Program(
        "vim vi nvim ex view",
        "-c=COMMAND, --cmd=COMMAND, -S=SCRIPT, -u=FILE, -U=FILE, -i=FILE, -T=TERMINAL, -t=TAG, -R, -M, -m,"
        "--version, -h --help",
        "EDIT...",
        run=_vim,
        lenient=True,
        summary="May write its files, and those that a `:w` command names. Opaque as well.",
    ),
    Program(
        "sd",
        "-p --preview, -F -s --fixed-strings --string-mode, -f --flags=FLAGS, -n --max-replacements=N, -A --across",
        "FIND REPLACEMENT EDIT...",
        run=_sd,
        summary="Rewrites its files, with exact content for plain text.",
    ),
)
