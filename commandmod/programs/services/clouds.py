"""Cloud consoles and infrastructure tools."""

from __future__ import annotations

from commandmod.programs.services.remote import remote

# Terraform takes each of these with one dash or two.
_TERRAFORM = (
    "chdir=DIRECTORY var=SETTING var-file=PATH target=ADDRESS replace=ADDRESS state=PATH out=PATH parallelism=N "
    "lock-timeout=TIME destroy auto-approve no-color json lock input refresh refresh-only compact-warnings force"
)

PROGRAMS = (
    remote(
        "terraform tofu terragrunt",
        ",".join(f"-{each.partition('=')[0]} --{each}" for each in _TERRAFORM.split())
        + ", -h -help --help, --all, --working-dir --terragrunt-working-dir=DIRECTORY, --non-interactive",
    ),
    remote(
        "pulumi",
        "-C --cwd=DIRECTORY, -s --stack=NAME, -t --target=URN, -m --message=TEXT, -v --verbose=N, --color=WHEN,"
        "-y --yes, -f --skip-preview, --force, --non-interactive, --dry-run --preview-only, -h --help",
    ),
    remote(
        "cdk",
        "-a --app=COMMAND_LINE, -c --context=SETTING, --profile=NAME, -r --role-arn=ARN, -o --output=DIRECTORY, --all,"
        "-f --force, -v --verbose, -h --help",
    ),
    remote(
        "aws",
        "--profile=NAME, --region=NAME, --output=FORMAT, --query=QUERY, --endpoint-url=URL, --color=WHEN, --debug,"
        "--ca-bundle=PATH, --cli-read-timeout=SECONDS, --cli-connect-timeout=SECONDS, --no-cli-pager, --no-paginate,"
        "--no-sign-request, --no-verify-ssl, --recursive, --force, --delete, --dryrun, --dry-run, --no-dry-run,"
        "--include=GLOB, --exclude=GLOB",
    ),
    remote(
        "gcloud",
        "--project=NAME, --account=NAME, --configuration=NAME, --format=FORMAT, --filter=QUERY, --verbosity=LEVEL,"
        "--zone=NAME, --region=NAME, --impersonate-service-account=NAME, -q --quiet, -r -R --recursive, -h --help",
    ),
    remote("gsutil", "-m, -q, -D, -o=SETTING, -h=HEADER, -u=PROJECT, -i=ACCOUNT, -r -R --recursive, -f, -a"),
    remote(
        "az",
        "--subscription=NAME, -g --resource-group=NAME, -n --name=NAME, -o --output=FORMAT, --query=QUERY, -y --yes,"
        "--no-wait, --debug, --verbose, --only-show-errors, -h --help",
    ),
    remote(
        "gh",
        "-R --repo=NAME, --title=TEXT, --body=TEXT, --body-file=READ, --notes=TEXT, --notes-file=READ, --json=FIELDS,"
        "--jq=QUERY, -X --method=NAME, --hostname=HOST, --search=TEXT, --yes, --admin, --help",
        summary="Reads `--body-file` and `--notes-file`.",
    ),
)
