"""Container and cluster tools."""

from __future__ import annotations

from commandmod.programs.services.remote import remote

_COMPOSE = (
    "-f --file=PATH, -p --project-name=NAME, --project-directory=DIRECTORY, --profile=NAME, --env-file=PATH,"
    "--progress=MODE, --ansi=WHEN, --dry-run, --help"
)
_DOWN = remote("down", "-v --volumes, --rmi=WHICH, --remove-orphans, -t --timeout=SECONDS")
_PRUNE = remote("prune", "-a --all, -f --force, --volumes, --filter=QUERY")
_REMOVE = remote("rm remove rmi", "-f --force, -v --volumes")

PROGRAMS = (
    remote(
        "kubectl oc",
        "-n --namespace=NAME, --context=NAME, --cluster=NAME, --user=NAME, --kubeconfig=PATH, -s --server=URL,"
        "--token=TEXT, --as=NAME, --request-timeout=TIME, -v --v=LEVEL, -o --output=FORMAT, -l --selector=QUERY,"
        "-c --container=NAME, -k --kustomize=DIRECTORY, -f --filename=PATH, -A --all-namespaces, --all, --force,"
        "--grace-period=SECONDS, --timeout=TIME, --dry-run[=MODE], --insecure-skip-tls-verify, -i --stdin, -t --tty,"
        "-h --help",
    ),
    remote(
        "helm",
        "-n --namespace=NAME, --kube-context=NAME, --kubeconfig=PATH, -f --values=PATH, --set=SETTING, --debug,"
        "--version=VERSION, --timeout=TIME, -o --output=FORMAT, --dry-run[=MODE], --wait, --force, -h --help",
    ),
    remote(
        "docker podman",
        "-H --host=URL, -c --context=NAME, --config=DIRECTORY, -l --log-level=LEVEL, -D --debug, --tls, --help",
        remote("compose", _COMPOSE, _DOWN),
        remote("system volume image container network builder", "", _PRUNE, _REMOVE),
        remote("run create", "--privileged, --rm, -v --volume=MOUNT, -e --env=SETTING, -p --publish=PORT, --name=NAME"),
        _REMOVE,
    ),
    remote("docker-compose", _COMPOSE, _DOWN),
)
