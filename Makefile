# Every target sets up whatever it needs first. Pass options as in: make run ARGS=wiper.linkwork
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test fuzz lint bench pictures system

run: .venv/installed-dev | system
	$(BIN)/linkwork $(ARGS)

test: .venv/installed-dev | system
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

# The property and gesture tests on fresh seeds. A failure prints the command that replays it.
fuzz: SEED := $(shell date +%s)
fuzz: .venv/installed-dev | system
	$(BIN)/pytest -n auto --maxprocesses 4 --seed=$(SEED) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/installed-bench | system
	set -e; for script in tests/benchmarks/bench_*.py; do echo "== $$script"; OPENBLAS_NUM_THREADS=1 PYTHONPATH=. $(BIN)/python $$script; done

pictures: .venv/installed-dev | system
	set -e; for script in docs/pictures/*.py; do echo "== $$script"; QT_QPA_PLATFORM=offscreen $(BIN)/python $$script; done

system:
	@PYTHON=$(PYTHON) sh scripts/system-packages.sh

$(BIN)/pip: | system
	$(PYTHON) -m venv .venv

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable '.[$*]'
	touch $@
