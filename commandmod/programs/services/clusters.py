"""kubectl and helm."""

from __future__ import annotations

from functools import partial

from commandmod.model import content, values
from commandmod.model.actions import Does
from commandmod.model.values import Outcome, Value
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.network.copying import copy_between_machines
from commandmod.programs.sending import print_credential
from commandmod.programs.tables import Row, creates, deletes, group, local, modifies, reads, table
from commandmod.shell.context import Machine

_ALIASES = (
    "pod po, service svc, deployment deploy, namespace ns, node no, configmap cm, statefulset sts, daemonset ds, "
    "replicaset rs, cronjob cj, ingress ing ingresses, event ev, serviceaccount sa, persistentvolume pv, "
    "persistentvolumeclaim pvc, customresourcedefinition crd, horizontalpodautoscaler hpa, job, secret"
)
_KINDS = {alias: names.split()[0] for names in _ALIASES.split(",") for alias in names.split()}
_REMADE = ("pod", "job", "replicaset", "event")  # by what controls them, or by running them again
_LOCAL_CLUSTERS = ("kind-", "k3d-", "minikube", "docker-desktop", "rancher-desktop", "orbstack", "colima")


def _kinds(call: Call) -> list[Value]:
    """As in `get pods,svc` and `delete deploy/web svc/web`. Those in a manifest are not known."""
    named = [values.prefix(word).partition("/")[0] for word in call.operands if "/" in values.prefix(word)]
    first = call.operands[0] if call.operands else values.UNKNOWN
    if not named and not isinstance(first, str):
        return [values.UNKNOWN]
    names = (name.partition(".")[0].lower() for name in named or str(first).split(","))
    return list(dict.fromkeys(_KINDS.get(name) or _KINDS.get(name[:-1]) or name.removesuffix("s") for name in names))


def _on_kinds(does: Does, call: Call) -> Outcome:
    for kind in _kinds(call):
        Row(does)(call, kind)
    return None


def _get(call: Call) -> Outcome:
    output = values.show(call.options.value("output") or "")
    shows_data = output not in ("", "wide", "name") and ("metadata" not in output or ".data" in output)
    if "file" in output.partition("=")[0]:
        call.incomplete(f"{call.name} reads the layout of its output from a file")
    if "secret" in _kinds(call) and output not in ("", "wide", "name"):  # an annotation may hold a copy of its data
        call.incomplete(f"what {call.name} prints may be a secret")
    if "secret" in _kinds(call) and (shows_data or call.options.has("template")):
        print_credential(call, f"{call.name} secret")
    elif shows_data and values.UNKNOWN in _kinds(call):
        call.incomplete(f"what {call.name} prints may be a secret")
    return _on_kinds(Does.READ, call)


def _delete(call: Call) -> Outcome:
    every = call.options.has("all", "all-namespaces")
    what = "every one of the cluster's {}" if every else "the cluster's {}"
    if manifests := call.options.values("filename", "kustomize"):
        what = f"all that {values.show(manifests[0])} describes in the cluster"
    for kind in _kinds(call):
        spare = (kind in _REMADE and not every) or _is_local(call)
        Row(Does.DELETE, loss="" if spare else what)(call, kind)
    return None


def _uninstall(call: Call) -> Outcome:
    return Row(Does.DELETE, "release", "" if _is_local(call) else "the release {} with all that it installed")(call)


def _is_local(call: Call) -> bool:
    return values.prefix(call.options.value("context", "kube-context") or "").startswith(_LOCAL_CLUSTERS)


def _execute(call: Call) -> Outcome:
    Row(Does.MODIFY, "pod")(call)
    call.incomplete("the programs in a container are not known")
    if len(call.operands) > 1:
        stdin = call.stdin(partly=True) if call.options.has("stdin") else content.EMPTY
        pod = Machine(values.basename(call.operands[0]), stdin, ".", {}, contained=True)
        call.run_on(pod, call.operands[call.options.separator or 1 :])
    return None


def _run_pod(call: Call) -> Outcome:
    if start := call.options.separator:
        pod = Machine(call.operands[0], call.stdin(partly=True), ".", {}, contained=True, new="run" in call.words[:3])
        call.run_on(pod, call.operands[start:])
    return Row(Does.CREATE, "pod", opaque=True)(call)


