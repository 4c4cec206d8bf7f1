"""Which runs of one call a requirement asks for, and which it holds back."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from commandmod.model.event import Invocation
from commandmod.model.paths import within
from commandmod.model.values import Outcome, Value, any_succeeds
from commandmod.programs.development.recipes.managers import names_script
from guardcheck.messages.debts import Miss
from guardcheck.rules.judgement import Judgement
from guardcheck.rules.patterns import Command, Matching, is_surely_one_of, pattern, program_names, word_matches
from guardcheck.rules.requirements.placed import Requirement

_IDLE = ("--help", "--dry-run")
# With one of these a program checks nothing, or succeeds whatever it finds.
_UNCHECKING_ANY = "--version --collect-only --exit-zero"
_UNCHECKING = {
    "bash": "-n",
    "cargo": "-h -V --no-run --list",
    "go": "-h -n -list",
    "jest": "-h --listTests --showConfig",
    "just": "-n",
    "make": "-h -v -n -t -q -i",
    "mvn": "-h -v -DskipTests -fn --fail-never",
    "mypy": "-h -V",
    "pytest": "-h -V --co --fixtures --markers --setup-plan --setup-only",
    "ruff": "-h -V --show-files --show-settings",
    "sh": "-n",
    "tsc": "-h -v --showConfig --listFilesOnly",
}
_INTERPRETERS = {"sh": ("bash", "sh"), "py": ("python",)}


class Runs:
    """`is_apart` tells a folder of another worktree, which may lie inside this one."""

    def __init__(self, judgement: Judgement, is_apart: Callable[[str], bool] = lambda _: False) -> None:
        self._judgement, self._forecast, self._is_apart = judgement, judgement.forecast, is_apart

    def required(self, requirement: Requirement) -> list[Invocation]:
        """Those that are surely one of its `run`, and that count if they succeed."""
        return [run for run, miss in self.tries(requirement) if miss is None]

    def tries(self, requirement: Requirement) -> Iterator[tuple[Invocation, Miss | None]]:
        """Those that are surely one of its `run`, each with why it can't count."""
        patterns = [spelling for text in requirement.rule.run for spelling in _spellings(text)]
        for run in (each for each in self._started() if not each.run.finder("guess")):
            matching = [text for text in patterns if self._matches(run, text, requirement)]
            if any(self._checks(run, text, requirement) for text in matching):
                yield run, None if all(self._bears_on(each, requirement) for each in _folders(run)) else "elsewhere"
            elif matching:
                yield run, "idle"

    def held(self, requirement: Requirement) -> Iterator[tuple[Invocation, str, bool]]:
        """Those that may be one of its `before`, each with the pattern and whether it surely is."""
        for run in self._started():
            outcomes = {text: self._matches(run, text, requirement, _IDLE) for text in requirement.rule.commands}
            outcome = any_succeeds(outcomes.values())
            if outcome is not False and self._may_be_in_project(run):
                yield run, next(text for text in outcomes if outcomes[text] is outcome), bool(outcome)

    def is_excusing(self, requirement: Requirement) -> bool:
        """Whether the call runs one of its `except_by`."""
        patterns, how = requirement.rule.except_by, self._how(requirement)
        return any(is_surely_one_of(each, patterns, how) for each in self._started())

    def _started(self) -> Iterator[Invocation]:
        return (each for each in self._forecast.invocations if each.reached and not each.machine)

    def _checks(self, run: Invocation, text: str, requirement: Requirement) -> bool:
        """The pattern may name a runner too, as `uv run pytest` does, and then the options are among its operands."""
        named = [word.rpartition("/")[2] for word in text.split()]
        options = [*_IDLE, *" ".join([_UNCHECKING_ANY, *(_UNCHECKING.get(each, "") for each in named)]).split()]
        if not {*options}.difference(text.split()).isdisjoint(run.argv):
            return False
        return bool(self._matches(run, text, requirement, _UNCHECKING["make"].split() if run.bin == "make" else ()))

    def _matches(self, run: Invocation, text: str, requirement: Requirement, unless: Sequence[str] = ()) -> Outcome:
        """`unless` are options, in any spelling. One that the pattern itself has is wanted."""
        wanted, name = pattern(text), run.bin or ""
        if not any(word_matches(wanted.program, each) for each in program_names(name)):
            return False
        exempt = [f"{name} {option}" for option in unless if option not in wanted.words]
        return Command(name, run.words[1:], [wanted], self._how(requirement)).breaks(wanted, exempt)

    def _how(self, requirement: Requirement) -> Matching:
        judgement = self._judgement
        return Matching(judgement.programs, judgement.book.strict, judgement.tree.tick, requirement.policy.programs)

    def _is_in_project(self, folder: str) -> bool:
        return within(folder, self._forecast.root) and not self._is_apart(folder)

    def _may_be_in_project(self, run: Invocation) -> bool:
        return any(not isinstance(each, str) or self._is_in_project(each) for each in _folders(run))

    def _bears_on(self, folder: Value | None, requirement: Requirement) -> bool:
        """The tests of one package say nothing of the package beside it, which has a policy of its own."""
        if not isinstance(folder, str) or not self._is_in_project(folder):
            return False
        own = requirement.policy.root
        return within(folder, own) or within(own, folder) or not within(own, self._forecast.root)


def _folders(run: Invocation) -> Sequence[Value | None]:
    now = run.run.circumstances()
    return now.directories if now else (None,)


def _spellings(text: str) -> Iterator[str]:
    """`pnpm lint` is `pnpm run lint`, and `./check.sh` is `bash check.sh`."""
    yield text
    program, _, rest = text.partition(" ")
    if program in ("npm", "pnpm", "yarn") and rest:
        short = rest.removeprefix("run ")
        if short == rest:
            yield f"{program} run {rest}"
        elif names_script(program, short.partition(" ")[0]):
            yield f"{program} {short}"
    name = program.rpartition("/")[2]
    for interpreter in _INTERPRETERS.get(name.rpartition(".")[2], ()) if "." in name else ():
        yield from (f"{interpreter} {folder}{name} {rest}".strip() for folder in ("", "*/"))
