# Each target makes the virtual environment that it needs.
PYTHON ?= python3
BIN := .venv/bin

SEED ?= 0

.PHONY: figures test fuzz lint docs benchmark

figures: .venv/with-mnist
	rm -rf build/results
	$(BIN)/saddlesim reproduce --out build/results --figures figures
	$(BIN)/saddlesim reproduce octopus problems mnist methods --out build/results --figures figures

test: .venv/with-test
	$(BIN)/pytest -n auto --maxprocesses 4

fuzz: .venv/with-test
	SADDLESIM_FUZZ=25 SADDLESIM_FUZZ_SEED=$(SEED) $(BIN)/pytest -n auto tests/compiler -k test_random

lint: .venv/with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# -E reads every page again, since a cached one would hide a link that a change of the code has broken.
docs: .venv/with-docs
	$(BIN)/sphinx-build -W --keep-going -E -b html docs build/docs

benchmark: .venv/with-benchmark
	$(BIN)/python -m benchmarks $(SUITES)

.venv/with-%: setup.cfg
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
