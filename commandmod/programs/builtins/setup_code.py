"""Tools that print shell code to set themselves up, as in `eval "$(pyenv init -)"`, and files of settings.

Such code sets variables and defines functions. Running it trusts the tool no further than running the tool does.
"""

from __future__ import annotations

from collections.abc import Sequence

from commandmod.expansion.store import Store
from commandmod.model import values
from commandmod.model.causes import Run
from commandmod.model.event import Invocation
from commandmod.programs.call import Call

# Each tool, with the words of which one asks for that code. With none, all that it prints is.
_TOOLS = {
    "ssh-agent dircolors lesspipe keychain dbus-launch path_helper register-python-argcomplete": "",
    "pyenv rbenv nodenv goenv jenv plenv swiftenv phpenv": "init virtualenv-init",
    "starship zoxide atuin oh-my-posh mcfly navi frum": "init",
    "fnm opam go gvm docker-machine hermit rustup": "env",
    "conda mamba micromamba": "hook activate shell.bash shell.zsh shell.posix",
    "mise rtx vfox proto": "activate env hook-env",
    "direnv": "hook export",
    "brew devbox": "shellenv",
    "poetry": "activate",
    "pixi": "shell-hook",
    "pdm": "activate --pep582",
    "nix": "print-dev-env",
    "minikube": "docker-env podman-env",
    "luarocks": "path",
    "aws": "export-credentials",
    "op": "signin",
    "fzf": "--bash --zsh",
    "gpg-agent": "--daemon",
    "thefuck": "--alias",
}
_WORDS = {name: frozenset(words.split()) for names, words in _TOOLS.items() for name in names.split()}
_COMPLETION = frozenset({"completion", "completions", "generate-shell-completion"})


def run_setup_code(call: Call, printers: Sequence[Run]) -> bool:
    """Accounts for the code if it is the output of one such tool, or settings, and says whether it is."""
    if gives_settings(call, printers):
        call.opaque("the settings that it takes in are not known")
        return True
    started = call.context.producers(printers)
    if call.context.strict or len(started) != 1 or not _prints_setup(started[0]):
        return False
    Store(call.context, call.state).assign("PATH", values.UNKNOWN)
    call.opaque(f"the set-up code that {started[0].bin} prints is not known")
    return True


def gives_settings(call: Call, printers: Sequence[Run]) -> bool:
    """As `grep -v '^#' .env | xargs` does. That is trusted as far as `source .env` is."""
    started = call.context.producers(printers)
    words = [word.rpartition("/")[2] for each in started for word in each.argv[1:]]
    passing = all(each.bin in ("cat", "grep", "egrep") or each.argv in (("xargs",), ("echo",)) for each in started)
    return (
        passing and not call.context.strict and any(word.startswith(".env") or word.endswith(".env") for word in words)
    )


def _prints_setup(tool: Invocation) -> bool:
    if tool.bin in _WORDS and (not _WORDS[tool.bin] or not _WORDS[tool.bin].isdisjoint(tool.argv[1:4])):
        return True
    return len(tool.argv) > 1 and tool.argv[1] in _COMPLETION and not tool.gaps
