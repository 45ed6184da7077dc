PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: bench run test lint format schema book clean

run: $(VENV)/.has-run
	@$(BIN)/inarow $(ARGS)

# The tests start hundreds of processes, which should not each compile the project.
test: export PYTHONDONTWRITEBYTECODE :=
test: $(VENV)/.has-test
	$(BIN)/pytest -q -rfEs -n 3 $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(VENV)/.has-lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

schema: $(VENV)/.has-run
	$(BIN)/python -m net.protocol.schema > docs/protocol.schema.json

book: $(VENV)/.has-run
	$(BIN)/python scripts/build_book.py

bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks.compare $(ARGS)
	$(BIN)/python -m benchmarks.features

clean:
	rm -rf $(VENV) dist

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Each job installs only what it needs, and again whenever the dependencies change.
EXTRAS_run := [solver]
EXTRAS_test := [postgres,solver,test]
EXTRAS_lint := [postgres,solver,lint]
EXTRAS_bench := [bench,postgres,solver]

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(EXTRAS_$*)"
	@touch $@
