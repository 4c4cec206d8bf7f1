"""go, cargo, and the compilers that write the file of their `-o`."""

from __future__ import annotations

from commandmod.model import content, values
from commandmod.model.actions import ActionKind, Does
from commandmod.model.values import Outcome
from commandmod.programs.building import is_own_folder, note_build
from commandmod.programs.call import Call
from commandmod.programs.declaration import Program
from commandmod.programs.development.running import builder, builders, follow_outputs, task
from commandmod.programs.packages.rows import adds, publishes, removes, withdraws
from commandmod.programs.roles import follow, follow_roles
from commandmod.world.protocols import Kind


def _compile(call: Call) -> Outcome:
    follow_outputs(call)
    if (path := call.options.value("o")) is None or path == "-" or not _is_spelled(call, "-o"):
        return None
    if call.stat(path).kind is not Kind.DIRECTORY and not values.suffix(path).endswith("/"):
        is_text = call.options.has("E", "S")
        call.write(path, None if is_text else content.COMPILED, optional=True, parents=call.name == "go")
    elif not is_own_folder(call, path):
        call.own_run.builds = False
    return None


def _is_spelled(call: Call, option: str) -> bool:
    """An option that we don't know, such as `-xmode`, is scanned as a cluster of letters."""
    return any(values.prefix(word).startswith(option) for word in call.words)


def _go(call: Call) -> Outcome:
    directory = call.options.value("C")
    return (directory is None or call.enter(directory) is not False) and follow_roles(call)


def _go_env(call: Call) -> Outcome:
    """`-w` and `-u` change the user's settings."""
    if call.options.undeclared or call.options.has("w", "u"):
        return call.opaque()
    if call.output_used and not call.options.given and call.operands in (["GOPATH"], ["GOMODCACHE"]):
        folder = _go_path(call)
        call.out(folder and folder + ("\n" if call.operands == ["GOPATH"] else "/pkg/mod\n"))
    return None


def _go_path(call: Call) -> str | None:
    """`~/go`, unless a variable or go's own settings may name another place."""
    scope, home = call.state.scope, call.variable("HOME")
    if call.world.blind or not isinstance(home, str) or not scope.inherits:
        return None
    usual = {"GOPATH": f"{home}/go", "GOMODCACHE": f"{home}/go/pkg/mod", "XDG_CONFIG_HOME": f"{home}/.config"}
    for name in (*usual, "GOENV"):
        value = scope.variables[name].held if name in scope.variables else call.world.inherited.get(name, "")
        if value not in ("", usual.get(name, "")):
            return None
    for path in (f"{home}/.config/go/env", f"{home}/Library/Application Support/go/env"):
        text = "" if call.stat(path).kind is Kind.ABSENT else call.peek(path).text()
        if not isinstance(text, str) or "GOPATH" in text or "GOMODCACHE" in text:
            return None
    return usual["GOPATH"]


def _go_mod_tidy(call: Call) -> Outcome:
    """It adds and removes dependencies. A project's own recipe runs it to check that there are none to."""
    if call.options.has("diff") or call.own_run.in_recipe:
        note_build(call)
    return None


def _go_packages(call: Call) -> Outcome:
    """It reads the sources of packages, and fetches into its cache those that go.mod names."""
    if call.options.undeclared:
        return call.opaque()
    if call.variable("GOCACHE") is not None:
        call.incomplete("go fills the folder that GOCACHE names")
    for package in call.operands or ["."]:
        if isinstance(package, str) and package.startswith((".", "/")):
            call.read_tree(package.removesuffix("/..."))
        else:
            call.act(ActionKind.PACKAGE, Does.READ, package, optional=True)
            if "@" in values.show(package):
                call.incomplete("go may ask the host that the module's path names")
    return None


def _cargo(call: Call) -> Outcome:
    toolchain = call.operands and values.prefix(call.operands[0]).startswith("+")
    outcome = follow(call, call.program, call.operands[1:]) if toolchain else follow_roles(call)
    if toolchain and "/" in values.show(call.invocation.words[1]):
        call.own_run.builds = False
    return outcome


def _compiler(names: str, options: str, summary: str = "") -> Program:
    return Program(names, options, run=_compile, opaque=True, builds=True, summary=summary)


