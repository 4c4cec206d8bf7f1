# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/guard-check explain --cwd examples/project 'cd migrations && rm 001_init.sql' || test $$? = 1

test: .venv/.installed-test
	$(BIN)/python -m pytest --numprocesses auto

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/.installed-test: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[test]'
	@touch $@

# mypy checks the adapters against the frameworks themselves.
.venv/.installed-lint: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[lint,claude-agent-sdk,openai-agents,langchain,deepagents,pydantic-ai]'
	@touch $@