def _copy(call: Call) -> Outcome:
    Row(Does.READ if ":" in values.prefix(call.operands[0] if call.operands else "") else Does.MODIFY, "pod")(call)
    return copy_between_machines(call, recursive=True, over_network=False)


def _by_kind(does: Does, names: str, options: str = "") -> Program:
    return Program(names, options, run=partial(_on_kinds, does))


_SELECTING = "--field-selector=X, --show-labels, --sort-by=X, --no-headers, --ignore-not-found, -w --watch"
_CHART = "-f --values=SEND_FILE, --set=SEND, --set-string=SEND, --create-namespace, -i --install, --atomic"

PROGRAMS = (
    table(
        "kubectl oc",
        "-n --namespace=NAME, --context=NAME, --cluster=NAME, --user=NAME, --kubeconfig=CONFIG, -s --server=CONFIG,"
        "--token=TEXT, --as=NAME, --request-timeout=TIME, -v --v=LEVEL, -o --output=FORMAT, -l --selector=QUERY,"
        "-c --container=NAME, -k --kustomize=CONFIG, -f --filename=UPLOAD, -A --all-namespaces, --all, --force,"
        "--grace-period=SECONDS, --timeout=TIME, --dry-run[=MODE], --insecure-skip-tls-verify, -i --stdin, -t --tty,"
        "-h --help",
        Program("get", f"{_SELECTING}, -L --label-columns=X, --template=X", run=_get),
        Program("delete", f"{_SELECTING}, --wait, --now, --cascade[=HOW], -R --recursive", run=_delete),
        Program("exec rsh", "-q --quiet", run=_execute),
        Program("cp", run=_copy),
        _by_kind(Does.READ, "describe top explain wait", "--for=X, --sort-by=X, --containers"),
        _by_kind(Does.CREATE, "create expose", "--from-file=UPLOAD, --from-env-file=SEND_FILE, --from-literal=SEND"),
        _by_kind(Does.MODIFY, "apply replace", "--server-side, -R --recursive"),
        _by_kind(Does.MODIFY, "scale autoscale patch label annotate taint", "--replicas=N, -p --patch=SEND, --type=X"),
        reads(
            "logs",
            "-f --follow, -p --previous, --tail=N, --since=X, --since-time=X, --timestamps, --all-containers, --prefix",
            resource="pod",
        ),
        reads("version api-resources api-versions cluster-info events", "--client", resource="cluster"),
        reads("diff kustomize port-forward proxy", resource="cluster", opaque=True),
        Program("run debug", "--image=X, --restart=X, --rm, --command, --env=X", run=_run_pod),
        modifies("edit set attach", resource="resources", opaque=True),
        modifies("cordon uncordon", resource="node"),
        deletes("drain", resource="node", loss="the running pods of the node {}"),
        group(
            "rollout",
            _by_kind(Does.READ, "status history", "-w --watch"),
            _by_kind(Does.MODIFY, "restart undo pause resume", "--to-revision=N"),
        ),
        group("auth", reads("can-i whoami", "--list")),
        group(
            "config",
            local("current-context get-contexts get-clusters"),
            local("view", "--minify, --raw, --flatten", prints="kubectl config", when="raw flatten"),
            local("use-context use set-context unset delete-context delete-cluster delete-user", opaque=True),
        ),
        summary="Its commands, by the kind of resource. Walks what `exec` runs.",
    ),
    table(
        "helm",
        "-n --namespace=NAME, --kube-context=NAME, --kubeconfig=CONFIG, -f --values=PATH, --set=SETTING, --debug,"
        "--version=VERSION, --timeout=TIME, -o --output=FORMAT, --dry-run[=MODE], --wait, --force, -h --help",
        reads("list ls status history hist", "-A --all-namespaces, -a --all, -q --short, --max=N", resource="release"),
        reads("get", resource="release", beyond="prints a release's values, which may be secret"),
        creates("install", _CHART, resource="release", opaque=True),
        modifies("upgrade rollback test", _CHART, resource="release", opaque=True),
        Program("uninstall delete del un", "--keep-history, --no-hooks, --ignore-not-found", run=_uninstall),
        modifies("push", resource="chart", opaque=True),
        local("version", "--short"),
        local("template lint show search repo dependency dep package create pull plugin registry env", opaque=True),
        summary="Its commands on releases. Those on charts are opaque.",
    ),
)
