# Every target does its own set-up: Python 3.11 or later and make are all that it needs.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

# Stamps: using cfpmine takes a small install, and working on it a larger one.
USER_TOOLS := .venv/user-tools
DEV_TOOLS := .venv/dev-tools
UNITTEST := .venv/micropython-lib/unittest.py

.PHONY: demo setup kernels test lint test-boards flash bench soak fuzz

demo: $(USER_TOOLS)
	@$(BIN)/python -m cfpmine_host.demo

setup: $(USER_TOOLS)

kernels: $(USER_TOOLS)
	$(BIN)/python -m cfpmine_host.expander

test: $(DEV_TOOLS) $(UNITTEST)
	$(BIN)/python tests/on_unix_port.py $(dir $(UNITTEST))
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: $(DEV_TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-boards: $(DEV_TOOLS) $(UNITTEST) tests/boards/node_modules
	$(BIN)/pytest tests/boards

flash: $(USER_TOOLS)
	$(if $(BOARD),,$(error Name a board, as in `make flash BOARD=pico`: $(notdir $(wildcard boards/*))))
	$(BIN)/cfpmine flash --board $(BOARD) $(if $(PORT),--port $(PORT))

bench: $(DEV_TOOLS)
	$(BIN)/python -m benchmarks

soak: $(DEV_TOOLS)
	$(BIN)/python tests/soak.py

fuzz: $(DEV_TOOLS)
	$(BIN)/python tests/fuzz/run.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(USER_TOOLS): pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/python -m compileall -q host_tools firmware
	$(BIN)/python -m cfpmine_host.runtime
	@touch $@

$(DEV_TOOLS): $(USER_TOOLS)
	$(INSTALL) --editable '.[dev]'
	@touch $@

$(UNITTEST): Makefile | $(DEV_TOOLS)
	mkdir -p $(@D)
	$(BIN)/pipkin --dir $(@D) install --no-mp-org --no-deps micropython-unittest==0.4 \
		micropython-umqtt.simple==1.3.4
	@touch $@

tests/boards/node_modules: tests/boards/package-lock.json
	npm ci --prefix $(@D)
	@touch $@
