"""Test runners, type checkers, linters and bundlers. They run the project's code, so they stay opaque.

Each declares the options that keep it within the project's own tests and builds: see `programs/building.py`.
"""

from __future__ import annotations

from commandmod.programs.declaration import Program
from commandmod.programs.development.running import builder, builders
from commandmod.programs.packages.rows import with_publishing_goals

_JAVASCRIPT_TESTS = (
    "-t --testNamePattern --test-name-pattern=PATTERN, -c --config=FILE, -u --update --updateSnapshot, --run, --ci,"
    "--coverage, --no-coverage, --silent, --verbose, --bail, --watch, --no-watch, --watchAll, --passWithNoTests,"
    "--json, --reporter=NAME, --reporters=NAME, --project=NAME, --selectProjects=NAME, --shard=N, --changed,"
    "--no-color, --color, --testTimeout --timeout=N, --maxWorkers=N, -i --runInBand,"
    "--testPathPattern --testPathPatterns=PATTERN, --no-cache, --forceExit, --detectOpenHandles, -o --onlyChanged,"
    "--listTests, --findRelatedTests, --exclude=PATTERN, --retry=N, --outputFile=WRITE, --dir=DIRECTORY,"
    "--root --rootDir=DIRECTORY, --no-file-parallelism, --typecheck"
)
_BUNDLING = "--mode=NAME, -c --config=FILE, --minify, --sourcemap, --debug, --no-lint, --turbopack, --logLevel=LEVEL"
_GRADLE_TASKS = r"(?::?(?:[\w.-]+:)*)(?:test|check|build|assemble|compile|lint|classes|jar|clean|spotless|ktlint)\w*"
_MAVEN_PHASES = r"validate|(?:test-)?compile|test|package|verify|clean|spotless:(?:apply|check)|checkstyle:check"
_SESSIONS = r"(?:(?:py(?:py)?)?[\d.]+|py|tests?|unit|lint|flake8|ruff|mypy|typ(?:e|es|ing)|format|docs|cov\w*)(?:-.+)?"
_SHIPPING = r"(?i).*(?:publish|deploy|upload|install|push|docker|image|migrat|database|db\b|prod(?!ucer)).*"

