PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint reference bytecode constraints

serve: .venv/run.stamp
	$(BIN)/bankbook build
	$(BIN)/bankbook serve

test: bytecode
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/run.stamp
	$(BIN)/python docs/make_reference.py

# Tests start hundreds of processes, and under PYTHONDONTWRITEBYTECODE each would compile all that it imports.
bytecode: .venv/bytecode.stamp
	$(BIN)/python -m compileall -q generator

# Pins whatever .venv holds now.
constraints:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q --no-compile -c constraints.txt -e '.[dev,zensical]'
	touch $@

# pip would compile the libraries on one core.
.venv/bytecode.stamp: .venv/dev.stamp
	$(BIN)/python -m compileall -q -j 0 .venv/lib
	touch $@
