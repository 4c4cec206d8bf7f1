"""Which development tools are known whole, and which run only the project's own code."""

import json
import os

import pytest

import commandmod
import filemod
from tests.support.projects import Project

SCRIPTS = {"test": "vitest run", "check": "tsc --noEmit && eslint .", "ship": "tsc && ./upload", "serve": "vite"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {
        "package.json": json.dumps({"scripts": SCRIPTS}),
        "Makefile": "GO = go\ntest:\n\t$(GO) test $(ARGS) ./...\n",
        "justfile": "lint:\n    ruff check .\n",
        "mise.toml": '[tasks]\nvet = "go vet ./..."\n',
        "node_modules/.bin/jest": "",
        "run.sh": "",
    }
    project = Project(tmp_path_factory.mktemp("builds")).write(files)
    (project.root / "out").symlink_to("/etc")
    return project


def nature(project, line):
    env = {**project.env, "PATH": os.defpath}
    forecast = filemod.resolve(commandmod.parse(line), project.root, root=project.root, env=env)
    doubted = [each.cause.run for each in (*forecast.unknowns, *forecast.omissions)]
    building = [each.run for each in forecast.invocations if each.builds]
    return "complete" if forecast.complete else "builds" if all(run in building for run in doubted) else "opaque"


@pytest.mark.parametrize(
    "line",
    """\
go test -race -run 'A|B/c' -count=1 ./...
GOCACHE=/tmp/cache go build -o /tmp/app ./cmd/app
go vet ./... && go mod tidy -diff && golangci-lint run --fix
cargo clippy --all-targets -- -D warnings
cargo +nightly test -p core
pytest -xq tests/test_a.py::test_b
DATABASE_URL=postgres://u:p@localhost:5432/test pytest
python3 -m pytest -k 'a and not b'
uv run --frozen mypy src
ruff format . && biome check --write .
npx jest --ci
node --test
dotnet test --no-build
PYTHONPATH=src pytest
bun test src
npm test
npm test -- --coverage
pnpm check
rtk go test ./...
make test ARGS=-v
just lint
mise run vet
timeout 60 gradle :app:test
tox -e py312,lint
mvn -q clean verify
cargo test -- --nocapture --test-threads=1
go build -o /tmp/ ./...
CGO_ENABLED=0 GOOS=linux SHA=$COMMIT go build ./...
PGHOST=localhost RAILS_ENV=test rspec
gcc -O2 -Wall -o app main.c""".splitlines(),
)
def test_tests_builds_and_linters_are_told(project, line):
    assert nature(project, line) == "builds"


@pytest.mark.parametrize(
    "line",
    """\
go run .
go generate ./...
go test -exec ./other ./...
go vet -vettool=other ./...
go build -ldflags '-extld other' .
GOFLAGS=-toolexec=other go build
go test --unheard-of
go test $PACKAGES
cd .. && go test ./...
go -C .. test
go env -w GOFLAGS=-mod=mod
go list -export ./...
cargo run
cargo --config 'build.rustc="other"' build
pytest /tmp/test_a.py
pytest ../other
pytest -p plugin
PYTHONPATH=/tmp pytest
PATH=/tmp:$PATH; pytest
dotnet run
DATABASE_URL=postgres://db.example.com/shop pytest
python3 -c 'import pytest; pytest.main()'
uv run --with other pytest
uvx ruff check
npx vitest
npx -p other jest
npx jest@latest
pnpm dlx jest
jest --config '{"globalSetup": "x"}'
NODE_OPTIONS='-r other' npm test
npm test --script-shell other
npm run ship
npm run serve
npm view github:someone/package
npm --userconfig other ls
make test GO=other
make test ARGS='-exec other'
make -f /tmp/Makefile
just --shell other lint
gradle publish
mvn deploy
gcc -fplugin=other main.c
gcc @/tmp/options main.c
yarn --version
/tmp/pytest
/tmp/venv/bin/pytest
go build -o /usr/local/bin/ ./...
go build -o .git/hooks/ ./...
pytest out/test_a.py
pytest -- -p plugin
pytest @options
gcc -Wl,-o/etc/x main.c
cargo clippy -- -Clinker=other
cargo +nightly --config build.rustc=other build
cargo +/tmp/toolchain build
CARGO_TARGET_DIR=/opt/x cargo build
PGHOST=db.example.com pytest
RAILS_ENV=production rspec
GCCGO=other go build
node --test --import 'data:text/javascript,1'
python3 -i -m pytest
ruff check --config 'cache-dir="/etc"'
tox -e publish
nox
gradle buildAndPublish
mvn test.other:plugin:1:goal
webpack init
mise exec npm:other -- go test
yarn dlx -p other jest
uv run --with-requirements other.txt pytest
dotenv -e .env.production -- pytest""".splitlines(),
)
def test_what_may_run_other_code_is_not_a_build(project, line):
    assert nature(project, line) == "opaque"


@pytest.mark.parametrize(
    "line",
    """\
go version
go env GOPATH
go doc -all net/http
go list -m all
npm ls --depth 0
npm view left-pad@1 version --json
node -v && python3 --version
shellcheck -S error run.sh
rtk ls -la
rtk read run.sh
just --list""".splitlines(),
)
def test_a_question_is_complete(project, line):
    assert nature(project, line) == "complete"
