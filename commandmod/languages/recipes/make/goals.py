"""Brings goals up to date as make does. We know no times, so a file that may be up to date may be left alone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from commandmod.languages.effort import GaveUp
from commandmod.languages.recipes.host import HOLE, Command, Host, resolve
from commandmod.languages.recipes.make.reader import Line, Makefile, Rule, read_assignment, with_stem
from commandmod.languages.recipes.make.text import stem
from commandmod.languages.recipes.make.variables import Assignment, Variable
from commandmod.model import values
from commandmod.model.tuples import NamedTuple
from commandmod.model.values import Outcome


class Request(NamedTuple):
    """Make's command line."""

    words: Sequence[str] = ()  # goals and assignments
    files: Sequence[str] = ()
    include_directories: Sequence[str] = ()
    flags: str = ""  # of the letters below
    texts: Sequence[str] = ()  # of `--eval`
    stdin: str = ""  # for `-f -`


# Always make, the environment overrides, ignore errors, keep going, dry run, question, no built-in rules, in parallel.
_FLAGS = frozenset("Beiknqrj")
_NAMES = ("GNUmakefile", "makefile", "Makefile")
_BUILT_IN = (
    ("%", "%.o", "$(LINK.o) $^ $(LDLIBS) -o $@"),
    *(("%", f"%.{kind}", f"$(LINK.{kind}) $^ $(LDLIBS) -o $@") for kind in ("c", "cc", "cpp")),
    *(("%.o", f"%.{kind}", f"$(COMPILE.{kind}) $(OUTPUT_OPTION) $<") for kind in ("c", "cc", "cpp")),
    ("%", "%.sh", "cat $< >$@\nchmod a+x $@"),
)
_SUFFIX_RULE = re.compile(r"(\.[a-z]\w*)(\.\w+)?")


def make(host: Host, request: Request) -> None:
    makefile = Makefile(host, host.directory)
    makefile.include_directories += request.include_directories
    variables = makefile.variables
    outer = host.variable("MAKEFLAGS") or ""
    flags, inherited = _read_flags(outer)
    if re.search(r"\0|E|--e", outer.partition(" -- ")[0]) or host.variable("MAKEFILES"):
        host.opaque("the environment gives make more to read")
    flags |= set(request.flags)
    variables.environment_overrides = "e" in flags
    if variables.environment_overrides and host.variable("CURDIR") is not None:
        del variables.table["CURDIR"]
    goals, overrides = [], {}
    for word in (*inherited, *request.words):
        if assignment := read_assignment(word):
            variables.assign(assignment._replace(origin="command line", exported=True))
            if variable := variables.table.get(assignment.name):
                overrides[assignment.name] = _spelled(assignment.name, variable)
        else:
            goals.append(word.removeprefix("./") or word)
    variables.table["MAKECMDGOALS"] = Variable(" ".join(goals))
    _read_files(makefile, request)
    flags |= _read_flags(variables.value("MAKEFLAGS"))[0]
    if flags or overrides:  # for a make within a recipe
        passed_on = " ".join(["".join(sorted(flags)), "--", *overrides.values()])
        variables.table["MAKEFLAGS"], variables.exported["MAKEFLAGS"] = Variable(passed_on), True
    maker = _Maker(makefile, flags)
    with host.parallel() if flags & {"j", "k"} else nullcontext():
        maker.make(goals or variables.value(".DEFAULT_GOAL").split())


def _spelled(name: str, variable: Variable) -> str:
    """As a word of MAKEFLAGS."""
    word = f"{name}={variable.text if variable.recursive else variable.text.replace('$', '$$')}"
    return re.sub(r"[\\ ]", r"\\\g<0>", word)


def _read_files(makefile: Makefile, request: Request) -> None:
    names = request.files or [_search(makefile.host)]
    makefile.variables.file = resolve(makefile.directory, names[0])
    for text in request.texts:
        makefile.read_text(text)
    if request.texts:
        makefile.host.opaque("what --eval does to a make within a recipe is not followed")
    for name in names:
        if name == "-":
            makefile.files.append(name)
            makefile.read_text(request.stdin)
        else:
            makefile.include(name)


def _search(host: Host) -> str:
    for name in _NAMES:
        if host.is_file(resolve(host.directory, name)):
            return name
    raise GaveUp("no Makefile was found")


