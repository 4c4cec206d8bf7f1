"""Runs the recipes that just's command line names, each after its dependencies."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext

from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Budget, Command, Host, interpreter, resolve
from commandmod.languages.recipes.just.evaluator import Module
from commandmod.languages.recipes.just.parser import Dependency, Recipe
from commandmod.model.paths import upwards
from commandmod.model.tuples import NamedTuple


class Request(NamedTuple):
    """Just's command line."""

    words: Sequence[str] = ()  # overrides, then recipes with their arguments
    file: str | None = None
    directory: str | None = None
    confirmed: bool = False
    with_dependencies: bool = True


_NAMES = ("justfile", "Justfile", ".justfile", "JUSTFILE", ".Justfile")
_SYSTEMS = frozenset({"linux", "macos", "unix", "openbsd", "freebsd", "netbsd", "dragonfly", "windows"})


def just(host: Host, request: Request) -> None:
    words, overrides = list(request.words), {}
    while words and (found := re.fullmatch(r"([A-Za-z_][\w-]*)=(.*)", words[0], re.DOTALL)):
        overrides[found[1]] = found[2]
        del words[0]
    start = host.directory
    if words and "/" in words[0]:
        folder, _, name = words[0].rpartition("/")
        start, words[:1] = resolve(start, folder + "/"), [name] if name else []
    file = resolve(host.directory, request.file) if request.file else _search(host, start)
    directory = resolve(host.directory, request.directory) if request.directory else posixpath.dirname(file)
    module = Module(host, file, directory, Budget(host.effort), file)
    module.values.update(overrides)
    module.start()
    _Runner(host, request).run_words(module, words)


def _search(host: Host, start: str) -> str:
    paths = (posixpath.join(directory, name) for directory in upwards(start) for name in _NAMES)
    if found := next(filter(host.is_file, paths), None):
        return found
    raise GaveUp("no justfile was found")


class _Runner:
    def __init__(self, host: Host, request: Request) -> None:
        self.host, self.request = host, request
        self.ran: set[tuple[str, ...]] = set()
        self.modules: dict[tuple[str, str], Module] = {}

    def run_words(self, root: Module, words: list[str]) -> None:
        """Just looks up every recipe before it runs the first."""
        for module, recipes, arguments in list(self._calls(root, words)):
            self._run_each(module, recipes, arguments)

    def _calls(self, root: Module, words: list[str]) -> Iterator[tuple[Module, list[Recipe], list[str]]]:
        pending = words[::-1] or [""]
        while pending:
            module, name = self._locate(root, pending.pop())
            while name in module.justfile.modules:
                module, name = self._locate(self._submodule(module, name), pending.pop() if pending else "")
            recipes = _variants(module, name)
            parameters = recipes[0].parameters
            most = len(pending) if parameters and parameters[-1].variadic else len(parameters)
            yield module, recipes, [pending.pop() for _ in range(min(most, len(pending)))]

    def _locate(self, module: Module, path: str) -> tuple[Module, str]:
        *outer, name = module.justfile.aliases.get(path, path).split("::")
        for each in outer:
            module = self._submodule(module, each)
        return module, module.justfile.aliases.get(name, name)

    def _submodule(self, parent: Module, name: str) -> Module:
        if (parent.file, name) not in self.modules:
            given = parent.justfile.modules.get(name)
            place = resolve(posixpath.dirname(parent.file), given or name)
            paths = (place if given else place + ".just", *(f"{place}/{each}" for each in ("mod.just", *_NAMES)))
            if name not in parent.justfile.modules or not (file := next(filter(self.host.is_file, paths), None)):
                raise GaveUp(f"the module {name} was not found")
            module = Module(self.host, file, posixpath.dirname(file), parent.budget, parent.root)
            module.start()
            self.modules[parent.file, name] = module
        return self.modules[parent.file, name]

    def _run_each(self, module: Module, recipes: list[Recipe], arguments: list[str]) -> None:
        key = (module.file, recipes[0].name, *arguments)
        if key in self.ran:
            return
        self.ran.add(key)
        with module.budget.deeper(), self.host.parallel() if len(recipes) > 1 else nullcontext():
            for recipe in recipes:
                self._run(module, recipe, arguments)

    def _run(self, module: Module, recipe: Recipe, arguments: list[str]) -> None:
        if "arg" in recipe.attributes and any(word.startswith("-") for word in arguments):
            raise GaveUp(f"the recipe {recipe.name} takes options")
        if "confirm" in recipe.attributes and not self.request.confirmed:
            self.host.may_stop()
        parameters, positional = _bind(module, recipe, arguments)
        with self.host.parallel() if "parallel" in recipe.attributes else nullcontext():
            self._run_dependencies(module, recipe.before, parameters)
        command = self._command(module, recipe, parameters, positional)
        lines = ("".join(module.evaluate(piece, parameters) for piece in line) for line in recipe.lines)
        if "script" in recipe.attributes or (recipe.lines and str(recipe.lines[0][0]).startswith("#!")):
            script = [module.budget.spend(line) for line in lines]
            shell = interpreter(_first_line(module, recipe, script))
            self.host.run(command._replace(code="\n".join(script) + "\n", shell=shell))
        else:
            for line in _continued(map(module.budget.spend, lines)):
                marks = line[:2] if line[:2] in ("@-", "-@") else line[:1] if line[0] in "@-" else ""
                self.host.run(command._replace(code=line[len(marks) :], ignores_failure="-" in marks))
        earlier, self.ran = self.ran, {(module.file, recipe.name, *arguments)}  # what comes after runs once more
        self._run_dependencies(module, recipe.after, parameters)
        self.ran = earlier

    def _run_dependencies(self, module: Module, needs: list[Dependency], parameters: Mapping[str, str]) -> None:
        for path, expressions in needs if self.request.with_dependencies else ():
            home, name = self._locate(module, path)
            self._run_each(home, _variants(home, name), [module.evaluate(each, parameters) for each in expressions])

    def _command(self, module: Module, recipe: Recipe, parameters: Mapping[str, str], positional: list[str]) -> Command:
        """All of a command of this recipe but its code."""

        def attribute(name: str) -> list[str]:
            return [module.evaluate(each, parameters) for each in recipe.attributes.get(name, ())]

        env = module.environment()
        env |= {each.name: parameters[each.name] for each in recipe.parameters if each.exported}
        env |= parameters if module.setting("export") else {}
        if len(pair := attribute("env")) == 2:
            env[pair[0]] = pair[1]
        directory = resolve(module.directory, "".join(attribute("working-directory")))
        if "no-cd" in recipe.attributes or module.setting("no-cd"):
            directory = self.host.directory
        passes = "positional-arguments" in recipe.attributes or module.setting("positional-arguments")
        return Command("", recipe.file, directory, env, module.shell, [recipe.name, *positional] if passes else ["sh"])


