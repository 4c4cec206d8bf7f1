"""Whether a harness that is started in a given folder is guarded."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from typing import Literal

from commandmod.model.paths import within
from filemod.git.layout import counterpart, main_checkout
from filemod.git.tracked import is_tracked
from guardcheck.cli.entries import Entry
from guardcheck.cli.samples import cost, fault_of
from guardcheck.cli.settings import loader_of, read_file
from guardcheck.harnesses.base import Harness, Json, Remark, up_to_the_top
from guardcheck.harnesses.settings import (
    Registration,
    SettingsError,
    parse_settings,
    registrations,
    switched_off,
)
from guardcheck.hooks.options import PLUGIN, PROJECT, SHARED, Options

# Those of version 0.1, which lack only MCP's tools.
_RELEASED_MATCHERS = (
    "Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit|Read|Grep",
    "Bash|apply_patch",
    "^(run_shell_command|write_file|replace|read_file|read_many_files|grep_search|search_file_content)$",
    "^(Write|Delete|Read|Grep)$",
    "bash|powershell|create|edit|str_replace_editor|apply_patch|view|grep|rg",
)


def diagnose(harness: type[Harness], start: str, project: str) -> list[Remark]:
    """Nothing, if the hook is not installed for this harness."""
    remarks: list[Remark] = []
    skipped: list[Remark] = []  # these are problems only if no other entry runs
    files: dict[str, Json] = {}
    paths = [*harness.project_settings(start), harness.user_settings(), *harness.plugin_hooks(start)]
    for path in dict.fromkeys(paths):
        try:
            files[path] = parse_settings(read_file(path) or b"", comments=harness.takes_comments)
        except (SettingsError, OSError) as error:
            skipped.append(Remark("problem", f"{path} can't be read, so no hook in it runs: {error}"))
    skipped += _not_read_here(harness, start, project, paths)
    is_guarded = False
    for path, settings in files.items():
        remarks += _broken_elsewhere(harness, path, settings, start)
        if found := [each for each in registrations(settings) if _holds_in(each, start)]:
            conditions = list(harness.inspect(path, start))
            if has_problem(conditions):
                skipped += conditions
                continue
            is_guarded = True
            remarks += _switches(files, found)
            remarks += _trials(harness, path, found, start)
            remarks += _gaps(harness, path, found)
            remarks += conditions
    remarks += (each._replace(level="note") if is_guarded else each for each in skipped)
    return list(dict.fromkeys(remarks))


def has_problem(remarks: list[Remark]) -> bool:
    return any(remark.level == "problem" for remark in remarks)


def _options(registration: Registration) -> Options:
    entry = Entry.read(registration.command)
    return entry.options if entry else Options()


def _holds_in(registration: Registration, start: str) -> bool:
    options = _options(registration)
    return options.scope != PROJECT or within(start, counterpart(options.root or "/", start))


def _broken_elsewhere(harness: type[Harness], path: str, settings: Json, start: str) -> Iterator[Remark]:
    """Another project's entry is started here too, if only to say that it doesn't apply."""
    for each in registrations(settings):
        entry, root = Entry.read(each.command), _options(each).root or ""
        if entry and not _holds_in(each, start) and os.path.isdir(root) and entry.missing:
            remedy = f"Run `guard-check install {harness.name}` or `uninstall` there"
            yield Remark(
                "problem", f"the entry for {root} in {path} blocks every call: {entry.missing} is gone. {remedy}"
            )


def _not_read_here(harness: type[Harness], start: str, project: str, read: list[str]) -> Iterator[Remark]:
    """Entries that a user would take to hold here."""
    outer = up_to_the_top(os.path.dirname(project))[-1]  # as for a submodule
    folders = (*up_to_the_top(start), project, main_checkout(project), outer)
    for path in dict.fromkeys(os.path.join(folder, name) for folder in folders for name in harness.project_files):
        if path not in read and os.path.isfile(path) and b"guard" in (read_file(path) or b""):
            remedy = f"`guard-check install {harness.name}` covers every folder and worktree"
            yield Remark("problem", f"{harness.title} doesn't read {path} when it is started in {start}; {remedy}")


def _switches(files: dict[str, Json], found: list[Registration]) -> Iterator[Remark]:
    for path, settings in files.items():
        if switch := next(filter(None, (switched_off(settings, each) for each in found)), None):
            yield Remark("problem", f"the hook is switched off by {switch} in {path}")


def _trials(harness: type[Harness], path: str, found: list[Registration], start: str) -> Iterator[Remark]:
    gates = {each.command: each for each in found if _is_gate(harness, each)}
    if not gates:
        yield Remark("problem", f"{path} has no hook on {harness.gates[0]}, so nothing is refused")
    for gate in gates.values():
        if _options(gate).scope in (SHARED, PLUGIN) and not shutil.which("guard-check"):
            yield Remark("problem", f"the hook in {path} checks nothing, since guard-check is not on the PATH")
        elif fault := fault_of(harness, gate, start):
            yield Remark("problem", f"the hook in {path} doesn't work: {fault}")
        else:
            yield Remark("ok", f"the hook in {path} refused a sample call")
            yield cost(harness, gate, start, _install_command(harness, path, _options(gate).scope))


def _is_gate(harness: type[Harness], registration: Registration) -> bool:
    return registration.event in harness.gates or registration.event == "PreToolUse"  # the plugin's name for it


def _gaps(harness: type[Harness], path: str, found: list[Registration]) -> Iterator[Remark]:
    """Where it differs from what `install` writes."""
    scope = _options(found[0]).scope
    if scope == PLUGIN:
        return
    remedy = f"`{_install_command(harness, path, scope)}` puts that right"
    for each in (each for each in found if each.event in harness.gates):
        if not harness.fail_closed.items() <= each.hook.items():
            switch = next(iter(harness.fail_closed))
            yield Remark("problem", f"{each.event} lacks {switch}, so a crash lets the call through; {remedy}")
        if each.matcher not in (None, "", "*", harness.matchers[each.event]):
            level: Literal["note", "problem"] = "note" if each.matcher in _RELEASED_MATCHERS else "problem"
            yield Remark(level, f"{each.event} sees only the tools that match {each.matcher}; {remedy}")
    if missing := [event for event in harness.matchers if all(each.event != event for each in found)]:
        yield Remark("note", f"it is not registered for {', '.join(missing)}; {remedy}")
    if (entry := Entry.read(found[0].command)) and entry.absolute and _is_tracked_in_project(harness, path):
        yield Remark("note", f"git tracks {path}, and its paths are this machine's alone; {remedy}")
    if harness.loader:
        script, text = loader_of(harness, path)
        if (actual := read_file(script)) != text:
            state = "differs from this version's" if actual else "is missing"
            yield Remark("problem", f"{script}, which runs the entries, {state}; {remedy}")


def _is_tracked_in_project(harness: type[Harness], path: str) -> bool:
    return path != harness.user_settings() and is_tracked(path)


def _install_command(harness: type[Harness], path: str, scope: str | None) -> str:
    flag = " --shared" if scope == SHARED else " --user" if scope != PROJECT and path == harness.user_settings() else ""
    return f"guard-check install {harness.name}{flag}"
