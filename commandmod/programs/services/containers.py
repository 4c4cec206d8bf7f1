"""docker, podman and compose."""

from __future__ import annotations

from commandmod.languages.databases.statements import is_throwaway
from commandmod.model import values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.copying import copy_between_machines
from commandmod.programs.services.inside import execute, run_container
from commandmod.programs.tables import Row, creates, deletes, group, local, modifies, reads, table

_LISTING = "-a --all, -f --filter=X, --format=X, --no-trunc, -q --quiet"
_LOGS = "-f --follow, --since=X, --until=X, -n --tail=N, -t --timestamps, --details, --no-color, --no-log-prefix"
_PRUNING = "-a --all, -f --force, --volumes, --filter=X"
_PROCESS = (
    "-d --detach, -i --interactive, -t --tty, -e --env=X, --env-file=FILE, -u --user=X, -w --workdir=X, --privileged"
)
_WITH_VALUE = (
    "add-host annotation cap-add cap-drop cgroupns cpus cpuset-cpus device dns expose gpus group-add health-cmd "
    "health-interval health-retries health-timeout ip ipc link log-driver log-opt memory-swap network-alias pid "
    "pids-limit platform pull restart runtime security-opt shm-size stop-signal stop-timeout sysctl tmpfs ulimit userns"
)
_RUNNING = (
    f"{_PROCESS}, -v --volume=MOUNT, --mount=MOUNT, --volumes-from=X, --entrypoint=X, --name=X, --rm, -p --publish=X,"
    "-P --publish-all, -l --label=X, -m --memory=X, -h --hostname=X, --network --net=X, -a --attach=X, -q --quiet,"
    "-c --cpu-shares=N, --init, --read-only, --no-healthcheck, --cidfile=WRITE,"
) + ",".join(f"--{name}=X" for name in _WITH_VALUE.split())
_COMPOSE = (
    "-f --file=SOURCE, -p --project-name=NAME, --project-directory=DIRECTORY, --profile=NAME, --env-file=PATH,"
    "--progress=MODE, --ansi=WHEN, --dry-run, --help"
)
_NARROWING = ("-f", "--filter", "-l", "--latest", "-n", "--last")


def _remove_containers(call: Call) -> Outcome:
    """Removing one by name is everyday work. Removing all that `docker ps` lists takes other projects' too."""
    producers = call.producers(call.operands)
    lists = [each.words[1:] for each in producers if each.bin == call.name]
    filtered = any(each.bin in ("grep", "rg", "head", "tail", "awk") for each in producers)
    every = any(_lists_all(words) for words in lists) and not filtered
    loss = "every container on this machine, with what it has written" if every else ""
    return Row(Does.DELETE, "container", loss)(call)


def _lists_all(words: tuple[Value, ...]) -> bool:
    options = [values.prefix(word).partition("=")[0] for word in words if values.prefix(word).startswith("-")]
    narrowed = any(
        each in _NARROWING or (each[1:2] != "-" and not {"f", "l", "n"}.isdisjoint(each)) for each in options
    )
    return "compose" not in words and not narrowed


def _remove_volumes(call: Call) -> Outcome:
    spare = call.operands and all(map(is_throwaway, call.operands))
    return Row(Does.DELETE, "volume", "" if spare else "the data in the volume {}")(call)


def _prune_system(call: Call) -> Outcome:
    volumes = ", and the data in unused volumes" if call.options.has("volumes") else ""
    return Row(Does.DELETE, "system", f"what every stopped container on this machine has written{volumes}")(call)


def _down(call: Call) -> Outcome:
    project = call.options.value("project-name") or call.variable("COMPOSE_PROJECT_NAME")
    names = [project] if project else [values.basename(path) for path in call.options.values("file")]
    if call.options.has("volumes"):
        spare = names and all(map(is_throwaway, names))
        Row(Does.DELETE, "volume", "" if spare else "the data in the project's volumes", when="volumes")(call)
    return Row(Does.DELETE, "compose")(call)


def _copy(call: Call) -> Outcome:
    fetches = call.operands and ":" in values.prefix(call.operands[0])
    Row(Does.READ if fetches else Does.MODIFY, "container")(call)
    return copy_between_machines(call, recursive=True, over_network=False)


def _runs(names: str, options: str) -> Program:
    return Program(names, options, order="first", run=execute if names == "exec" else run_container)


