# Everything is made inside .venv and .cache. Only `make install` changes your Hermes home.

PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)

BIN := .venv/bin
PIP := -m pip install --quiet --disable-pip-version-check
HERMES := .cache/hermes
POSTGRES := .cache/postgres
RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 14))'
PACKAGES := $(patsubst %/__init__.py,agel.%,$(wildcard */__init__.py))

.PHONY: setup demo test test-rules lint repl bench install
.DELETE_ON_ERROR:

# `agel setup` leaves alone a Hermes home that does not exist.
setup: .venv/.installed
	@HERMES_HOME=.cache/no-home $(BIN)/agel setup

demo: setup
	@$(BIN)/python docs/demo.py

test: test-rules $(HERMES)/.installed $(POSTGRES)/bin/postgres
	$(BIN)/python -m pytest

test-rules: setup
	$(BIN)/python tests/run_rules.py

# These tools cannot follow the editable install, so a link gives the checkout its installed name.
lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p .cache/mypy && ln -sfn ../.. .cache/mypy/agel
	cd .cache/mypy && ../../$(BIN)/mypy --config-file ../../pyproject.toml $(addprefix -p ,$(PACKAGES))
	cd .cache/mypy && ../../$(BIN)/mypy --config-file ../../pyproject.toml --python-version 3.11 -p agel.hermes_plugin
	cd .cache/mypy && ../../$(BIN)/lint-imports --no-logo ../../pyproject.toml

repl: setup
	@$(BIN)/agel repl

ifneq ($(filter bench,$(MAKECMDGOALS)),)
ifndef DATA
$(error Name the folder of call rows: make bench DATA=FOLDER)
endif
endif

bench: setup $(HERMES)/.installed $(POSTGRES)/bin/postgres
	$(BIN)/python $(PIP) seatbelt-guard==0.1.5
	$(BIN)/python bench/run.py --data $(DATA) --hermes $(HERMES)
	$(if $(POPPER),$(BIN)/python bench/induction.py --data $(DATA)/ilp --popper $(POPPER))

install: .venv/.installed
	@$(BIN)/agel install

.venv/.installed: pyproject.toml
	@test -x $(BIN)/pip && $(BIN)/python $(RECENT) || { \
		$(PYTHON) $(RECENT) || { echo "Python 3.14 or later is needed. Name one: make PYTHON=python3.14"; exit 1; }; \
		$(PYTHON) -m venv --clear .venv; }
	$(BIN)/python $(PIP) --editable '.[dev]'
	@touch $@

# Hermes pins its libraries exactly, so it has its own environment, with the Python that its installer brings.
$(HERMES)/.installed: | .venv/.installed
	@mkdir -p .cache
	$(BIN)/python -m agel.engine.setup.conda .cache/python 'python 3.11.*'
	.cache/python/bin/python -m venv --clear $(HERMES)
	$(HERMES)/bin/python $(PIP) 'hermes-agent[mcp]==0.19.0'
	@touch $@

$(POSTGRES)/bin/postgres: | .venv/.installed
	@mkdir -p .cache
	$(BIN)/python -m agel.engine.setup.conda $(POSTGRES) 'postgresql 18.*'
