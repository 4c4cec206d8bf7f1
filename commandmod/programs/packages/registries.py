"""The package managers and publishers of languages."""

from __future__ import annotations

from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.databases.migrations import ECTO, ENTITY_FRAMEWORK
from commandmod.programs.declaration import Program
from commandmod.programs.packages.rows import adds, publishes, registry_client, removes, withdraws
from commandmod.programs.tables import group

_PLAIN = "--dry-run, -h --help"


def _lerna_run(call: Call) -> Outcome:
    from commandmod.programs.development.recipes.scripts import run_across

    return run_across(call, call.operands[:1])


PROGRAMS = (
    registry_client(
        "twine",
        "-r --repository=NAME, --repository-url=URL, -u --username=NAME, -p --password=TEXT, --config-file=PATH,"
        "--skip-existing, --non-interactive, --no-color, --verbose, -h --help",
        publishes("upload"),
    ),
    registry_client(
        "gem",
        "--config-file=PATH, --host --registry=URL, -k --key=NAME, --otp=CODE, -v --version=VERSION, -q, -h --help",
        adds("install i", "-N --no-document, -s --source=URL, -i --install-dir=DIRECTORY, --user-install"),
        removes("uninstall"),
        publishes("push"),
        withdraws("yank"),
    ),
    registry_client(
        "composer", f"{_PLAIN}, --dev, -d --working-dir=DIRECTORY", adds("require req"), removes("remove rm")
    ),
    registry_client(
        "lerna",
        _PLAIN,
        publishes("publish"),
        Program("run", "--scope=PATTERN, --parallel, --stream, --concurrency=N", run=_lerna_run, opaque=True),
    ),
    registry_client("changeset jsr vsce ovsx maturin", _PLAIN, publishes("publish upload"), withdraws("unpublish")),
    registry_client("nuget", _PLAIN, publishes("push"), withdraws("delete")),
    registry_client(
        "dotnet",
        f"{_PLAIN}, -v --version=VERSION, -s --source=URL",
        group("add", adds("package")),
        group("remove", removes("package")),
        group("package", adds("add"), removes("remove")),
        group("nuget", publishes("push"), withdraws("delete")),
        ENTITY_FRAMEWORK,
        Program(
            "build test format",
            "-c --configuration=NAME, -f --framework=NAME, -v --verbosity=LEVEL, --filter=PATTERN, --no-build,"
            "--no-restore, --nologo, --verify-no-changes",
            opaque=True,
            builds=True,
        ),
    ),
    registry_client(
        "dart flutter", f"-n {_PLAIN}", group("pub", adds("add", "--dev"), removes("remove"), publishes("publish"))
    ),
    registry_client(
        "mix",
        _PLAIN,
        publishes("hex.publish"),
        *ECTO,
        Program(
            "test compile format",
            "--only=TAG, --failed, --stale, --trace, --cover, --check-formatted, --warnings-as-errors",
            opaque=True,
            builds=True,
        ),
    ),
    registry_client("pod", _PLAIN, group("trunk", publishes("push"), withdraws("delete"))),
)
