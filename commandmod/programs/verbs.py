"""What the verbs of services mean, in a command (`describe-instances`), a mutation (`volumeDelete`) or a URL."""

from __future__ import annotations

import re
from collections.abc import Sequence

from commandmod.model.actions import Does
from commandmod.model.tuples import NamedTuple

_VERBS = {
    Does.READ: "list ls get describe show view status info inspect whoami search query scan head cat read tail lookup "
    "check validate plan preview diff history top watch wait download pull explain help stat du",
    Does.CREATE: "create add new provision register allocate fork clone",
    Does.MODIFY: "update set unset put edit modify patch apply up push upload import copy cp move mv sync rsync "
    "restore rollback start stop restart reboot scale resize rename attach detach associate disassociate enable "
    "disable authorize revoke send invoke execute exec ssh submit cancel promote publish untag login logout assume",
    Does.DELETE: "delete del destroy terminate remove rm rb purge prune drop wipe erase uninstall deregister teardown "
    "deletion forget truncate flush empty nuke",
}
# These name a group of commands as often as they act: `gcloud run deploy`, but `gcloud run services delete`.
_VERBS_OR_NOUNS = {
    Does.READ: "logs log version events",
    Does.MODIFY: "run deploy build launch release tag reset install upgrade migrate link",
}
_DOES = {verb: does for does, verbs in _VERBS.items() for verb in verbs.split()}
_MAY_DO = {verb: does for does, verbs in _VERBS_OR_NOUNS.items() for verb in verbs.split()}
# Deleting one of these is everyday work, and it is soon made again.
_ROUTINE = frozenset(
    "comment note reaction label tag tagging assignee reviewer star starred following message session "
    "cache lock notification draft".split()
)
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")


class Verb(NamedTuple):
    does: Does
    position: int  # of the word that holds it
    nouns: list[str]  # the rest of that word


def split(word: str) -> list[str]:
    return [part.lower() for part in _WORD.findall(word)]


def find(words: Sequence[str]) -> Verb | None:
    """The first verb: a whole word, its start (`delete-batch`, `batch-delete-image`) or its end (`apps:destroy`)."""
    for meanings in (_DOES, _MAY_DO):
        for position, word in enumerate(words):
            parts = [] if "/" in word or "=" in word else split(word)
            parts = parts[1:] if parts[1:] and parts[0] in ("batch", "bulk", "admin", "force") else parts
            if parts[1:] and any(_DOES.get(each) is Does.DELETE for each in words[position + 1 : position + 2]):
                continue  # a group, as in `ssh-key delete`
            for verb in parts[:1] + parts[-1:]:
                if verb in meanings:
                    return Verb(meanings[verb], position, [part for part in parts if part != verb])
    return None


def is_routine(nouns: Sequence[str]) -> bool:
    """Whether what the last of these names can be deleted without loss."""
    named = [noun for noun in nouns if noun not in ("batch", "all")]
    return bool(named) and named[-1].removesuffix("s") in _ROUTINE
