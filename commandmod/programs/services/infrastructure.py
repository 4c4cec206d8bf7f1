"""Tools that bring a cloud into line with code. They run that code or its providers, so they stay opaque."""

from __future__ import annotations

from commandmod.model.actions import Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.tables import Row, deletes, group, is_on, local, modifies, reads, table

_ALL = "every resource that the configuration manages, with its data"


def _apply(call: Call) -> Outcome:
    return _destroy(call) if is_on(call.options, "destroy") else Row(Does.MODIFY, "resources", opaque=True)(call)


def _destroy(call: Call) -> Outcome:
    loss = "the resources of -target and all that depend on them" if call.options.has("target") else _ALL
    return Row(Does.DELETE, "resources", loss, opaque=True)(call)


def _either_dashes(names: str) -> str:
    return ",".join(f"-{each.partition('=')[0]} --{each}" for each in names.split())


_TERRAFORM = (
    reads("plan show output graph providers console", resource="resources", opaque=True),
    Program("apply apply-all", run=_apply),
    Program("destroy destroy-all", run=_destroy),
    modifies("import taint untaint refresh force-unlock test", resource="state", opaque=True),
    local("init get validate fmt login logout version", opaque=True),
    group(
        "state",
        reads("list show pull", opaque=True),
        modifies("mv rm replace-provider", opaque=True),
        deletes("push", loss="the state that it replaces", when="force", opaque=True),
    ),
    group(
        "workspace",
        local("list show select", opaque=True),
        deletes("delete", loss="the state of the workspace {}", when="force", opaque=True),
    ),
)
_SUMMARY = "Whether it plans, applies or destroys. It stays opaque."

PROGRAMS = (
    table(
        "terraform tofu terragrunt",
        _either_dashes(
            "chdir=DIRECTORY var=SETTING var-file=PATH target=ADDRESS replace=ADDRESS state=PATH out=PATH "
            "parallelism=N lock-timeout=TIME destroy auto-approve no-color json lock input refresh refresh-only "
            "compact-warnings force"
        )
        + ", -h -help --help, --all, --working-dir --terragrunt-working-dir=DIRECTORY, --non-interactive",
        *_TERRAFORM,
        group("run-all run", *_TERRAFORM),
        summary=_SUMMARY,
    ),
    table(
        "pulumi",
        "-C --cwd=DIRECTORY, -s --stack=NAME, -t --target=URN, -m --message=TEXT, -v --verbose=N, --color=WHEN,"
        "-y --yes, -f --skip-preview, --force, --non-interactive, --dry-run --preview-only, -h --help",
        Program("destroy down dn", run=_destroy),
        summary=_SUMMARY,
    ),
    table(
        "cdk cdktf",
        "-a --app=COMMAND_LINE, -c --context=SETTING, --profile=NAME, -r --role-arn=ARN, -o --output=DIRECTORY, --all,"
        "-f --force, -v --verbose, -h --help",
        local("synth synthesize init doctor", opaque=True),
        summary=_SUMMARY,
    ),
)
