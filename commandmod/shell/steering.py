"""Variables that may change what a program runs, reads or writes, as `LD_PRELOAD` and `RIPGREP_CONFIG_PATH` do.

No list of those can be whole, so one that the line exports must be known to be harmless. One that it only sets
reaches programs just if the user exports it, and for those a list will do.
"""

from __future__ import annotations

import re

from commandmod.shell.scope import Scope
from commandmod.shell.variables import UNSET, Variable

_STEERING = (
    r"(?:MAN|CD|AWK|AWKLIB|PYTHON|NODE_|CLASS|GO|GCONV_|LOC|NLS)?PATH|HOME|SHELL|ENV|PS4|PROMPT_COMMAND|EXECIGNORE"
    r"|TMPDIR|ZDOTDIR|TEXTDOMAIN.*|POSIXLY_CORRECT|SHELLOPTS|BASHOPTS|BASH_(?:ENV|CMDS|ALIASES|FUNC_.*)|HISTFILE"
    r"|(?:DY)?LD_.*|(?:GIT|GH|XDG|SSH|DOCKER|RIPGREP|GREP)_.*|.*(?:PAGER|EDITOR|_OPTIONS|_OPTS)|VISUAL|BROWSER|LESS.*"
    r"|PYTHON.*|PERL.*|RUBY.*|KUBECONFIG|(?i:.*_proxy|npm_config_.*)"
)
_HARMLESS = (
    r"[a-z_][a-z0-9_]*|LC_[A-Z]+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|(?:NO|FORCE)_COLOR|CLICOLOR(?:_FORCE)?|IFS|CI"
    r"|GOOS|GOARCH|CGO_ENABLED|GOCACHE|GOLANGCI_LINT_CACHE"
    r"|DEBUG|VERBOSE|NODE_ENV|OLDPWD|PWD|INIT_CWD|MAKEFLAGS|MISE_(?:(?:CONFIG|PROJECT)_ROOT|ORIGINAL_CWD|TASK_NAME)"
)
_EXEMPT = (
    r"GIT_(?:(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL|DATE)|TERMINAL_PROMPT|OPTIONAL_LOCKS)|GH_(?:PROMPT_DISABLED|NO_UPDATE.*)"
    r"|(?:GH|GITHUB|GITLAB)_TOKEN|GH_REPO|AWS_(?:PROFILE|REGION|DEFAULT_REGION)|PG(?:HOST|PORT|USER|PASSWORD|DATABASE)"
    r"|GREP_COLORS?|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE|UTF8|HASHSEED)"
)
# Values with which no other program is started.
_IDLE = {"PAGER": ("", "cat"), "EDITOR": ("true", ":")}


def steering_variable(scope: Scope, *, exported: bool) -> str | None:
    """The first that the line has set. With `exported`, also any exported one that is not known to be harmless."""
    for name, variable in scope.variables.items():
        if name == "GOPATH" and variable.held == f"{scope.outer.get('HOME')}/go":  # as in GOPATH=$(go env GOPATH)
            continue
        if _is_idle(name, variable) or re.fullmatch(_EXEMPT, name):
            continue
        if re.fullmatch(_STEERING, name) or (
            exported and "x" in variable.attributes and not re.fullmatch(_HARMLESS, name)
        ):
            return name
    return None


def is_harmless(name: str) -> bool:
    """Whether it is known to change nothing about what a program runs."""
    return bool(re.fullmatch(_EXEMPT, name) or (re.fullmatch(_HARMLESS, name) and not re.fullmatch(_STEERING, name)))


def _is_idle(name: str, variable: Variable) -> bool:
    if variable == UNSET:  # but with no PATH, bash looks for programs in the current directory
        return name != "PATH" and not name.startswith("BASH_FUNC_")
    return any(name.endswith(end) and variable.held in idle for end, idle in _IDLE.items())
