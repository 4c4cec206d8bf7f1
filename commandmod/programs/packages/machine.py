"""The package managers of operating systems."""

from __future__ import annotations

from commandmod.model.actions import Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.packages.rows import adds, change, registry_client, removes


def _pacman(call: Call) -> Outcome:
    if call.options.has("remove"):
        return change(Does.DELETE, call)
    return change(Does.CREATE, call) if call.options.has("sync") and not call.options.has("s", "i", "l") else None


PROGRAMS = (
    registry_client(
        "apt apt-get aptitude dnf yum zypper",
        "-y --yes --assume-yes, -q --quiet, -o --option=SETTING, -t --target-release=NAME, --no-install-recommends,"
        "-s --dry-run --simulate, --reinstall, --fix-missing, --purge, -h --help",
        adds("install in"),
        removes("remove purge erase autoremove rm"),
    ),
    registry_client(
        "apk", "--no-cache, -t --virtual=NAME, -X --repository=URL, -h --help", adds("add"), removes("del")
    ),
    registry_client(
        "brew port snap",
        "--cask, --formula, --classic, -f --force, -q --quiet, -n --dry-run, -h --help",
        adds("install"),
        removes("uninstall remove rm"),
    ),
    Program(
        "pacman",
        "-S --sync, -R --remove, -s, -i, -l, --noconfirm, --needed",
        run=_pacman,
        opaque=True,
        summary="Which packages it adds or removes.",
    ),
)
