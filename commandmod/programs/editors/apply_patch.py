"""apply_patch, the editor that Codex gives its agent."""

from __future__ import annotations

from commandmod.languages import markers
from commandmod.languages.apply_patch import Section, parse_patch
from commandmod.languages.effort import Effort
from commandmod.model import content, values
from commandmod.model.content import Content
from commandmod.model.values import Hole, Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.shell.access import DELETE, WRITE
from commandmod.world.protocols import Kind

_FILLER = "\ue000"  # stands for an unknown part of the patch, which is not taken to hold a header


def _apply_patch(call: Call) -> Outcome:
    text = call.operands[0] if call.operands else call.stdin().text()
    known = isinstance(text, str)
    written = markers.filled(text, _FILLER)
    patch = parse_patch(written)
    loose = not known and any(line.strip().startswith(_FILLER) for line in written.split("\n"))
    if loose or (not patch.sections and written.strip()):
        reason = "applies a patch that " + ("can't be read" if known else "is not known")
        call.unknown_target(values.UNKNOWN, WRITE | DELETE, reason=reason)
    # It stops at the first section that fails, so each is only as sure as those before it.
    sure = patch.well_formed and len(call.operands) < 2
    for section in patch.sections:
        sure &= _apply(call, section, known=known, sure=sure)
    if sure:
        return True
    return None if written.strip() else False


def _apply(call: Call, section: Section, *, known: bool, sure: bool) -> bool:
    """Whether it surely works. One that would fail is still possible, since other tools are more forgiving."""

    def path_of(name: str) -> Value:
        return name if known else markers.substitute(name, _FILLER, Hole.ANY)

    path = path_of(section.path)
    if section.action == "delete":
        return call.remove(path, optional=not sure) is not False
    if section.action == "add":
        return call.write(path, section.result() if known else None, optional=not sure, parents=True) is not False
    old = call.read(path)
    if call.stat(path).sure and call.stat(path).kind is not Kind.FILE:
        return False
    new = _updated(call, section, old) if known else None
    sure &= bool(call.world.presume(None) or (new is not None and new.read() is not None))
    if section.move_to is None:
        return call.write(path, new, optional=not sure, create=False) is not False and sure
    if call.write(path_of(section.move_to), new, optional=not sure, parents=True) is False:
        return False
    call.keep(path)
    return call.remove(path, optional=not sure) is not False and sure


def _updated(call: Call, section: Section, old: Content) -> Content:
    return content.derive(lambda data: section.result(data, Effort(call.world.tick)), old)


PROGRAMS = (
    Program(
        "apply_patch applypatch",
        "",
        "PATCH",
        order="none",
        run=_apply_patch,
        summary="Adds, updates, moves and deletes the files of its patch, with exact content.",
    ),
)
