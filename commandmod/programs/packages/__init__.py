"""Package managers, as far as they add, remove and publish. Those that also run programs are development tools."""

HOMES = {
    "machine": "apt apt-get aptitude dnf yum zypper apk pacman brew port snap",
    "registries": "twine gem composer lerna changeset jsr vsce ovsx maturin nuget dotnet dart flutter mix pod",
}
