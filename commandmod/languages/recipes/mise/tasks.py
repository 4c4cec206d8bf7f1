"""Runs the tasks that mise's command line names, each after those that it depends on."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from itertools import groupby

from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes import documents
from commandmod.languages.recipes.documents import Table
from commandmod.languages.recipes.host import HOLE, Budget, Command, Host, interpreter, resolve
from commandmod.languages.recipes.mise.config import Config, Task
from commandmod.model.tuples import NamedTuple


class Request(NamedTuple):
    """The command line of `mise run`."""

    words: Sequence[str] = ()  # tasks with their arguments, separated by `:::`
    environments: Sequence[str] = ()
    force: bool = False
    with_dependencies: bool = True


_PLACEHOLDER = re.compile(r"\{\{-?([^{}]*?)-?\}\}")
_ARGUMENT = re.compile(r"""arg\((?:name=["'][\w-]+["'])?(?:,\s*default=["']([^"']*)["'])?\)""")
_USAGE_ARGUMENT = re.compile(r"""arg "[<\[]([\w-]+)[>\]]"(?: help="[^"]*")?(?: default="([^"]*)")?(?: help="[^"]*")?""")


def run_tasks(host: Host, request: Request) -> None:
    config = Config(host, request.environments)
    if config.has_hooks:
        host.opaque("the hooks of mise are not followed")
    calls = [list(words) for between, words in groupby(request.words, ":::".__eq__) if not between]
    _Runner(host, config, request).run_together(calls or [["default"]])


class _Runner:
    def __init__(self, host: Host, config: Config, request: Request) -> None:
        self.host, self.config, self.request = host, config, request
        self.budget = Budget(host.effort)
        self.ran: set[tuple[str, ...]] = set()

    def run_together(self, calls: Sequence[Sequence[str]], *, again: bool = False) -> None:
        """Each call is a task's name or a pattern, and arguments."""
        chosen: list[tuple[Task, Sequence[str]]] = []
        for pattern, *arguments in calls:
            self.budget.afford(8 * len(self.config.tasks))
            if not (tasks := self.config.matching(pattern)):
                raise GaveUp("the task is not known" if HOLE in pattern else f"no task {pattern} was found")
            if "--" in arguments:
                arguments.remove("--")
            chosen += [(task, arguments) for task in tasks]
        # Whether one that has run already runs once more depends on how it came to run.
        unsure = len(chosen) > 1 or any((task.name, *given) in self.ran for task, given in chosen)
        with self.budget.deeper(), self.host.parallel() if unsure else nullcontext():
            for task, given in chosen:
                if again or (task.name, *given) not in self.ran:
                    self.ran.add((task.name, *given))
                    self._run(task, given)

    def _run(self, task: Task, arguments: Sequence[str]) -> None:
        keys = self.config.keys(task)
        if "extends" in keys:
            raise GaveUp(f"the task {task.name} extends a template")
        needs, after = (self._calls(keys.get(key), task) for key in ("depends", "depends_post"))
        if not self.request.with_dependencies:
            needs = after = []
        self.run_together(needs)
        if "confirm" in keys:
            self.host.may_stop()
        # One with sources may be up to date. What comes after it runs even if it fails.
        unsure = bool(after) or ("sources" in keys and not self.request.force)
        with self.host.parallel() if unsure else nullcontext():
            self._run_own(task, keys, arguments)
        self.run_together(after, again=True)

    def _calls(self, value: object, task: Task) -> list[list[str]]:
        calls = []
        for item in documents.items(value):
            if isinstance(item, dict):
                words = [*documents.text(item.get("task")).split(), *documents.texts(item.get("args"))]
            else:
                words = item.split() if isinstance(item, str) else documents.texts(item)
            calls.append([self._render(word, task, {}) for word in words] or [HOLE])
        return calls

    def _run_own(self, task: Task, keys: Table, arguments: Sequence[str]) -> None:
        usage = _usage_values(documents.text(keys.get("usage")), arguments)
        env = self._environment(task, keys) | {f"usage_{name}": text for name, text in usage.items()}
        folder = documents.text(keys.get("dir")) or self.config.directories.get(task.root, "")
        directory = resolve(task.root, self._render(folder, task, env))
        if file := documents.text(keys.get("file")):
            self.host.run_file(resolve(task.root, self._render(file, task, env)), arguments, directory, env)
            return
        steps = documents.items(keys.get("run"))
        shell = (documents.text(keys.get("shell")) or self.config.shell or "sh -c -o errexit").split()
        placed = keys.get("usage") or any(
            re.search(r"\b(?:arg|option|flag)\(", each) for each in documents.texts(steps)
        )
        for number, step in enumerate(steps, 1):
            if isinstance(step, dict):
                self.run_together(self._calls(step.get("tasks") or step, task), again=True)
                continue
            code = self._render(documents.text(step), task, env, arguments).strip()
            extra = arguments if number == len(steps) and not placed else ()
            command = Command(f"{code} {shlex.join(extra)}", task.file, directory, env, shell)
            if code.startswith("#!"):
                program = interpreter(code.partition("\n")[0])
                command = command._replace(code=code + "\n", shell=program, arguments=[HOLE, *arguments])
            self.host.run(command)

    def _environment(self, task: Task, keys: Table) -> dict[str, str]:
        env = dict.fromkeys(("MISE_CONFIG_ROOT", "MISE_PROJECT_ROOT"), task.root)
        env |= {"MISE_ORIGINAL_CWD": self.host.directory, "MISE_TASK_NAME": task.name}
        for name, value in {**self.config.env, **documents.table(keys.get("env"))}.items():
            if name == "_":
                if "source" in documents.table(value):
                    self.host.opaque("a script that mise sources is not followed")
            else:  # whether `$NAME` is expanded depends on a setting
                env[name] = self._render(value, task, env) if isinstance(value, str) and "$" not in value else HOLE
        return env

    def _render(self, text: str, task: Task, env: Mapping[str, str], arguments: Sequence[str] = ()) -> str:
        """Fill in a Tera template, as far as it only names values."""
        if "{%" in text or "{#" in text:
            raise GaveUp(f"the task {task.name} has a template with statements")
        unused = list(arguments)
        has_options = any(word.startswith("-") for word in arguments)

        def value(placeholder: re.Match[str]) -> str:
            expression = placeholder[1].strip()
            if argument := _ARGUMENT.fullmatch(expression):
                return HOLE if has_options else shlex.quote(unused.pop(0)) if unused else argument[1] or HOLE
            return self.budget.spend(self._value(expression, task, env))

        if "exec(" in text:
            self.host.opaque("a command in a template of mise is not followed")
        return self.budget.spend(_PLACEHOLDER.sub(value, text))

    def _value(self, expression: str, task: Task, env: Mapping[str, str]) -> str:
        group, _, name = expression.partition(".")
        if group == "vars" and isinstance(found := self.config.variables.get(name), str):
            with self.budget.deeper():
                return self._render(found, task, env)
        if group == "env":
            return env.get(name, self.host.variable(name) or HOLE)
        if group == "usage":
            return env.get(f"usage_{name}", HOLE)
        return {"config_root": task.root, "cwd": self.host.directory}.get(expression, HOLE)


def _usage_values(spec: str, arguments: Sequence[str]) -> dict[str, str]:
    """The values of plain positional arguments. With anything else in the spec, all stay unknown."""
    declared = [_USAGE_ARGUMENT.fullmatch(line.strip()) for line in spec.splitlines() if line.strip()]
    found = {}
    for index, each in enumerate(declared):
        if each is None or any(word.startswith("-") for word in arguments):
            return {}
        found[each[1].replace("-", "_")] = arguments[index] if index < len(arguments) else each[2] or ""
    return found