def _variants(module: Module, name: str) -> list[Recipe]:
    """The recipes of this name that may be the one for this system. No name is the default recipe."""
    recipes = module.justfile.recipes
    if not name:
        marked = (name for name, variants in recipes.items() if "default" in variants[0].attributes)
        name = next(marked, None) or next(iter(recipes), "")
    found = [each for each in recipes.get(name, ()) if each.attributes.keys() & _SYSTEMS != {"windows"}]
    if not found:
        raise GaveUp("the recipe is not known" if HOLE in name else f"it has no recipe {name}")
    return found


def _bind(module: Module, recipe: Recipe, arguments: list[str]) -> tuple[dict[str, str], list[str]]:
    """The value of each parameter, and the words for `$@`."""
    bound: dict[str, str] = {}
    positional = list(arguments)
    for index, parameter in enumerate(recipe.parameters):
        if index < len(arguments):
            bound[parameter.name] = " ".join(arguments[index:]) if parameter.variadic else arguments[index]
        elif parameter.default is not None:
            bound[parameter.name] = module.evaluate(parameter.default, bound)
            positional.append(bound[parameter.name])
        elif parameter.variadic == "*":
            bound[parameter.name] = ""
        else:
            raise GaveUp(f"the recipe {recipe.name} lacks an argument")
    return bound, positional


def _first_line(module: Module, recipe: Recipe, script: list[str]) -> str:
    if "script" not in recipe.attributes:
        return script[0]
    words = [module.evaluate(each, {}) for each in recipe.attributes["script"]]
    return " ".join(words or module.setting("script-interpreter") or ["sh", "-eu"])


def _continued(lines: Iterator[str]) -> Iterator[str]:
    held: list[str] = []
    for line in lines:
        held.append((line.lstrip() if held else line).removesuffix("\\"))
        if not line.endswith("\\"):
            if (whole := "".join(held)).strip():
                yield whole
            held = []
    if "".join(held).strip():
        yield "".join(held)