_GO_BUILDING = (
    "-o=OUTPUT, -a, -n, -v, -x, -p=N, -race, -msan, -asan, -cover, -covermode=HOW, -coverpkg=PATTERN,"
    "-tags --tags=TAGS,"
    "-json, -trimpath, -mod=HOW, -modfile=FILE, -buildvcs, -buildmode=HOW, -gcflags=FLAGS, -ldflags=FLAGS, -work,"
    "-toolexec=PROGRAM, -vettool=PROGRAM, -exec=PROGRAM, -overlay=CODE"
)
_GO_TESTING = (
    f"{_GO_BUILDING}, -c, -run=PATTERN, -skip=PATTERN, -list=PATTERN, -bench=PATTERN, -benchmem, -benchtime=N,"
    "-count=N, -timeout=N, -short, -failfast, -parallel=N, -cpu=N, -shuffle=N, -vet=NAMES, -fuzz=PATTERN,"
    "-fuzztime=N, -fullpath, -coverprofile=WRITE, -cpuprofile=WRITE, -memprofile=WRITE, -trace=WRITE, -outputdir=CODE"
)
_CARGO = "--config=CODE, -Z=CODE, --color=WHEN, -q --quiet, -v --verbose, --locked, --frozen, --offline"
_CARGO_PACKAGES = "-p --package=NAME, --manifest-path=FILE, -F --features=LIST, --target=TRIPLE, -r --release"
_CARGO_BUILDING = (
    f"{_CARGO}, {_CARGO_PACKAGES}, --workspace --all, --exclude=NAME, --all-targets, --all-features, --lib, --bins,"
    "--no-default-features, --bin=NAME, --test=NAME, --tests, --example=NAME, --examples, --benches, --bench=NAME,"
    "--doc, --profile=NAME, -j --jobs=N, --no-run, --no-fail-fast, --message-format=FORMAT, --no-deps, --check,"
    "--keep-going, --fix, --allow-dirty, --allow-staged, --depth=N, --document-private-items"
)
_C = (
    "-o=OUTPUT, -c, -S, -E, -v, -w, -s, -D=MACRO, -U=MACRO, -I=PATTERN, -L=PATTERN, -l=NAME, -x=LANGUAGE, -std=NAME,"
    "-O[=N], -g[=N], -W[=NAME], -f[=NAME], -m[=NAME], -M[=KIND], -MF=WRITE, -MT=NAME, -shared, -static, -pthread,"
    "-pipe, -pedantic, -ansi, -rdynamic, -nostdlib, -no-pie, -pie, -isystem=PATTERN, -include=FILE, -arch=NAME,"
    "-framework=NAME, -B=PROGRAM, -wrapper=PROGRAM, -fplugin=PROGRAM, -fuse-ld=PROGRAM, -specs=PROGRAM, -Xclang=CODE,"
    "-Xlinker=CODE"
)

PROGRAMS = (
    Program(
        "go",
        "-C=DIRECTORY",
        subcommands=(
            _compiler("build vet", _GO_BUILDING),
            _compiler("test", _GO_TESTING),
            builder("fmt", "-n, -x"),
            Program("env", "-json, -changed, -w, -u", run=_go_env, lenient=True),
            Program(
                "list", "-m, -f=FORMAT, -json, -deps, -e, -test, -find, -tags=TAGS", run=_go_packages, lenient=True
            ),
            Program("doc", "-all, -src, -short, -u, -c, -cmd", run=_go_packages, lenient=True),
            Program("help", run=lambda call: None, lenient=True),
            builders(
                "mod",
                builder("verify graph why", "-m"),
                Program("tidy", "-v, -e, -diff", run=_go_mod_tidy, opaque=True),
            ),
            builders("tool", builder("cover", "-func=PATTERN")),
            builder("clean", "-testcache, -cache"),
            adds("get install", "-u, -t, -tool, -v"),
        ),
        run=_go,
        lenient=True,
        summary="`build` and `test` may write their `-o`. `env`, `list` and `doc` only read. All else is opaque.",
    ),
    Program(
        "cargo",
        f"{_CARGO}, -C=CODE",
        subcommands=(
            adds("add install", f"{_CARGO_PACKAGES}, --dev, --build, --path=DIRECTORY, --version=VERSION, --dry-run"),
            removes("remove rm uninstall", _CARGO_PACKAGES),
            publishes(
                "publish", f"{_CARGO_PACKAGES}, -n --dry-run, --registry=NAME, --token=TEXT, --allow-dirty, --no-verify"
            ),
            withdraws("yank", "--version --vers=VERSION, --undo, --registry=NAME, --token=TEXT"),
            task("run r", _CARGO_PACKAGES),
            *(
                builder(names, _CARGO_BUILDING)
                for names in ("build b", "check c", "test t", "doc d", "clippy", "fmt", "bench", "tree")
            ),
            builders("nextest", builder("run", _CARGO_BUILDING)),
        ),
        run=_cargo,
        lenient=True,
        summary="Opaque.",
    ),
    _compiler("cc gcc g++ c++ clang clang++ gfortran", _C, "May write its `-o`."),
    _compiler(
        "rustc swiftc",
        "-o=OUTPUT, -O, -g, --edition=YEAR, --test, --crate-type=KIND, -C --codegen=CODE, -Z=CODE",
        "May write its `-o`.",
    ),
)
