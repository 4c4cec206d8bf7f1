"""Package runners, formatters and node, by their forecasts."""

import pytest

import commandmod


@pytest.mark.parametrize(
    "line",
    [
        *("npx rimraf a.txt", "npx -y rimraf@5 a.txt", "npx -p rimraf -- rimraf a.txt", "npx -c 'rm a.txt'"),
        *(
            "npx --unheard-of value rimraf a.txt",
            "bunx --bun rimraf a.txt",
            "bun x rimraf a.txt",
            "npx trash-cli a.txt",
        ),
        *(
            "npm exec -- rimraf a.txt",
            "npm --loglevel warn x rimraf a.txt",
            "pnpm exec rm a.txt",
            "pnpm dlx rimraf a.txt",
        ),
        *("pnpm rimraf a.txt", "pnpm exec -c 'rm a.txt'", "cd sub; pnpm -C .. exec rm a.txt", "yarn rimraf a.txt"),
        *("yarn run rimraf a.txt", "yarn dlx rimraf a.txt", "yarn exec 'rm a.txt'", "corepack pnpm@9 exec rm a.txt"),
        *("uv run rm a.txt", "uv run --with x -p 3.12 -- rm a.txt", "cd sub; uv --directory .. run rm a.txt"),
        *("poetry run rm a.txt", "pipenv run rm a.txt", "conda run -n base rm a.txt", "bundle exec rm a.txt"),
        *("mise exec node@22 -- rm a.txt", "npx cross-env A=1 rm a.txt", "dotenv -e c.md -- rm a.txt"),
        "uv run - <<< 'import os; os.remove(\"a.txt\")'",
    ],
)
def test_a_runner_runs_its_command(trial, line):
    assert trial.changes(line) == {"delete a.txt"}


@pytest.mark.parametrize(
    ("line", "argv"),
    [
        ("npx @biomejs/biome@1.9 check", ("biome", "check")),
        ("uvx 'twine[keyring]==5' upload", ("twine", "upload")),
        ("uv tool run --from x twine upload", ("twine", "upload")),
        ("pipx run twine upload", ("twine", "upload")),
        ("python3.12 -u -m pip install -c x", ("pip", "install", "-c", "x")),
        ("python -mtwine upload", ("twine", "upload")),
        ("yarn workspace web publish", ("yarn", "publish")),
    ],
)
def test_the_program_is_named_without_its_package(line, argv):
    assert commandmod.parse(line).invocations[-1].argv == argv


@pytest.mark.parametrize(
    "line", ["npm run rimraf a.txt", "yarn test", "pnpm install rimraf", "make clean", "cargo build", "uv sync"]
)
def test_other_subcommands_stay_opaque(trial, line):
    forecast = trial.forecast(line)
    assert ([unknown.kind for unknown in forecast.unknowns], forecast.changes) == (["opaque"], ())


def test_a_workspace_is_a_directory_that_is_not_known(trial):
    assert trial.unknown_targets("pnpm -r exec rm -r dist") == {"…/dist"}


@pytest.mark.parametrize(
    ("writing", "checking"),
    [
        ("prettier -w a.txt", "prettier --check a.txt"),
        ("npx eslint --fix -c b.txt a.txt", "eslint --fix-dry-run a.txt"),
        ("biome check --write a.txt", "biome check a.txt"),
        ("python -m black -l 80 a.txt", "black --diff a.txt"),
        ("ruff format a.txt", "ruff format --check a.txt"),
        ("ruff check --fix a.txt", "ruff check a.txt"),
        ("isort a.txt", "isort -c a.txt"),
        ("gofmt -s -w a.txt", "gofmt -l a.txt"),
        ("rustfmt --edition 2021 a.txt", "rustfmt --check a.txt"),
        ("clang-format -style=file -i a.txt", "clang-format a.txt"),
        ("shfmt -i 2 -w a.txt", "shfmt -d a.txt"),
    ],
)
def test_a_formatter_writes_only_when_told_to(trial, writing, checking):
    assert trial.changes(writing) == {"modify a.txt"}
    assert trial.changes(checking) == set()


@pytest.mark.parametrize(
    ("line", "shapes"),
    [
        ("gofmt -w sub", {"sub/….go"}),
        ("ruff format", {"….py", "….pyi", "….ipynb"}),
        ("prettier --write 'sub/**/*.{ts,css}'", {"sub/….ts", "sub/….css"}),
    ],
)
def test_a_formatter_takes_only_its_kind_of_file_in_a_directory(trial, line, shapes):
    assert trial.unknown_targets(line) == shapes


@pytest.mark.parametrize(
    ("code", "changes"),
    [
        ("require('fs').unlinkSync('a.txt')", {"delete a.txt"}),
        (
            "const fs = require('fs'), p = 'other'\nfs.rmSync(p, {recursive: true})",
            {"delete other", "delete other/f.md"},
        ),
        ("fs.writeFileSync(path.join('sub', 'a' + '.txt'), 'x')", {"modify sub/a.txt"}),
        ("await fs.promises.rename(`a.txt`, 'n')", {"delete a.txt", "create n"}),
        ("require('child_process').execSync('rm b.txt')", {"delete b.txt"}),
        ("const {spawnSync} = require('child_process'); spawnSync('rm', ['b.txt'])", {"delete b.txt"}),
        (
            "require('child_process').execSync('rm a.txt', {cwd: 'sub'}); fs.rmSync('b.txt')",
            {"delete sub/a.txt", "delete b.txt"},
        ),
        ("console.log(`fs.unlinkSync('a.txt')`) // fs.rmSync('b.txt')", set()),
        ("fs.unlinkSync(process.argv[1])", set()),
    ],
)
def test_inline_node(trial, code, changes):
    assert trial.changes(f"node <<'END'\n{code}\nEND") == changes


def test_node_reads(trial):
    assert trial.reads("node -p \"fs.readFileSync('a.txt', 'utf8')\"") == {"a.txt"}
