# Every target sets up what it needs, in .venv. See docs/internals/building.md.
PYTHON ?= python3
FUZZ_SECONDS ?= 600
SEED ?= 1
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2
WINDOWS_PYTHON := .cache/windows/python
C_FILES = $(shell find device pylib tests \( -name '*.[ch]' -o -name '*.cc' \) -not -path '*/nanopb-runtime/*')

.PHONY: build setup demo test test-slow test-campaigns test-full test-windows windows-setup windows-wheel fuzz leakage mutants carries skips lint format generate prove record-release figures host-figures fpga-figures dist clean

build: setup
	@$(BIN)/python -m buildsys

setup: .venv/ready

# The hook is off here because `build` does its work, and shows errors more plainly.
.venv/ready: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "gold448 needs Python 3.11 or later: try make PYTHON=python3.11" >&2; exit 1; }
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check 'uv>=0.7'
	HATCH_BUILD_NO_HOOKS=1 .venv/bin/uv pip install --quiet --python .venv --group dev --editable .
	@touch $@

demo: build
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/demo.sh

test: build
	$(PYTEST) -m 'not slow and not campaign'

test-slow: build
	$(PYTEST) -m 'slow and not campaign'

test-campaigns: build
	$(PYTEST) -m campaign

test-full: test test-slow test-campaigns

test-windows: windows-setup build windows-wheel
	PYTHONPATH=tests $(BIN)/python -m windows.harness test $(ARGS)

windows-setup: setup $(WINDOWS_PYTHON)/ready
	PYTHONPATH=tests $(BIN)/python -m windows.harness setup

# For its headers, and to run the tests.
$(WINDOWS_PYTHON)/ready:
	@command -v micromamba >/dev/null || \
		{ echo "micromamba is not installed; it fetches Python for Windows" >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix "$(CURDIR)/$(@D)" --platform win-64 \
		--override-channels -c conda-forge python=3.11
	@touch $@

fuzz: build
	PYTHONPATH=tests $(BIN)/python -m fuzz.campaign .cache/fuzz $(FUZZ_SECONDS)

leakage: build
	PYTHONPATH=tests $(BIN)/python -m hardening.leakage docs/figures/leakage.svg

mutants: build
	PYTHONPATH=tests $(BIN)/python -m mutation.campaign $(SEED)

carries: build
	PYTHONPATH=tests $(BIN)/python -m mutation.carries $(SEED)

skips: build
	PYTHONPATH=tests $(BIN)/python -m hardening.skips

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .cache/mypy-win32 cli pylib
	$(BIN)/lint-imports --no-cache --no-logo
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

format: setup
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(C_FILES)

generate: setup
	PYTHONPATH=device $(BIN)/python -m gen

prove: setup
	PYTHONPATH=device $(BIN)/python -m gen.prove

record-release: setup
	PYTHONPATH=tests $(BIN)/python -m release.record $(COMMIT)

figures: build
	$(BIN)/python docs/figures/device_figures.py $(PART)

host-figures: build
	$(BIN)/python docs/figures/host_figures.py

fpga-figures: build
	PYTHONPATH=device $(BIN)/python docs/figures/fpga_figures.py $(PART)

dist: setup
	$(BIN)/python -m build --no-isolation

windows-wheel: setup $(WINDOWS_PYTHON)/ready
	GOLD448_WINDOWS_PYTHON=$(WINDOWS_PYTHON) $(BIN)/python -m build --no-isolation --wheel

clean:
	rm -rf .cache dist pylib/gold448/_built pylib/gold448/_native* pylib/gold448/sim/iss/_cores*
