"""Where a path lies, as far as approval cares."""

from __future__ import annotations

import re
from enum import Enum, auto

from commandmod.model.paths import within
from commandmod.model.values import Value
from guardcheck.rules.placed import Places

# Installed programs and packages. Their settings and data, as in /usr/local/etc, are left out.
_OF_SYSTEM = re.compile(
    r"/(?:s?bin|lib(?:32|64)?|nix/store|Library/Developer/CommandLineTools"
    r"|(?:usr(?:/local)?|opt/homebrew|home/linuxbrew/\.linuxbrew)/(?:s?bin|lib(?:64|exec)?|include|share|go|Cellar|opt)"
    r")(?:/|$)"
)
_OF_USER = re.compile(
    r"/(?:go/(?:pkg/mod|bin)|\.cargo/(?:registry|bin)|\.rustup/toolchains|\.(?:nvm|pyenv|rbenv)/versions|\.asdf/installs"
    r"|\.local/share/(?:mise/installs|uv/(?:python|tools))|\.local/lib|\.bun/install|\.m2/repository)(?:/|$)"
)


class Zone(Enum):
    PROJECT = auto()
    TEMPORARY = auto()
    INSTALLED = auto()
    ELSEWHERE = auto()


def zone_of(location: Value, places: Places) -> Zone:
    """A project that holds the home folder is none: all of the user's files would be in it."""
    if not isinstance(location, str):
        return Zone.ELSEWHERE
    if places.contains(places.root, location) and not within(places.home, places.root):
        return Zone.PROJECT
    if places.is_temporary(location) and places.is_scratch(location):
        return Zone.TEMPORARY
    in_home = within(location, places.home) and _OF_USER.match(location, len(places.home.rstrip("/")))
    return Zone.INSTALLED if in_home or _OF_SYSTEM.match(location) else Zone.ELSEWHERE
