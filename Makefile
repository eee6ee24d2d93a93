# The CPU build of torch is a tenth the size of the default. For a GPU: make demo TORCH=torch
TORCH ?= torch==2.13.0 --extra-index-url https://download.pytorch.org/whl/cpu --retries 0
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint setup

demo: .venv/.installed
	$(BIN)/borderbot demo

test: .venv/.developer
	scripts/system-packages.sh
	$(BIN)/pytest

lint: .venv/.developer
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict bot
	$(BIN)/lint-imports

setup: .venv/.installed

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps $(TORCH)
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.developer: .venv/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python scripts/german_model.py
	touch $@
