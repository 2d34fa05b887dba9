BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
# Without bytecode, each process that a test starts would compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --dist worksteal
# Its models must keep up with speech. Only what can wait runs beside it, at the lowest priority.
REAL_TIME := tests/browser/test_whole_job.py
SCORING := tests/memory/extract
# Pipecat and LiveKit Agents have an environment of their own.
FRAMEWORKS := .venv-frameworks
IN_MEMORY := $(if $(wildcard /dev/shm),TMPDIR=/dev/shm)

.NOTPARALLEL:
.PHONY: run install test test-fast test-slow test-scoring test-adapters check wheel platforms

run: install
	$(BIN)/oboete serve $(ARGS)

install: .venv/installed

test: test-fast test-slow

# These tests wait more than they work. Their files stay in memory, where Linux offers that.
test-fast: .venv/installed-dev
	$(IN_MEMORY) $(PYTEST) -m 'not slow' -n 3 $(ARGS)

test-adapters: $(FRAMEWORKS)/installed
	$(IN_MEMORY) PYTHONDONTWRITEBYTECODE= $(FRAMEWORKS)/bin/pytest --confcutdir tests/adapters \
		--dist worksteal -n 3 tests/adapters $(ARGS)

test-slow: $(FRAMEWORKS)/installed
	$(BIN)/oboete models fetch --lang en --chat-model SmolLM2-135M-Instruct
	$(BIN)/oboete models fetch --lang ja --chat listener
	OBOETE_THREADS=1 $(PYTEST) -m slow -n 2 --ignore $(REAL_TIME) --ignore $(SCORING) $(ARGS)
	nice -n 19 $(MAKE) test-scoring test-adapters & patient=$$!; \
	$(PYTEST) $(REAL_TIME) $(ARGS); status=$$?; wait $$patient && exit $$status

test-scoring: .venv/installed-dev
	OBOETE_THREADS=1 $(PYTEST) -m slow $(SCORING) $(ARGS)

# The adapters' types are checked beside the rest, on a second core.
check: .venv/installed-dev $(FRAMEWORKS)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy & own=$$!; \
	$(BIN)/mypy --python-executable $(FRAMEWORKS)/bin/python --cache-dir $(FRAMEWORKS)/mypy \
		--follow-imports silent memory/oboete_memory/adapters/*.py memory/examples/*.py && wait $$own
	$(BIN)/lint-imports

wheel: install
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist .

platforms: .venv/installed-dev
	@$(BIN)/python -m scripts.wheels

# PYTHON names the interpreter for a new .venv. Without it, one that works is looked for.
.venv/installed: pyproject.toml constraints.txt
	@$(or $(PYTHON),python3) scripts/make_venv.py $(PYTHON)
	@echo "Installing Oboete's libraries into .venv. This takes a minute or two."
	$(INSTALL) .
	@$(BIN)/python -m compileall -q agent audio memory web
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) '.[dev]'
	@touch $@

$(FRAMEWORKS)/installed: tests/adapters/requirements.txt memory/pyproject.toml | .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(FRAMEWORKS)
	$(BIN)/uv pip install --quiet --python $(FRAMEWORKS) -r $< -r memory/pyproject.toml --extra ja
	@touch $@