PROGRAMS = (
    builder(
        "pytest py.test",
        "-q --quiet, -v --verbose, -x --exitfirst, -s, -k=PATTERN, -m=PATTERN, -r=LETTERS, -l --showlocals, --tb=STYLE,"
        "-n --numprocesses=N, --dist=HOW, --maxfail=N, --lf --last-failed, --ff --failed-first, --nf, --sw --stepwise,"
        "--co --collect-only, --no-header, --no-summary, --disable-warnings, -W=FILTER, --durations=N, --timeout=N,"
        "--capture=HOW, --color=WHEN, --ignore=PATH, --deselect=PATH, --cov[=PATH], --no-cov, --cov-report=KIND,"
        "--cov-fail-under=N, --cov-branch, --doctest-modules, --strict-markers, --runxfail, --cache-clear, --fixtures,"
        "--log-level --log-cli-level=LEVEL, --junitxml --junit-xml=WRITE, --basetemp=REMOVE_TREE, --rootdir=DIRECTORY,"
        "--import-mode=HOW, --full-trace, -c=FILE, -p=PROGRAM, -o --override-ini=CODE, --pyargs[=PROGRAM]",
    ),
    builder(
        "mypy pyright basedpyright",
        "--strict, -p --package --project=NAME, -m --module=NAME, --config-file=FILE, --python-version=VERSION,"
        "--pretty, --ignore-missing-imports, --no-incremental, --show-error-codes, --no-error-summary,"
        "--check-untyped-defs, --exclude=PATTERN, --follow-imports=HOW, --explicit-package-bases, --outputjson,"
        "--warnings, -v --verbose",
    ),
    builder(
        "flake8 pylint pyflakes pycodestyle",
        "--select=RULES, --ignore=RULES, --extend-ignore=RULES, --max-line-length=N, --exclude=PATTERN, --count,"
        "--statistics, -d --disable=RULES, -e --enable=RULES, -E --errors-only, -j --jobs=N, -q, -v, --show-source",
    ),
    builder("unittest", "-v --verbose, -q --quiet, -f --failfast, -b --buffer, -k=PATTERN, -s=DIRECTORY, -p=PATTERN"),
    builder("jest", _JAVASCRIPT_TESTS),
    builder("vitest", _JAVASCRIPT_TESTS, never="init"),
    builder(
        "mocha ava",
        "-g --grep -m --match=PATTERN, -t --timeout=N, -R --reporter=NAME, -b --bail, --recursive, --exit, --verbose",
        never="init|debug",
    ),
    builders(
        "playwright",
        builder(
            "test",
            "-g --grep=PATTERN, --project=NAME, --reporter=NAME, -j --workers=N, --retries=N, --timeout=N, --list, -x,"
            "-c --config=FILE, -u --update-snapshots, --last-failed, --headed",
        ),
    ),
    builder(
        "tsc tsgo vue-tsc",
        "-p --project=PATH, -b --build, --noEmit, -w --watch, --pretty, --strict, --skipLibCheck, --incremental,"
        "--force, -d --declaration, --emitDeclarationOnly, --outDir=DIRECTORY, --outFile=WRITE, -t --target=NAME,"
        "--lib=NAMES, -m --module=NAME, --moduleResolution=NAME, --esModuleInterop, --jsx=HOW, --listFiles,"
        "--showConfig, --verbose, --preserveWatchOutput, --noUnusedLocals, --noUnusedParameters, --sourceMap",
    ),
    builders("vite next astro nuxt", builder("build lint check", _BUNDLING)),
    builder(
        "tsup webpack rollup",
        "--mode=NAME, -c --config[=FILE], --minify, --sourcemap, --dts, --format=NAMES",
        never="init|create|new|c|n|serve|server|s|loader|l|plugin|p",
    ),
    builders(
        "golangci-lint",
        builder(
            "run fmt linters",
            "-c --config=FILE, --timeout=N, --fix, -n --new, --new-from-rev=COMMIT, -E --enable=NAMES, -v --verbose,"
            "-D --disable=NAMES, --enable-only=NAMES, --build-tags=TAGS, --max-issues-per-linter=N,"
            "--max-same-issues=N, --no-config, --fast, --fast-only, --tests, --out-format=FORMAT, -j --concurrency=N,"
            "--disable-all, --default=NAME, -h --help,"
            "-d --diff, --output.json.path=WRITE, --output.text.path=WRITE, --show-stats, --new-from-merge-base=COMMIT",
        ),
        builders("config", builder("verify")),
    ),
    builder("staticcheck", "-checks=NAMES, -tags=TAGS, -f=FORMAT, -tests"),
    Program(
        "shellcheck",
        "-x --external-sources, -a --check-sourced, -e --exclude=RULES, -i --include=RULES, -o --enable=RULES,"
        "-s --shell=NAME, -S --severity=LEVEL, -f --format=NAME, -C --color[=WHEN], -P --source-path=PATH, --norc",
        "READ...",
        omits="external-sources",
        builds=True,
        inert=True,  # an unknown word is an unknown read already
        lenient=True,
        summary="Reads its files.",
    ),
    builder("oxlint", "-c --config=FILE, -D --deny=RULES, -A --allow=RULES, --deny-warnings, --quiet, --type-aware"),
    builder("actionlint hadolint yamllint markdownlint markdownlint-cli2", "-c --config=FILE, -s --strict, -q"),
    builder("tox nox", "-e -s --session=TASKS, -q, -v, -l --list, -p --parallel", only=_SESSIONS, never=_SHIPPING),
    builder("rspec", "-e --example=PATTERN, -f --format=NAME, -t --tag=NAME, --fail-fast, --seed=N, --only-failures"),
    builder("phpunit", "--filter=PATTERN, --testsuite=NAME, --group=NAME, --testdox, --stop-on-failure"),
    builder(
        "ctest", "-R=PATTERN, -E=PATTERN, -j --parallel=N, -V --verbose, --output-on-failure, --test-dir=DIRECTORY"
    ),
    with_publishing_goals(
        builder(
            "gradle gradlew",
            "--tests=PATTERN, -x --exclude-task=NAME, -q --quiet, -i --info, -s --stacktrace, --no-daemon, --offline,"
            "--console=HOW, --continue, --parallel, --rerun-tasks, --build-cache, --warning-mode=HOW",
            only=_GRADLE_TASKS,
            never=_SHIPPING,
        ),
    ),
    with_publishing_goals(
        builder(
            "mvn mvnw",
            "-q --quiet, -B --batch-mode, -o --offline, -e --errors, -pl --projects=NAMES, -am --also-make,"
            "-T --threads=N, -ntp --no-transfer-progress, -DskipTests, -Dtest=PATTERN, -DfailIfNoTests,"
            "-fae --fail-at-end",
            only=_MAVEN_PHASES,
        ),
    ),
    builders(
        "pre-commit",
        builder("run", "-a --all-files, --files, -v --verbose, --show-diff-on-failure, --from-ref --to-ref=COMMIT"),
    ),
    builders(
        "swift",
        builder("build test", "-c --configuration=NAME, --filter=PATTERN, --parallel, -v --verbose, --target=NAME"),
    ),
)
