# netgain: `make help` lists the targets.

PYTHON ?= python3
VENV ?= .venv
CODE ?= code
CONFIG ?= config.yaml

# What a user types reaches the commands as written, through the environment: quotes, spaces and $ stay text.
$(foreach name,CONFIG REOPEN YES SET DATA TARGET STUDY,$(eval override $(name) := $$(value $(name))))
export CONFIG REOPEN YES SET DATA TARGET STUDY

STAGES := 00 01 02 03 04 05 06 07
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NETGAIN := PYTHONPATH="$(CODE)" "$(BIN)/python" -m netgain
OPTIONS := --config "$$CONFIG" $${SET:+--set "$$SET"}
RUN := $(NETGAIN) run $(OPTIONS) $${REOPEN:+--reopen "$$REOPEN"} $${YES:+--yes}

.PHONY: all draft $(STAGES) verify new studies test bench clean install install-dev help
.NOTPARALLEL:

all: install ## Stages 00 to 07, and the final report. CONFIG=path picks a study; REOPEN="why" looks again; YES=1 asks nothing
	@$(RUN)

draft: install ## The same with validation rows standing in for the test rows. SET=key=value overrides a key
	@$(RUN) --draft

$(STAGES): install
	@$(RUN) $@

verify: install ## Check the committed report and figures against a fresh computation
	@$(NETGAIN) verify $(OPTIONS)

new: install ## Start studies/STUDY for your table: make new DATA=file TARGET=column [STUDY=name]
	@test -n "$$DATA" -a -n "$$TARGET" || { echo "Usage: make new DATA=file TARGET=column [STUDY=name]" >&2; exit 2; }
	@file=$${DATA##*/}; $(NETGAIN) init "$$DATA" --target "$$TARGET" --folder "studies/$${STUDY:-$${file%%.*}}" $${SET:+--set "$$SET"}

studies: install ## Run the cross-validated comparisons under studies/
	@for config in studies/*/config.yaml; do \
	  if grep -q '^compare:' "$$config"; then $(NETGAIN) compare --config "$$config" || exit; fi; \
	done

test: install-dev ## Run the test suite
	@"$(BIN)/python" -m pytest -q -n auto --dist loadgroup

bench: install-dev ## Time and score netgain beside its peers. BENCH="names --slow" picks benchmarks
	@"$(BIN)/python" -m benchmarks $(BENCH)

clean: install ## Remove a study's artifacts; its report, ledger, notes and data stay
	@$(NETGAIN) clean --config "$$CONFIG"

# The environment keeps a copy of the pins that it was made from, so their content decides, not a file's date.
install: ## Create the environment from requirements.txt, if it is not up to date
	@cmp -s requirements.txt "$(VENV)/requirements.txt" || { \
	  $(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' || \
	    { echo "netgain needs Python 3.11, 3.12 or 3.13. Name one, as in: make PYTHON=python3.12" >&2; exit 2; }; \
	  echo "Installing into $(VENV), once"; \
	  $(PYTHON) -m venv "$(VENV)" && \
	  "$(BIN)/python" -m pip install -q -r requirements.txt && \
	  { test ! -f pyproject.toml || "$(BIN)/python" -m pip install -q --no-deps -e .; } && \
	  cp requirements.txt "$(VENV)/requirements.txt"; }

install-dev: install
	@cmp -s requirements-dev.txt "$(VENV)/requirements-dev.txt" || { \
	  "$(BIN)/python" -m pip install -q -r requirements-dev.txt && cp requirements-dev.txt "$(VENV)/requirements-dev.txt"; }

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
	@echo "make 00      One stage, 00 to 07, after any stale earlier ones"
