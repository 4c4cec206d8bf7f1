"""rename, which is Perl's on some systems and util-linux's on others."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from contextlib import suppress

from commandmod.languages import perl
from commandmod.languages.effort import Effort, GaveUp
from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program


def _rename(call: Call) -> Outcome:
    """The files among the operands may get other names. Those are worked out only to see what they would replace."""
    if call.options.has("no-act"):
        return None
    paths = call.operands[0 if call.options.has("e") else 1 :] or call.stdin().records()
    replacing = _replacing(call)
    for path in paths:
        if call.stat(path, follow=False).exists is not False:
            if isinstance(path, str) and (new := replacing(path)) != path and call.stat(new).exists is not False:
                call.move([path], new, destination="name", optional=True)
            call.keep(path)
            call.remove(path, recursive=True, optional=True)
    return call.opaque("the names that rename gives are not modelled")


def _replacing(call: Call) -> Callable[[str], str]:
    """Gives a file's new name, if it may take that from another file. Perl's needs -f for that."""
    code: Value = call.options.value("e") or next(iter(call.operands), "")
    statements = perl.parse_filter(values.encode(code)) if isinstance(code, str) else None

    def by_perl(path: str) -> str:
        with suppress(GaveUp):
            loop, effort = perl.Loop(prints=True), Effort(call.world.tick)
            return values.decode(perl.run_filter(statements or (), loop, values.encode(path), effort))
        return path

    def by_text(path: str) -> str:
        folder, name = posixpath.split(path)
        return posixpath.join(folder, name.replace(str(code), str(call.operands[1]), 1))

    if statements:
        return by_perl if call.options.has("force") else str
    plain = len(call.operands) > 2 and all(isinstance(each, str) for each in call.operands[:2])
    return by_text if plain and not call.options.has("no-overwrite", "interactive") else str


PROGRAMS = (
    Program(
        "rename",
        "-n --no-act --nono, -e -E=CODE, -f --force, -o --no-overwrite, -i --interactive",
        run=_rename,
        lenient=True,
        summary="Its files may lose their names, and replace others; new names are opaque.",
    ),
)
