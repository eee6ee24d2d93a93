# The CPU build of torch is a tenth the size of the default. For a GPU: make demo TORCH=torch
CPU_BUILD := --extra-index-url https://download.pytorch.org/whl/cpu --retries 0
TORCH ?= torch==2.13.0 $(CPU_BUILD)
PYTHON ?= python3
BIN := .venv/bin
# One worker for each core, up to four, since each loads the model. -rs names whatever is skipped, and why.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 $(BIN)/pytest -rfEs --numprocesses logical --maxprocesses 4 --dist worksteal

.PHONY: demo test test-all lint setup

demo: .venv/.installed
	$(BIN)/borderbot demo

test: .venv/.developer
	$(PYTEST) -m "not system and not slow"

# All that `make test` does, and then the slow tests and those that start MediaWiki, MariaDB or Chromium.
test-all: test
	scripts/system-packages.sh
	$(PYTEST) -m "system or slow"

lint: .venv/.developer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports

setup: .venv/.installed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	@# The release that is tested most or, on a system for which it was not built, the newest that was.
	$(BIN)/pip install --quiet --no-deps $(TORCH) || $(BIN)/pip install --quiet --no-deps torch $(CPU_BUILD)
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.developer: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python scripts/german_model.py
	touch $@