_CONTAINER = (
    _runs("exec", _PROCESS),
    _runs("run", _RUNNING),
    Program("cp", "-a --archive, -L --follow-link, -q --quiet", run=_copy),
    Program("rm remove", "-f --force, -v --volumes", run=_remove_containers),
    creates("create", _RUNNING, resource="container"),
    reads("logs", _LOGS, resource="container"),
    reads("top", resource="container", beyond="may print the environment of processes"),
    reads("port diff wait stats", "--no-stream, --format=X, -a --all", resource="container"),
    reads("inspect", "-f --format=X, --type=X", resource="container", beyond="prints a container's environment"),
    modifies(
        "start stop restart kill pause unpause rename", "-t --time --timeout=N, -s --signal=X", resource="container"
    ),
)
_IMAGE = (
    creates(
        "build",
        "-f --file=PATH, -t --tag=X, --target=X, --build-arg=X, --platform=X, --no-cache, --push",
        resource="image",
        opaque=True,
    ),
    creates("pull tag load import commit", "-q --quiet, --platform=X, -i --input=READ", resource="image"),
    modifies("push", "-a --all-tags, -q --quiet", resource="image"),
    reads("save export", "-o --output=WRITE", resource="image", beyond="hands out all the files that it holds"),
    reads("history", _LISTING, resource="image"),
)
_COMPOSE_COMMANDS = (
    _runs("exec", f"{_PROCESS}, -T --no-tty --no-TTY, --index=N"),
    _runs("run", f"{_RUNNING}, -T --no-tty --no-TTY, --no-deps, --build, --service-ports, --remove-orphans"),
    Program("cp", "-a --archive, -L --follow-link", run=_copy),
    Program("down", "-v --volumes, --rmi=WHICH, --remove-orphans, -t --timeout=SECONDS", run=_down),
    reads(
        "ps ls images top port version", "-a --all, --filter=X, --format=X, -q --quiet, --services", resource="compose"
    ),
    reads("logs", _LOGS, resource="compose"),
    reads("config convert", "-o --output=WRITE", resource="compose", beyond="prints the project's variables"),
    modifies("up start restart build pull push create watch", "-d --detach, --build", resource="compose", opaque=True),
    modifies("stop kill pause unpause", "-t --timeout=SECONDS, -s --signal=X", resource="compose"),
    deletes("rm", "-f --force, -s --stop, -v --volumes", resource="compose"),
)

PROGRAMS = (
    table(
        "docker podman nerdctl",
        "-H --host=CONFIG, -c --context=CONFIG, --config=CONFIG, -l --log-level=LEVEL, -D --debug, --tls, --help",
        *_CONTAINER,
        *_IMAGE,
        reads("ps", f"{_LISTING}, -n --last=N, -l --latest, -s --size", resource="container"),
        reads("images", f"{_LISTING}, --digests", resource="image"),
        reads("search", _LISTING, resource="image", beyond="asks the registry that its term names"),
        reads("info version events", "-f --format=X", resource="system"),
        deletes("rmi", "-f --force", resource="image"),
        local("login logout", "-u --username=X, -p --password=X, --password-stdin", opaque=True),
        group(
            "container",
            *_CONTAINER,
            reads("ls list ps", f"{_LISTING}, -n --last=N, -l --latest, -s --size"),
            deletes("prune", _PRUNING),
        ),
        group("image", *_IMAGE, reads("ls list inspect", _LISTING), deletes("rm remove rmi prune", _PRUNING)),
        group(
            "volume",
            reads("ls list inspect", _LISTING),
            creates("create"),
            Program("rm remove", "-f --force", run=_remove_volumes),
            deletes("prune", _PRUNING, loss="the data in every volume that no container uses"),
        ),
        group("network", reads("ls list inspect", _LISTING), creates("create"), deletes("rm remove prune", _PRUNING)),
        group(
            "system",
            reads("df info events", "-v --verbose, --format=X"),
            Program("prune", _PRUNING, run=_prune_system),
            deletes("reset", "-f --force", loss="every container, image and volume on this machine"),
        ),
        group("buildx builder", *_IMAGE, deletes("rm prune", _PRUNING), reads("ls version du")),
        group("context", reads("ls list show", _LISTING)),
        group("compose", *_COMPOSE_COMMANDS, options=_COMPOSE),
        summary="Its commands. Walks what `exec` and `run` run, and follows `run -v` back to this machine's files.",
    ),
    table("docker-compose podman-compose", _COMPOSE, *_COMPOSE_COMMANDS, summary="As `docker compose`."),
)
