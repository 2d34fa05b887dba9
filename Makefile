PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: run install test check wheel

run: install
	$(BIN)/oboete serve $(ARGS)

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/oboete models fetch --lang en --chat embedded
	$(BIN)/oboete models fetch --lang ja --chat embedded
	$(BIN)/pytest $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: install
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Oboete needs Python 3.11 or newer. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Oboete's libraries into .venv. This takes a minute or two."
	$(INSTALL) .
	@$(BIN)/python -m compileall -q agent audio memory web
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) '.[dev]'
	@touch $@
