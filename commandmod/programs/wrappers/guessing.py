"""The command that a program which we don't know may be running, as in `some-runner --quiet -- rm -rf src`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model import values
from commandmod.model.values import Outcome, Value
from commandmod.programs import catalog
from commandmod.programs.call import Call

_WORDS_SEARCHED = 24
_RUNS_NEXT = frozenset({"--", "run", "exec", "x", "-x", "--exec"})
_TAKE_CODE = frozenset({"-c", "--command", "--cmd", "--exec", "--run"})
# After one of these, a program's name is something to install, look for or read about.
_ABOUT_PROGRAMS = frozenset(
    """man info tldr which whereis whatis apropos help explain check search query install reinstall uninstall add remove
    purge upgrade update show list completion completions init new create config use why apt apt-get brew dnf yum apk
    pacman snap claude codex gemini llm""".split()
)
# With one of these, a command is about the files of a device, a container or a store.
_ELSEWHERE = frozenset(
    """adb multipass lxc incus limactl lima colima orb minikube machinectl mc mcli s3cmd s5cmd hadoop hdfs mpremote
    ipfs dbfs""".split()
)
# Programs whose name is more likely a subcommand or a plain word, unless `--` or `run` comes before it.
_PLAIN_WORDS = frozenset(
    """install link unlink patch split join sort find test env time watch script at batch kill service file stat diff
    date head tail cut fold expand paste look touch sync tree top free id which just next go make cmd arch op screen
    mount open code trash fmt column seq sleep yes true false echo dir tee truncate shred rename zip unzip""".split()
)
# These are the value of an option, as in `--lang python`, more often than a command.
_LANGUAGES = re.compile(r"(?:ba|da|z|k)?sh|python[\d.]*|node|deno|bun|ruby|perl|php|npm|pnpm|yarn|powershell|pwsh")
# A lone text that starts with one of these is more likely a command than a sentence.
_SELDOM_PROSE = frozenset("npm npx pnpm yarn cargo twine dropdb psql mysql terraform kubectl aws gcloud".split())
_PROSE = frozenset("--title --body --message --description --notes --comment --text --query --grep -m -k".split())


def run_unknown(call: Call, words: Sequence[Value]) -> Outcome:
    run_trailing_command(call, words)
    return call.opaque()


def run_trailing_command(call: Call, words: Sequence[Value]) -> None:
    """Its effects are only possible, and whatever is not known of it is left to the opaque program."""
    if call.name in _ABOUT_PROGRAMS | _ELSEWHERE or not (command := _trailing_command(words)):
        return
    call.own_run.finds = "guess"
    source = call.context.frame.source._replace(span=call.span, vetted=True)
    with call.context.entering(source=source), call.maybe():
        call.run(command)


def _trailing_command(words: Sequence[Value]) -> Sequence[Value]:
    before, in_prose = "", False
    for index, word in enumerate(words[:_WORDS_SEARCHED]):
        text, rest = values.show(word), words[index + 1 :]
        option, _, attached = text.partition("=")
        if text in _ABOUT_PROGRAMS:
            break
        in_prose |= text in _PROSE
        if before in _TAKE_CODE and _is_code(text):
            return ["bash", "-c", word]
        if (not index or before in _RUNS_NEXT) and _is_code(text) and text.split()[0] in _SELDOM_PROSE:
            return ["bash", "-c", word]
        if option in _TAKE_CODE and _is_code(attached):
            return ["bash", "-c", values.drop_prefix(word, len(option) + 1)]
        if rest and not in_prose and isinstance(word, str) and _is_command(word, before, rest[0]):
            return words[index:]
        before = text
    return ()


def _is_command(word: str, before: str, following: Value) -> bool:
    """A path such as `src/npm` is more likely a file to work on."""
    name = word.rpartition("bin/")[2]
    if not name[:1].isalpha() or "/" in name or not catalog.find(name):
        return False
    if before in _RUNS_NEXT:
        return True
    if name in _PLAIN_WORDS:
        return name == "find" and not before.startswith("-") and following in (".", "./")
    return not (before.startswith("-") and _LANGUAGES.fullmatch(name)) or following in ("-c", "-e", "run", "publish")


def _is_code(text: str) -> bool:
    name, space, _ = text.strip().partition(" ")
    return bool(space and (catalog.is_builtin(name) or catalog.find(name)))
