"""Interpreters, package managers and formatters. Most stay opaque, and report what can be seen of them besides."""

HOMES = {
    "interpreters": "python python3 node nodejs tsx ts-node deno ruby php",
    "javascript_packages": "npm npx pnpm pnpx yarn bun bunx corepack",
    "python_packages": "pip uv uvx poetry pdm pipenv hatch rye pipx flit conda mamba micromamba",
    "builders": "make gmake go cargo mise bundle bundler direnv dotenv cross-env",
    "formatters": "prettier eslint biome stylelint black ruff isort autopep8 yapf autoflake gofmt goimports gofumpt "
    "rustfmt clang-format shfmt rubocop",
}