def _read_flags(text: str) -> tuple[set[str], list[str]]:
    """The letters and assignments in a value of MAKEFLAGS."""
    words = [re.sub(r"\\(.)", r"\1", word) for word in re.findall(r"(?:\\.|\S)+", text)]
    letters = "".join(word for word in words if re.fullmatch(r"-?[a-zA-Z]+\d*", word) and not word.startswith("-O"))
    return set(letters) & _FLAGS, [word for word in words if "=" in word and not word.startswith("-")]


class _Maker:
    def __init__(self, makefile: Makefile, flags: set[str]) -> None:
        self.makefile, self.flags = makefile, flags
        self.host, self.variables = makefile.host, makefile.variables
        self.remade: dict[str, Outcome] = {}  # whether each target that we have come to was made anew
        self.phony = self._listed(".PHONY")
        self.mentioned = {name for rules in makefile.rules.values() for rule in rules for name in rule.prerequisites}
        self.patterns = [*makefile.patterns, *self._suffix_rules(), *self._built_in_rules()]
        self.wild_variables = [pattern for pattern in makefile.specific if "%" in pattern]

    def make(self, goals: Sequence[str]) -> None:
        if any(rule.recipe for name in self.makefile.files for rule in self.makefile.rules.get(name, ())):
            self.host.opaque("make may first remake a Makefile")
        for goal in goals:
            self._update(goal, optional=False)

    def _listed(self, special: str) -> set[str]:
        return {name for rule in self.makefile.rules.get(special, ()) for name in rule.prerequisites}

    def _suffix_rules(self) -> Iterator[tuple[str, Rule]]:
        for target, rules in self.makefile.rules.items():
            if (found := _SUFFIX_RULE.fullmatch(target)) and not rules[-1].prerequisites:
                yield "%" + (found[2] or ""), rules[-1]._replace(prerequisites=["%" + found[1]])

    def _built_in_rules(self) -> Iterator[tuple[str, Rule]]:
        if "r" in self.flags or (".SUFFIXES" in self.makefile.rules and not self._listed(".SUFFIXES")):
            return
        file = resolve(self.makefile.directory, self.makefile.files[0])
        for target, source, code in _BUILT_IN:
            yield target, Rule([source], [], [Line(code, False)], file)

    def _exists(self, name: str) -> Outcome:
        exists = self.host.exists(resolve(self.makefile.directory, name))
        return None if exists is False and "VPATH" in self.variables.table else exists

    def _update(self, target: str, *, optional: bool) -> Outcome:
        """Whether the target is made anew, which makes what depends on it out of date."""
        if target in self.remade:
            return self.remade[target]
        self.remade[target] = False  # make drops a circular prerequisite
        with self.makefile.budget.deeper(), self.variables.scope({}, self._variables_of(target)):
            exists = False if target in self.phony else self._exists(target)
            rules = self._rules_of(target)
            if not rules and target not in self.phony:
                self._without_rule(target, exists)
                return False
            outcomes = [self._apply(target, rule, exists, optional=optional or rule.doubtful) for rule in rules]
        self.remade[target] = values.any_succeeds(outcomes) if rules else True
        return self.remade[target]

    def _without_rule(self, target: str, exists: Outcome) -> None:
        if exists is not True:
            self.host.may_stop()
        if HOLE in target or "$" in target:
            self.host.opaque("a target of make is not known")
        elif exists is False or (exists is None and not self.host.is_file(resolve(self.makefile.directory, target))):
            self.host.opaque(f"no rule to make {target} was found")

    def _variables_of(self, target: str) -> list[Assignment]:
        self.makefile.budget.afford(8 * len(self.wild_variables))
        keys = [*(pattern for pattern in self.wild_variables if stem(pattern, target) is not None), target]
        return [assignment for key in keys for assignment in self.makefile.specific.get(key, ())]

    def _rules_of(self, target: str) -> list[Rule]:
        """One rule with all its prerequisites, unless several recipes may run."""
        rules = self.makefile.rules.get(target, [])
        if rules and rules[0].double_colon:
            return rules
        with_recipe = [rule for rule in rules if rule.recipe]
        if not with_recipe and target not in self.phony:
            with_recipe = self._implicit(target, chained=False)
        if any(rule.doubtful for rule in rules):
            return [
                rule._replace(doubtful=True) for rule in (*(each for each in rules if not each.recipe), *with_recipe)
            ]
        if not rules:
            return with_recipe
        main = with_recipe[-1] if with_recipe else rules[0]
        ordered = [main, *(rule for rule in rules if rule is not main)]
        needs = [name for rule in ordered for name in rule.prerequisites]
        return [main._replace(prerequisites=needs, order_only=[name for rule in ordered for name in rule.order_only])]

    def _implicit(self, target: str, *, chained: bool) -> list[Rule]:
        """The pattern rule with the shortest stem whose prerequisites exist or can be made."""
        self.makefile.budget.afford(8 * len(self.patterns))
        candidates = []
        for pattern, rule in self.patterns:
            name = target if "/" in pattern else posixpath.basename(target)
            if rule.recipe and (middle := stem(pattern, name)):
                candidates.append((pattern, with_stem(rule, middle, target.removesuffix(name))))
        if chained or target.endswith((".c", ".h", ".cc", ".cpp", ".o")) or any(each != "%" for each, _ in candidates):
            candidates = [(pattern, rule) for pattern, rule in candidates if pattern != "%"]
        rules = sorted((rule for _, rule in candidates), key=lambda rule: len(rule.stem))
        for may_chain in (False,) if chained else (False, True):
            for rule in rules:
                if all(self._can_have(name, may_chain) for name in rule.prerequisites):
                    return [rule]
        return []

    def _can_have(self, name: str, may_chain: bool) -> bool:
        self.makefile.budget.spend()
        if name in self.makefile.rules or name in self.mentioned or "$" in name:
            return True
        path = resolve(self.makefile.directory, name)
        return self.host.is_file(path) or bool(
            self.host.exists(path) or (may_chain and self._implicit(name, chained=True))
        )

    def _apply(self, target: str, rule: Rule, exists: Outcome, *, optional: bool) -> Outcome:
        remade = [self._update(name, optional=optional) for name in rule.prerequisites]
        for name in rule.order_only:
            self._update(name, optional=optional)
        if exists is False or "B" in self.flags or (rule.double_colon and not remade):
            stale: Outcome = True
        elif any(outcome and name in self.phony for name, outcome in zip(rule.prerequisites, remade, strict=True)):
            stale = True
        else:
            stale = False if exists and not remade else None
        if stale is not False and rule.recipe:
            with self.variables.scope(_automatic(target, rule, exists)), self.variables.unless_sure(bool(stale)):
                self._run(target, rule, optional=optional or not stale)
        return None if optional else stale

    def _shell(self) -> list[str]:
        shell = self.variables.shell()
        if not shell or HOLE in "".join(shell):
            raise GaveUp("its SHELL is not known")
        return [shell[0], "-ec"] if ".POSIX" in self.makefile.rules and shell[1:] == ["-c"] else shell

    def _run(self, target: str, rule: Rule, *, optional: bool) -> None:
        variables, specials = self.variables, self.makefile.rules
        variables.file = rule.file
        lines = rule.recipe
        if one_shell := ".ONESHELL" in specials:
            rest = (line.text.lstrip("@-+ \t") for line in lines[1:])
            lines = [Line("\n".join([lines[0].text, *rest]), any(line.doubtful for line in lines))]
        expanded = [variables.expand(line.text) for line in lines]  # all, before the first one runs
        ignored = self._listed(".IGNORE")
        ignores = "i" in self.flags or (".IGNORE" in specials and (not ignored or target in ignored))
        shell = self._shell()
        command = Command("", rule.file, self.makefile.directory, variables.environment(), shell, shell[:1])
        for line, text in zip(lines, expanded, strict=True):
            for piece in [text] if one_shell else re.split(r"(?<!\\)\n", text):
                code, marks = piece.lstrip("@-+ \t"), _marks(line.text) + _marks(piece)
                recursive = "+" in marks or "$(MAKE)" in line.text or "${MAKE}" in line.text
                if code and (recursive or not self.flags & {"n", "q"}):
                    self.host.run(
                        command._replace(
                            code=code, optional=optional or line.doubtful, ignores_failure=ignores or "-" in marks
                        )
                    )


def _marks(line: str) -> str:
    return line.removesuffix(line.lstrip("@-+ \t"))


def _automatic(target: str, rule: Rule, exists: Outcome) -> dict[str, str]:
    needs = list(dict.fromkeys(rule.prerequisites))
    lists = {
        "@": [target],
        "<": needs[:1],
        "^": needs,
        "+": rule.prerequisites,
        "?": needs if exists is False else [HOLE],
        "|": rule.order_only,
        "*": [rule.stem or (target[:-2] if target.endswith((".o", ".c")) else HOLE)],
    }
    found = {name: " ".join(words) for name, words in lists.items()}
    for name, words in lists.items():
        found[name + "D"] = " ".join(HOLE if HOLE in word else posixpath.dirname(word) or "." for word in words)
        found[name + "F"] = " ".join(map(posixpath.basename, words))
    return found
