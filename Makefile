# Each target sets up .venv by itself. It needs only Python 3.11 or later; `lint` needs npm too.
PYTHON ?= python3
BIN := .venv/bin
# "worksteal" keeps neighbouring tests, which share games and browsers, in one process.
PYTEST := $(BIN)/pytest -n auto --dist worksteal -rs
AS_INSTALLED := $(BIN)/python .ci/as_installed.py

# Many containers set this, and then each process that a test starts compiles the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test lint lint-scripts docs benchmark

demo: .venv/installed
	$(BIN)/melthoen run tithe --seed 1

quick: .venv/installed-test
	$(PYTEST) -m "not slow"

# npm supplies the Pyodide for the tests of a published site, which are skipped without it.
test: .venv/installed-test $(if $(shell command -v npm),node_modules/.package-lock.json)
	$(PYTEST)

lint: .venv/installed-test .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(AS_INSTALLED) mypy
	$(AS_INSTALLED) mypy --ignore-missing-imports benchmarks examples/plugin/melthoen_siege
	$(AS_INSTALLED) lint-imports
	$(MAKE) lint-scripts

lint-scripts: node_modules/.package-lock.json
	npm run --silent lint

docs: .venv/installed
	$(BIN)/python tests/built_in_tables.py

benchmark: .venv/installed
	$(BIN)/python -m pip install --quiet --requirement benchmarks/requirements.txt
	$(BIN)/python benchmarks/speed.py

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@
