"""What npm, pnpm, yarn and bun make of a script's name, and of the options that pick packages."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial

from commandmod.globs import wildmatch
from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Command
from commandmod.languages.recipes.packages import Package, Project
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.development.recipes.walking import Walker, follow_recipes, text_of, texts_of
from commandmod.programs.scanner import Arguments

_EVERYWHERE = ("workspaces", "recursive")


def run_script(
    call: Call, options: Arguments, words: Sequence[Value], otherwise: Callable[[], Outcome] | None = None
) -> Outcome:
    """`words` are the script's name and arguments. `otherwise` runs instead if the package has no such script."""
    name, *arguments = texts_of(words)
    if otherwise and not _picks_packages(options) and _lacks_script(call, name):
        return otherwise()

    def read(walker: Walker) -> None:
        project = _project(walker, options)
        found = [(package, each) for package in _packages(project, options) for each in _named(project, package, name)]
        if not found and not options.has("if-present"):
            raise GaveUp("the script is not known" if HOLE in name else f"no script {name} was found")
        with walker.parallel() if len(found) > 1 else nullcontext():
            for package, each in found:
                project.run(package, each, arguments)

    return follow_recipes(call, read, options)


def run_alone(call: Call, words: Sequence[Value]) -> Outcome:
    """`node --run`, which leaves out the `pre` and `post` scripts."""

    def read(walker: Walker) -> None:
        project = Project(walker, "npm")
        project.runs_hooks = False
        name, *arguments = texts_of(words)
        project.run(project.nearest(), name, arguments)

    return follow_recipes(call, read)


def run_in_packages(call: Call, options: Arguments, words: Sequence[Value]) -> Outcome:
    """Run a command in each package that the options pick."""

    def read(walker: Walker) -> None:
        if not (packages := _packages(_project(walker, options), options)):
            raise GaveUp("no such package was found")
        with walker.parallel() if len(packages) > 1 else nullcontext():
            for directory, _ in packages:
                walker.run(Command(shlex.join(texts_of(words)), f"{directory}/package.json", directory))

    return follow_recipes(call, read, options)


def run_all(call: Call) -> Outcome:
    """npm-run-all, whose operands are patterns of scripts, each with any arguments."""

    def read(walker: Walker) -> None:
        project = Project(walker, "npm")
        package = project.nearest()
        at_once = call.name == "run-p" or call.options.has("parallel", "continue-on-error")
        with walker.parallel() if at_once else nullcontext():
            for operand in texts_of(call.operands[: call.options.separator]):
                pattern, _, rest = operand.partition(" ")
                matches = wildmatch.matcher(pattern.replace(":", "/"))
                names = [name for name in package.scripts if matches(name.replace(":", "/"))]
                if not names or re.search(r"[{'\"]", rest):
                    raise GaveUp(f"the task {operand} is not understood")
                for name in names:
                    project.run(package, name, [word for word in rest.split() if word != "--"])

    return follow_recipes(call, read)


def run_across(call: Call, names: Sequence[Value]) -> Outcome:
    """turbo or lerna, which may run each package's script, and others that its own settings name."""

    def read(walker: Walker) -> None:
        is_pnpm = walker.is_file(f"{walker.directory}/pnpm-workspace.yaml")
        project = Project(walker, "pnpm" if is_pnpm else "yarn")
        with walker.parallel():
            for package in project.filtered(texts_of(call.options.values("filter", "scope"))):
                for name in filter(package.scripts.__contains__, texts_of(names)):
                    project.run(package, name)
        walker.opaque(f"the settings of {call.name} are not read")

    return follow_recipes(call, read)


def has_workspace(call: Call) -> bool:
    directory = call.cwd.physical
    try:
        return isinstance(directory, str) and bool(Project(Walker(call, directory), call.name).workspace())
    except GaveUp:
        return False


def _picks_packages(options: Arguments) -> bool:
    return options.has("filter", "workspace", "workspace-root", *_EVERYWHERE)


def _lacks_script(call: Call, name: str) -> bool:
    if not isinstance(call.cwd.physical, str) or HOLE in name:
        return False
    project = Project(Walker(call, call.cwd.physical), call.name)
    try:
        return not _named(project, project.nearest(), name)
    except GaveUp:
        return not project.has_manifest()


def _project(walker: Walker, options: Arguments) -> Project:
    project = Project(walker, walker.call.name)
    if project.manager == "npm" and options.has("ignore-scripts"):
        project.runs_hooks = options.value("ignore-scripts") == "false"
    project.shell = text_of(options.value("script-shell") or "")
    return project


def _packages(project: Project, options: Arguments) -> list[Package]:
    if not _picks_packages(options):
        return [project.package(project.host.directory) if options.has("prefix") else project.nearest()]
    selectors = texts_of(options.values("filter", "workspace"))
    root = [project.workspace()[0]] if options.has("workspace-root", "include-workspace-root") else []
    return [*root, *project.filtered(selectors)] if selectors or options.has(*_EVERYWHERE) else root


def _named(project: Project, package: Package, name: str) -> list[str]:
    """The scripts that a name stands for."""
    if name in package.scripts:
        return [name]
    if name == "restart" and project.manager in ("npm", "pnpm"):
        return [*filter(package.scripts.__contains__, ("stop", "start"))]
    if project.manager == "pnpm" and name.startswith("/") and name.endswith("/"):
        return [*filter(partial(_may_match, name[1:-1]), package.scripts)]
    return []


def _may_match(expression: str, name: str) -> bool:
    import regex

    try:
        return regex.search(expression, name, timeout=0.01) is not None
    except (regex.error, TimeoutError):
        raise GaveUp("the pattern of scripts is not understood") from None
