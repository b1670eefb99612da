PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
EVENHAND := $(BIN)/evenhand
RUN_ON := $(if $(RAY),--ray $(RAY)) $(if $(WORKERS),--workers $(WORKERS))
OUT ?= results
GAMES ?= 1e8
FOLDER ?= my-games

# The editable install links each file, so it is redone whenever the list of files changes.
FILES := $(shell find api sim strategies sweeps reports -type f -not -path '*/__pycache__/*' | sort | cksum | cut -d' ' -f1)
LINKED := $(VENV)/.linked-$(FILES)

.PHONY: sweep serve atlas test test-quick lint check bench docs messages install

# Tune the shipped studies, and print the path of their index page.
sweep: install
	$(EVENHAND) sweep $(wildcard sweeps/studies/*.toml) --out $(OUT) $(RUN_ON)

# Open the workbench. FOLDER=path/to/folder opens it on your own; the usual one starts with the example games.
serve: install
	$(if $(filter file,$(origin FOLDER)),test -d $(FOLDER) || cp -R examples/games $(FOLDER))
	@$(EVENHAND) serve "$(FOLDER)" $(if $(PORT),--port $(PORT)) $(RUN_ON)

# Audit every preset and search it for exploits. EFFORT=10 plays ten times the games.
atlas: install
	$(EVENHAND) atlas --out $(OUT)/atlas $(if $(EFFORT),--effort $(EFFORT)) $(RUN_ON)

test: install $(VENV)/.dev
	$(BIN)/pytest -q -n 2

# Without the tests that compile, play or wait for long.
test-quick: install $(VENV)/.dev
	$(BIN)/pytest -q -n 2 -m "not slow"

lint: install $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd $(VENV) && bin/mypy --config-file $(CURDIR)/pyproject.toml -p evenhand
	$(BIN)/lint-imports --no-cache

check: install
	$(EVENHAND) check $(RUN_ON)

# GAMES=1e9 makes the long run a billion games.
bench: install $(VENV)/.bench $(VENV)/.dev
	$(BIN)/python benchmarks/duel.py
	$(BIN)/python benchmarks/waiting.py
	$(BIN)/python benchmarks/instructions.py
	$(BIN)/python benchmarks/marshal.py
	$(BIN)/python benchmarks/own_games.py
	$(BIN)/python benchmarks/boards.py
	$(BIN)/python benchmarks/rows.py
	$(BIN)/python benchmarks/workbench.py
	$(BIN)/python benchmarks/sweep.py
	$(BIN)/python benchmarks/scaling.py --games $(GAMES)

# The reference pages are printed from the games' own declarations.
docs: install
	for game in duel marshal; do $(EVENHAND) rules $$game --markdown > docs/$$game-reference.md; done

# Adds the source's new messages to the Chinese catalogue, and drops those that it no longer has.
messages: install
	$(BIN)/python tests/support/messages.py

install: $(LINKED)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.%: requirements/%.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-deps -r $<
	touch $@

$(LINKED): $(VENV)/.run pyproject.toml
	$(BIN)/python -m pip install --quiet --no-deps -e . --config-settings editable_mode=strict
	rm -f $(VENV)/.linked-*
	touch $@
