"""Interpreters, package managers and formatters. Most stay opaque, and report what can be seen of them besides."""

HOMES = {
    "python": "python python3",
    "interpreters": "node nodejs tsx ts-node deno ruby php",
    "javascript_packages": "npm npx pnpm pnpx yarn bun bunx corepack npm-run-all run-s run-p turbo create-vite",
    "python_packages": "pip uv uvx poetry pdm pipenv hatch rye pipx flit conda mamba micromamba",
    "environments": "bundle bundler direnv dotenv cross-env",
    "recipes.tools": "make gmake just mise",
    "compilers": "go cargo cc gcc g++ c++ clang clang++ gfortran rustc swiftc",
    "checkers": "pytest py.test mypy pyright basedpyright flake8 pylint pyflakes pycodestyle jest vitest mocha ava "
    "playwright tsc tsgo vue-tsc vite next astro nuxt tsup webpack rollup golangci-lint staticcheck shellcheck rspec "
    "phpunit ctest gradle gradlew mvn mvnw swift unittest oxlint actionlint hadolint yamllint markdownlint "
    "markdownlint-cli2 tox nox pre-commit",
    "formatters": "prettier eslint biome stylelint black ruff isort autopep8 yapf autoflake gofmt goimports gofumpt "
    "rustfmt clang-format shfmt rubocop",
}
