"""aws, gcloud and az. The commands that are commonest or print a credential have rows. Others go by their verbs."""

from __future__ import annotations

from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.services.storage import GCLOUD_STORAGE, S3
from commandmod.programs.tables import Row, creates, deletes, group, local, modifies, reads, table


def _reading(service: str, commands: str, with_values: str = "", *others: Program) -> Program:
    return group(service, reads(commands, ",".join(f"--{name}=X" for name in with_values.split())), *others)


def _listing(*path: str) -> Program:
    inner = _listing(*path[1:]) if path[1:] else reads("list ls")
    return group(path[0], inner)


def _compute_ssh(call: Call) -> Outcome:
    words = call.options.values("command") or [each for each in call.operands[1:] if values.prefix(each) != "-t"]
    if call.operands and words:
        call.run_elsewhere(call.operands[0], values.join(" ", words), call.stdin(partly=True))
    return Row(Does.MODIFY, "compute", opaque=True)(call)


_AWS = (
    S3,
    _reading(
        "sts",
        "get-caller-identity",
        "",
        reads("get-session-token get-federation-token assume-role", prints="aws sts", opaque=True),
    ),
    _reading(
        "ec2",
        "describe-instances describe-images describe-volumes describe-snapshots describe-vpcs describe-subnets "
        "describe-security-groups describe-regions",
        "filters instance-ids owners",
    ),
    _reading("s3api", "list-buckets list-objects list-objects-v2 head-object head-bucket", "bucket key prefix"),
    _reading("rds", "describe-db-instances describe-db-clusters describe-db-snapshots", "db-instance-identifier"),
    _reading("cloudformation", "describe-stacks describe-stack-events list-stacks", "stack-name"),
    _reading("ecs", "list-clusters list-services list-tasks describe-services", "cluster services"),
    _reading("eks", "list-clusters describe-cluster", "name", local("get-token", prints="aws eks", opaque=True)),
    _reading("dynamodb", "list-tables describe-table", "table-name"),
    _reading(
        "logs",
        "describe-log-groups describe-log-streams filter-log-events get-log-events tail",
        "log-group-name log-stream-name filter-pattern start-time since",
    ),
    _reading(
        "iam",
        "list-users list-roles get-user get-role",
        "",
        creates("create-access-key", prints="aws iam", opaque=True),
    ),
    _reading(
        "secretsmanager",
        "list-secrets describe-secret",
        "secret-id",
        reads("get-secret-value batch-get-secret-value", "--secret-id=X", prints="aws secretsmanager"),
    ),
    group(
        "ssm",
        reads(
            "get-parameter get-parameters get-parameters-by-path",
            "--name=X, --names=X, --path=X, --with-decryption",
            prints="aws ssm",
            when="with-decryption",
        ),
    ),
    group(
        "configure",
        local("list list-profiles"),
        local("export-credentials", "--format=X", prints="aws configure"),
        group("get", local("aws_secret_access_key aws_session_token", prints="aws configure"), local("region output")),
    ),
)
_GCLOUD = (
    GCLOUD_STORAGE,
    group("compute", _listing("instances"), Program("ssh", "--command=CODE", run=_compute_ssh)),
    _listing("container", "clusters"),
    _listing("sql", "instances"),
    _listing("projects"),
    group("config", local("list get get-value"), local("set unset", opaque=True)),
    group("auth", local("list"), local("print-access-token print-identity-token", prints="gcloud auth")),
    group("secrets", reads("list"), group("versions", reads("access", "--secret=X", prints="gcloud secrets"))),
    local("version"),
)
_AZ = (
    _listing("group"),
    _listing("vm"),
    _listing("resource"),
    group(
        "account", local("list show"), local("get-access-token", prints="az account"), local("set clear", opaque=True)
    ),
    group("keyvault", group("secret", reads("show", "--vault-name=X", prints="az keyvault"))),
    group(
        "storage",
        group("account", group("keys", reads("list", "--account-name=X", prints="az storage"))),
        group("blob", modifies("upload upload-batch", "-f --file=SEND_FILE, -s --source=UPLOAD", opaque=True)),
    ),
    group("deployment", group("group", deletes("delete", opaque=True))),
    local("version"),
)
_SUMMARY = "Its commonest commands, and those that print a credential. Others are known by their verbs, and opaque."

PROGRAMS = (
    table(
        "aws",
        "--profile=NAME, --region=NAME, --output=FORMAT, --query=QUERY, --endpoint-url=CONFIG, --color=WHEN, --debug,"
        "--ca-bundle=PATH, --cli-read-timeout=SECONDS, --cli-connect-timeout=SECONDS, --no-cli-pager, --no-paginate,"
        "--no-sign-request, --no-verify-ssl, --recursive, --force, --delete, --dry-run --dryrun, --no-dry-run,"
        "--include=GLOB, --exclude=GLOB, --max-items=N, --help",
        *_AWS,
        summary=_SUMMARY,
    ),
    table(
        "gcloud",
        "--project=NAME, --account=NAME, --configuration=NAME, --format=FORMAT, --filter=QUERY, --verbosity=LEVEL,"
        "--zone=NAME, --region=NAME, --impersonate-service-account=NAME, -q --quiet, -r -R --recursive, --limit=N,"
        "--dry-run, -h --help",
        *_GCLOUD,
        summary=_SUMMARY,
    ),
    table(
        "az",
        "--subscription=NAME, -g --resource-group=NAME, -n --name=NAME, -o --output=FORMAT, --query=QUERY, -y --yes,"
        "--no-wait, --debug, --verbose, --only-show-errors, --dry-run --dryrun, -h --help",
        *_AZ,
        summary=_SUMMARY,
    ),
)
