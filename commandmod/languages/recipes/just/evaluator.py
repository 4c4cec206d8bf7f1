"""A justfile with its imports, and the values of its expressions."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Mapping, Sequence

from commandmod.languages.recipes.host import HOLE, Budget, Command, Host, resolve
from commandmod.languages.recipes.just.parser import Expression, Justfile, parse

# The functions that depend on their arguments alone, by name and number of arguments. Any other gives unknown text.
_PURE: Mapping[tuple[str, int], Callable[..., str]] = {
    ("==", 2): lambda left, right: "true" * (left == right),
    ("!=", 2): lambda left, right: "true" * (left != right),
    ("os_family", 0): lambda: "unix",
    ("just_executable", 0): lambda: "just",
    ("require", 1): str,
    ("uppercase", 1): str.upper,
    ("lowercase", 1): str.lower,
    ("trim", 1): str.strip,
    ("trim_start", 1): str.lstrip,
    ("trim_end", 1): str.rstrip,
    ("trim_start_match", 2): str.removeprefix,
    ("trim_end_match", 2): str.removesuffix,
    ("replace", 3): str.replace,
    ("append", 2): lambda suffix, text: " ".join(word + suffix for word in text.split()),
    ("prepend", 2): lambda prefix, text: " ".join(prefix + word for word in text.split()),
    ("clean", 1): posixpath.normpath,
    ("file_name", 1): lambda path: posixpath.basename(path.rstrip("/")),
    ("file_stem", 1): lambda path: posixpath.splitext(posixpath.basename(path.rstrip("/")))[0],
    ("extension", 1): lambda path: posixpath.splitext(path)[1][1:],
    ("without_extension", 1): lambda path: posixpath.splitext(path)[0],
    ("parent_directory", 1): lambda path: posixpath.dirname(path.rstrip("/")) or ".",
    **{("join", count): posixpath.join for count in range(2, 9)},
}


class Module:
    def __init__(self, host: Host, file: str, directory: str, budget: Budget, root: str) -> None:
        self.host, self.file, self.budget = host, file, budget
        self.root = root  # the justfile that just has found
        self.justfile = Justfile()
        self.values: dict[str, str] = {}
        self.shell: Sequence[str] = ("sh", "-cu")
        self.directory = directory
        self._imported: set[str] = set()
        self._doubtful = False  # under a condition that we can't decide
        self._import(file)

    def _import(self, file: str) -> None:
        self._imported.add(file)
        parse(self.host.read(file), file, self.justfile, self.budget)
        imports, self.justfile.imports = self.justfile.imports, []
        for name, may_be_missing in imports:
            path = resolve(posixpath.dirname(file), name)
            if path not in self._imported and (not may_be_missing or HOLE in path or self.host.is_file(path)):
                with self.budget.deeper():
                    self._import(path)

    def start(self) -> None:
        """Just evaluates every variable before it runs a recipe, used or not."""
        self.shell = self.setting("shell") or self.shell
        self.directory = resolve(self.directory, "".join(self.setting("working-directory")))
        for name in () if self.setting("lazy") else self.justfile.variables:
            self.variable(name)

    def setting(self, name: str) -> list[str]:
        return [self.evaluate(each, {}) for each in self.justfile.settings.get(name, ())]

    def environment(self) -> dict[str, str]:
        everything = self.setting("export")
        return {name: text for name, text in self.values.items() if everything or name in self.justfile.exported}

    def variable(self, name: str) -> str:
        if name not in self.values:
            if name not in self.justfile.variables:
                return HOLE  # a constant, such as a colour
            self.values[name] = self.evaluate(self.justfile.variables[name], {})
        return self.values[name]

    def evaluate(self, expression: Expression, parameters: Mapping[str, str]) -> str:
        if isinstance(expression, str):
            return expression
        name, operands = expression
        with self.budget.deeper():
            if name == "if":
                return self._choose(operands, parameters)
            texts = [self.budget.spend(self.evaluate(each, parameters)) for each in operands]
            if name == "$":
                return parameters[texts[0]] if texts[0] in parameters else self.variable(texts[0])
            return self._call(name + "ectory" if name.endswith("_dir") else name, texts)

    def _choose(self, operands: Sequence[Expression], parameters: Mapping[str, str]) -> str:
        test = self.evaluate(operands[0], parameters)
        if HOLE not in test:
            return self.evaluate(operands[1] if test else operands[2], parameters)
        outer, self._doubtful = self._doubtful, True
        first, second = (self.evaluate(each, parameters) for each in operands[1:])
        self._doubtful = outer
        return first if first == second else HOLE

    def _call(self, name: str, texts: list[str]) -> str:
        match name, texts:
            case "+", _:
                return "".join(texts)
            case "quote", [text]:
                return "'" + text.replace("'", "'\\''") + "'"
            case "`" | "shell", [code, *_]:
                return self._output(code, texts if name == "shell" else self.shell[:1])
            case "env" | "env_var" | "env_var_or_default", [variable, *default]:
                return self._from_environment(variable, default)
            case "error" | "assert", _:
                self.host.may_stop()
                return ""
            case _ if any(HOLE in text for text in texts):
                return HOLE
            case "||", _:
                return next(filter(None, texts), "")
            case "&&", _:
                return texts[-1] if all(texts) else ""
        if function := _PURE.get((name, len(texts))):
            self.budget.afford(max(map(len, texts), default=0) * sum(sorted(map(len, texts))[:-1]))
            return function(*texts)
        return self._about_paths(name, texts)

    def _from_environment(self, name: str, default: list[str]) -> str:
        if (text := self.host.variable(name)) is not None:
            return text
        loads_a_file = any(key.startswith("dotenv") and value for key, value in self.justfile.settings.items())
        return default[0] if default and not loads_a_file else HOLE

    def _about_paths(self, name: str, texts: list[str]) -> str:
        match name, texts:
            case "absolute_path", [path]:
                return resolve(self.directory, path)
            case "path_exists", [path]:
                return {True: "true", False: "false", None: HOLE}[self.host.exists(resolve(self.directory, path))]
        places = {
            "justfile": self.root,
            "justfile_directory": posixpath.dirname(self.root),
            "invocation_directory": self.host.directory,
            "invocation_directory_native": self.host.directory,
            "home_directory": self.host.variable("HOME") or HOLE,
        }
        if len(self._imported) == 1:
            places |= {"source_file": self.file, "source_directory": posixpath.dirname(self.file)}
        return places.get(name, HOLE)

    def _output(self, code: str, arguments: Sequence[str]) -> str:
        command = Command(code, self.file, self.directory, self.environment(), self.shell, arguments, self._doubtful)
        return self.host.output(command).removesuffix("\n").removesuffix("\r")
