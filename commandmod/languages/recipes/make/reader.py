"""Reads a Makefile into variables and rules. Make expands as it reads, so `$(shell)` runs here."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator

from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Budget, Host, resolve
from commandmod.languages.recipes.make.text import closing, outside_references, split_arguments, stem
from commandmod.languages.recipes.make.variables import Assignment, Variable, Variables
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome


class Line(NamedTuple):
    text: str
    doubtful: bool  # under a condition that we can't decide


class Rule(NamedTuple):
    prerequisites: list[str]
    order_only: list[str]
    recipe: list[Line]  # filled as its lines are read
    file: str
    doubtful: bool = False
    double_colon: bool = False
    stem: str = ""


class _Condition(NamedTuple):
    holds: Outcome  # this branch is the one
    done: Outcome  # this or an earlier one is


_DIRECTIVE = re.compile(r"([a-z-]+)(?:\s+|$|(?=\())(?![:+?!]*=)")
_MODIFIERS = re.compile(r"\s*(?:(?:override|export|private)\s+(?![:+?!]*=))*")
_QUOTED_PAIR = re.compile(r"""(["'])((?:(?!\1).)*)\1\s*(["'])(.*)\3""")
_CONDITIONALS = ("ifeq", "ifneq", "ifdef", "ifndef")


class Makefile:
    def __init__(self, host: Host, directory: str) -> None:
        self.host, self.directory, self.budget = host, directory, Budget(host.effort)
        self.variables = Variables(host, self.budget, directory, self.read_text)
        self.rules: dict[str, list[Rule]] = {}
        self.patterns: list[tuple[str, Rule]] = []
        self.specific: dict[str, list[Assignment]] = {}  # the variables of a target or pattern
        self.files: list[str] = []  # all that it asks for, as they are named
        self.include_directories: list[str] = []

    def include(self, name: str, *, required: bool = True) -> None:
        self.files.append(name)
        places = [resolve(self.directory, each) for each in (".", *self.include_directories)]
        path = next(filter(self.host.is_file, (resolve(place, name) for place in places)), None)
        if path is None:
            if required or HOLE in name:
                self.host.opaque(f"the file {name.replace(HOLE, '…')} can't be read")
            return
        variables = self.variables
        variables.assign(Assignment("MAKEFILE_LIST", "+=", name))
        outer, variables.file = variables.file, path
        # The values of a dotenv file are left unknown, so that no secret finds its way into a report.
        with variables.unless_sure(".env" not in posixpath.basename(path)):
            self.read_text(self.host.read(path).replace("\r\n", "\n"))
        variables.file = outer

    def read_text(self, text: str) -> None:
        with self.budget.deeper():
            _Reader(self, text).read()

    def add(self, target: str, rule: Rule) -> None:
        self.budget.afford(80 + 8 * len(rule.prerequisites))
        if "%" in target:
            self.patterns.append((target, rule))
            return
        self.rules.setdefault(target, []).append(rule)
        variables = self.variables
        if (not target.startswith(".") or "/" in target) and not variables.value(".DEFAULT_GOAL"):
            variables.table[".DEFAULT_GOAL"] = Variable(HOLE if rule.doubtful else target)
        variables.exports_all |= target == ".EXPORT_ALL_VARIABLES"

    def names(self, text: str) -> list[str]:
        """Targets or prerequisites, with their wildcards expanded."""
        found: list[str] = []
        for word in text.split():
            matches = self.variables.wildcard(word).split() if any(mark in word for mark in "*?[") else ()
            found += (each.removeprefix("./") or each for each in matches or [word])
        return found


def read_assignment(text: str) -> Assignment | None:
    """The line as an assignment, with its name not yet expanded."""
    modifiers = match[0] if (match := _MODIFIERS.match(text)) else ""
    text = text[len(modifiers) :]
    position = next(outside_references(text, ":="), None)
    if position is None or not (operator := re.match(r":{0,3}=", text[position:])):
        return None
    end = position + operator.end()
    position -= operator[0] == "=" and text[:position].endswith(("+", "?", "!"))
    origin = "override" if "override" in modifiers else "file"
    return Assignment(text[:position].strip(), text[position:end], text[end:].lstrip(), origin, "export" in modifiers)


class _Reader:
    def __init__(self, makefile: Makefile, text: str) -> None:
        self.makefile, self.variables = makefile, makefile.variables
        self.lines = _logical_lines(text)
        self.conditions: list[_Condition] = []
        self.recipe: list[Line] | None = None  # of the rule that is open

    @property
    def active(self) -> Outcome:
        return values.all_succeed(condition.holds for condition in self.conditions)

    def read(self) -> None:
        for line in self.lines:
            self.makefile.budget.afford(40 + 8 * len(self.conditions))
            active = self.active
            prefix = found.text[:1] if (found := self.variables.table.get(".RECIPEPREFIX")) else ""
            if self.recipe is not None and line.startswith(prefix := prefix or "\t"):
                if active is not False:
                    doubtful = self.variables.doubtful or not active
                    self.recipe.append(Line(line[1:].replace("\n" + prefix, "\n"), doubtful))
            elif (text := _without_comment(_unfolded(line)).lstrip()) and not self._conditional(text):
                self._statement(text, line, active)
        if self.conditions:
            raise GaveUp("an endif is missing")

    def _statement(self, text: str, line: str, active: Outcome) -> None:
        definition = re.match(r"((?:(?:override|export)\s+)*)define\s+(?![:+?!]*=)(.+)", text)
        body = self._definition_body() if definition else ""
        if active is False:
            return
        self.recipe = None
        with self.variables.unless_sure(active is True):
            if definition:
                head = definition[1] + definition[2].rstrip()
                if (assignment := read_assignment(head if head.endswith("=") else head + "=")) is None:
                    raise GaveUp("a define has no name")
                self.variables.assign(self._named(assignment._replace(text=body)))
            elif assignment := read_assignment(text):
                self.variables.assign(self._named(assignment))
            elif not self._directive(text):
                self._rule(text, line)

    def _named(self, assignment: Assignment) -> Assignment:
        return assignment._replace(name=self.variables.expand(assignment.name), doubtful=self.variables.doubtful)

    def _definition_body(self) -> str:
        body, depth = list[str](), 1
        for line in self.lines:
            word = "" if line.startswith("\t") else next(iter(line.split(None, 1)), "")
            depth += (word == "define") - (word == "endef")
            if not depth:
                return "\n".join(body)
            body.append(_unfolded(line))
        raise GaveUp("an endef is missing")

    def _conditional(self, text: str) -> bool:
        found = _DIRECTIVE.match(text)
        if not found or found[1] not in (*_CONDITIONALS, "else", "endif"):
            return False
        done: Outcome = False
        if found[1] not in _CONDITIONALS:
            if not self.conditions:
                raise GaveUp(f"an {found[1]} has no condition")
            done = self.conditions.pop().done
        if found[1] != "endif":
            test = text[found.end() :] if found[1] == "else" else text
            holds = False if done or self.active is False else self._holds(test.strip())
            surely_first = values.all_succeed([holds, values.negate(done)])
            self.conditions.append(_Condition(surely_first, values.any_succeeds([holds, done])))
        return True

    def _holds(self, test: str) -> Outcome:
        if not test:
            return True
        if not (found := _DIRECTIVE.match(test)) or found[1] not in _CONDITIONALS:
            raise GaveUp("an else is followed by something else than a condition")
        rest = test[found.end() :]
        if found[1].endswith("def"):
            variable = self.variables.find(self.variables.expand(rest).strip())
            holds = None if variable and variable.text == HOLE else bool(variable and variable.text)
        else:
            left, right = map(self.variables.test, _compared(rest))
            holds = None if HOLE in left + right else left == right
        return values.negate(holds) if found[1].startswith("ifn") else holds

    def _directive(self, text: str) -> bool:
        if not (found := _DIRECTIVE.match(text)) or text[found.end() :].startswith(":"):
            return False
        word, rest, variables = found[1], text[found.end() :], self.variables
        if word in ("include", "-include", "sinclude"):
            for name in self.makefile.names(variables.expand(rest)):
                self.makefile.include(name, required=word == "include")
        elif word in ("export", "unexport"):
            variables.exported.update(dict.fromkeys(variables.expand(rest).split(), word == "export"))
            variables.exports_all = variables.exports_all if rest else word == "export"
        elif word == "undefine":
            variables.undefine(variables.expand(rest).strip())
        elif word == "vpath":
            variables.assign(Assignment("VPATH", "+=", HOLE))
        else:
            return False
        return True

    def _rule(self, text: str, line: str) -> None:
        expand: Callable[[str], str] = self.variables.expand
        if (colon := next(outside_references(text, ":"), None)) is None:
            if ":" not in (text := expand(text)):
                self._stray(text)
                return
            colon, expand = text.index(":"), str
        targets = self.makefile.names(expand(text[:colon].removesuffix("&")))
        double_colon = text.startswith("::", colon)
        rest = text[colon + 1 + double_colon :]
        semicolon = next(outside_references(rest, ";"), len(rest))
        if read_assignment(rest[:semicolon]) and (assignment := read_assignment(rest)):
            self._specific(targets, self._named(assignment))
            return
        self.recipe = []
        if semicolon < len(rest):  # a `#` in a recipe is the shell's
            start = next(outside_references(line, ";"), None)
            code = rest[semicolon + 1 :] if start is None else line[start + 1 :]
            self.recipe.append(Line(code, self.variables.doubtful))
        rule = Rule([], [], self.recipe, self.variables.file, self.variables.doubtful, double_colon)
        self._add(targets, expand(rest[:semicolon]), rule)

    def _stray(self, text: str) -> None:
        if text.replace(HOLE, "").strip():
            raise GaveUp("a line is neither a rule nor an assignment")
        if HOLE in text:
            self.makefile.host.opaque("a line of the Makefile is not known")

    def _specific(self, targets: list[str], assignment: Assignment) -> None:
        if assignment.operator.startswith(":"):
            assignment = assignment._replace(text=self.variables.expand(assignment.text).replace("$", "$$"))
        for target in targets:
            self.makefile.budget.spend()
            self.makefile.specific.setdefault(target, []).append(assignment)

    def _add(self, targets: list[str], needs: str, rule: Rule) -> None:
        pattern, static, needs = needs.rpartition(":")
        normal, _, order_only = needs.partition("|")
        rule = rule._replace(prerequisites=self.makefile.names(normal), order_only=self.makefile.names(order_only))
        for target in targets:
            middle = stem(pattern.strip().removeprefix("./"), target) if static else None
            self.makefile.add(target, rule if middle is None else with_stem(rule, middle))


def with_stem(rule: Rule, middle: str, folder: str = "") -> Rule:
    def filled(names: list[str]) -> list[str]:
        return [folder + name.replace("%", middle, 1) if "%" in name else name for name in names]

    needs, order_only = filled(rule.prerequisites), filled(rule.order_only)
    return rule._replace(prerequisites=needs, order_only=order_only, stem=folder + middle)


def _compared(text: str) -> tuple[str, str]:
    if text.startswith("(") and len(pair := split_arguments(text[1 : closing(text, 0)], 2)) == 2:
        return pair[0].rstrip(), pair[1].lstrip()
    if quoted := _QUOTED_PAIR.fullmatch(text):
        return quoted[2], quoted[4]
    raise GaveUp("a condition is not valid")


def _logical_lines(text: str) -> Iterator[str]:
    """Each with the backslashes and line ends that continue it."""
    held: list[str] = []
    for line in text.split("\n"):
        held.append(line)
        if (len(line) - len(line.rstrip("\\"))) % 2 == 0:
            yield "\n".join(held)
            held = []
    if held:
        yield "\n".join(held)


def _unfolded(line: str) -> str:
    *continued, last = line.split("\n")
    if not continued:
        return line
    middle = filter(None, (each[:-1].strip() for each in continued[1:]))
    return " ".join([continued[0][:-1].rstrip(), *middle, last.lstrip()])


def _without_comment(line: str) -> str:
    if "#" not in line:
        return line
    end = next((at for at in outside_references(line, "#") if line[at - 1 : at] != "\\"), len(line))
    return line[:end].replace("\\#", "#")
