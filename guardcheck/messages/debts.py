"""What an agent still has to do for a requirement, and how to do it so that it counts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, TypeAlias

from guardcheck.messages.text import one_of_these, printable, some_of

# Why the last try at a required command did not count.
Miss: TypeAlias = Literal["failed", "hidden", "unseen", "idle", "elsewhere", "unreported"]

_MISSES: dict[Miss, str] = {
    "failed": "The last call that ran it failed.",
    "hidden": (
        "The last run did not count, since its line could succeed without it, as after `| tail`, `;` or `|| true`. "
        "Run it by itself or before `&&`; to pipe its output, start the line with `set -o pipefail;`."
    ),
    "unseen": (
        "The last run did not count, since its end was not seen. Run it in the foreground, and let it finish. "
        "If you did, join it to what waits for it with `&&`."
    ),
    "idle": "The last run did not count, since it had an option with which nothing is checked.",
    "elsewhere": "The last run did not count, since it was not surely in the folder that the rule is for.",
    "unreported": "Here it counts only in the same line as what waits for it, joined by `&&`.",
}


def to_run(commands: Sequence[str], changed: Sequence[str]) -> str:
    choice = one_of_these([f"`{printable(each)}`" for each in commands])
    return f"run {choice}, which has not succeeded since {some_of(changed)} changed"


def to_change(companions: Sequence[str], changed: Sequence[str]) -> str:
    choice = one_of_these([printable(each) for each in companions if not each.startswith("!")])
    return f"change {choice}, to go with {some_of(changed)}"


def to_read(files: Sequence[str]) -> str:
    return f"read {some_of(files, 20)}"


def advice_on(miss: Miss | None) -> str:
    return f" {_MISSES[miss]}" if miss else ""
