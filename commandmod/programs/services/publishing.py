"""Programs that upload packages. The package managers that also do are declared with the development tools."""

from __future__ import annotations

from commandmod.programs.services.remote import remote

PROGRAMS = (
    remote(
        "twine",
        "-r --repository=NAME, --repository-url=URL, -u --username=NAME, -p --password=TEXT, --config-file=PATH,"
        "--skip-existing, --non-interactive, --no-color, --verbose, -h --help",
    ),
    remote("gem", "--config-file=PATH, --host=URL, -k --key=NAME, --otp=CODE, -v --version=VERSION, -q, -h --help"),
)
