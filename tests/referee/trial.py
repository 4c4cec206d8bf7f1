"""One generated line: forecast it, run it, and judge. A faulty line can be cut down to what matters."""

import errno
import re

from commandmod.model.platform import Platform
from filemod.forecast import resolution
from tests.referee import tracing
from tests.referee.judge import Ruling, claims_of, judge, snapshot
from tests.referee.lines import Derivation
from tests.referee.scratch import RECIPE_TOOLS

_OPTIONAL_PROGRAMS = (
    "git",
    "patch",
    "perl",
    "rsync",
    "sponge",
    "zip",
    "unzip",
    "bzip2",
    "xz",
    "flock",
    "gawk",
    "sr-file",
    "make",
    *RECIPE_TOOLS,
)
# Rules whose every derivation is a command that stands alone.
_COMMANDS = (
    "zsh-step",
    "line",
    "step",
    "simple",
    "near",
    "go",
    "option",
    "git",
    "show",
    "write",
    "condition",
    "unforeseeable",
)
_NOTHING = Derivation("simple", "true", ())


class Referee:
    def __init__(self, scratch, shell="bash", *, traced=False, tools=None):
        """If `traced`, only the lines with a `complete` forecast are run, and their system calls are judged too."""
        self.scratch, self.shell, self.traced, self.tools = scratch, shell, traced, tools
        self._missing = {program.replace("gawk", "awk") for program in _OPTIONAL_PROGRAMS if not scratch.has(program)}

    def try_out(self, line):
        """The grade is `skipped` if a program is missing, or the line ran away."""
        scratch, words = self.scratch, set(re.findall(r"[\w-]+", line))
        if words & self._missing:
            return Ruling("skipped")
        scratch.lay_out(repository="git" in words)
        ignored = [scratch.env["TMPDIR"]]  # mktemp's names are random
        before = snapshot(scratch.top, ignored)
        project, platform = str(scratch.project), Platform((self.shell,), self.tools)
        forecast = resolution.forecast(line, project, root=project, env=scratch.env, platform=platform)
        claims = claims_of(forecast, ignored)
        if self.traced and not forecast.complete:
            return Ruling("skipped")
        named = tracing.named_by(forecast) if self.traced else None
        scratch.hand_over()
        ran = tracing.trace(scratch, line) if self.traced else scratch.run(line, scratch.project, self.shell)
        if ran is None or "File size limit" in scratch.output:
            return Ruling("skipped")
        try:
            after = snapshot(scratch.top, ignored)
        except (OSError, RecursionError) as error:
            if isinstance(error, OSError) and error.errno != errno.ENAMETOOLONG:
                raise
            scratch.clear()
            return Ruling("skipped")  # a directory was copied into itself, again and again
        ruling = judge(claims, forecast.unknowns, before, after)
        if self.traced:
            ruling = tracing.judge_calls(ruling, named, ran, before, after, scratch)
        return ruling._replace(reason=ruling.reason.replace(f"{scratch.base}/", ""))

    def cut_down(self, line, grades):
        """The shortest line made from this one that still gets one of the grades."""
        for shorter in sorted(_reductions(line), key=lambda each: len(each.text)):
            if len(shorter.text) < len(line.text) and self.try_out(shorter.text).grade in grades:
                return self.cut_down(shorter, grades)
        return line


def _reductions(node):
    if node.rule in _COMMANDS:
        yield _NOTHING
        yield from _commands_below(node)
    for place, filling in enumerate(node.fillings):
        for shorter in _reductions(filling):
            yield node._replace(fillings=(*node.fillings[:place], shorter, *node.fillings[place + 1 :]))


def _commands_below(node):
    for filling in node.fillings:
        yield from [filling] if filling.rule in _COMMANDS else _commands_below(filling)
