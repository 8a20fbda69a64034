# Each target makes the virtual environment that it needs.
VERSION := $(shell cat .python-version)
PYTHON ?= $(shell command -v python$(VERSION) || echo python3)
BIN := .venv/bin

SEED ?= 0

.PHONY: figures test test-versions test-versions-short fuzz lint stub docs benchmark

figures: .venv/with-mnist
	rm -rf build/results
	$(BIN)/saddlesim reproduce --out build/results --figures figures
	$(BIN)/saddlesim reproduce octopus problems mnist methods --out build/results --figures figures

test: .venv/with-test
	$(BIN)/pytest -n auto --maxprocesses 4

# A built wheel, in fresh environments: with each library at its lower bound in setup.cfg, then at its newest.
test-versions: | .venv/pyvenv.cfg
	$(BIN)/python scripts/try_versions.py

test-versions-short: | .venv/pyvenv.cfg
	$(BIN)/python scripts/try_versions.py --short

fuzz: .venv/with-test
	SADDLESIM_FUZZ=25 SADDLESIM_FUZZ_SEED=$(SEED) $(BIN)/pytest -n auto tests/compiler -k test_random

lint: .venv/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# For editors and type checkers. Run it after a change to a public name, or to a built-in's parameters or docstring.
stub: .venv/with-test
	$(BIN)/python scripts/write_stub.py

# -E reads every page again, since a cached one would hide a link that a change of the code has broken.
docs: .venv/with-docs
	$(BIN)/sphinx-build -W --keep-going -E -b html docs build/docs

benchmark: .venv/with-benchmark
	$(BIN)/python -m benchmarks $(SUITES)

# $(call require_version,PYTHON,ADVICE) stops with a message if that Python is too old, or missing.
require_version = $(1) -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))' \
	|| { echo "saddlesim needs Python $(VERSION) or later, which $(1) is not. $(2)" >&2; exit 1; }

.venv/pyvenv.cfg:
	@$(call require_version,$(PYTHON),Install it or name it: make PYTHON=/path/to/python$(VERSION) $(MAKECMDGOALS))
	$(PYTHON) -m venv .venv || { rm -f $@; exit 1; }

.venv/with-%: setup.cfg | .venv/pyvenv.cfg
	@$(call require_version,$(BIN)/python,Delete .venv and run make again.)
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
