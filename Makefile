PYTHON ?= python3
PORT ?= 8000
RASA_PORT ?= 5005
BIN := .venv/bin
# The sample never goes into an archive's own Neo4j.
SAMPLE := env -u NEO4J_URI $(BIN)/diwen

.PHONY: install run test test-neo4j test-rasa test-widget widget lint neo4j rasa rasa-shell model bench

install: .venv/installed

run: install
	$(SAMPLE) build diwen/sample/catalogue.csv diwen/sample/reports --release --data .sample
	@echo "示例资料馆的内容全部是虚构的。"
	$(SAMPLE) serve --data .sample --port $(PORT)

test: .venv/installed-dev
	$(BIN)/pytest -q

test-neo4j: .venv/installed-dev
	$(BIN)/python scripts/neo4j/server.py run -- $(BIN)/pytest -q tests/graph_store tests/kg_builder tests/templates \
		tests/web/test_exploring.py tests/web/test_downloads.py tests/web/test_secrecy.py \
		tests/completion/test_commands.py tests/alignment/test_review.py

test-rasa: .venv/installed-dev
	$(BIN)/python -m scripts.rasa.stack check
	DIWEN_TEST_RASA=1 $(BIN)/pytest -q tests/rasa

test-widget: .venv/installed-dev
	DIWEN_TEST_WIDGET=1 $(BIN)/pytest -q tests/widget

widget:
	cd widget && npm ci --silent && npm run --silent check && npm run --silent build

lint: .venv/installed-dev .venv/installed-train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy scripts benchmarks
	$(BIN)/lint-imports

neo4j: install
	@$(BIN)/python scripts/neo4j/server.py serve

rasa: install
	@$(BIN)/python -m scripts.rasa.stack serve --port $(PORT) --rasa-port $(RASA_PORT) $(if $(DATA),--data "$(DATA)")

rasa-shell: install
	@$(BIN)/python -m scripts.rasa.stack shell $(if $(DATA),--data "$(DATA)")

model: .venv/installed-train
	$(BIN)/diwen train-shipped --out runs/shipped $(if $(CORPORA),--corpora "$(CORPORA)")
	for name in mentions messages; do for file in model.json network.onnx weights.safetensors run.json; do \
		cp runs/shipped/$$name/$$file ner_model/shipped/$$name/; done; done

bench: .venv/installed-train
	$(BIN)/python benchmarks/extraction.py "$(CORPORA)"
	$(BIN)/python -m benchmarks.rasa
	$(BIN)/python scripts/neo4j/server.py run -- $(BIN)/python benchmarks/building.py
	$(BIN)/python -m benchmarks.alignment "$(CORPORA)/.."
	$(BIN)/python benchmarks/completion.py "$(CORPORA)" "$(CORPORA)/../exam/catalogue.csv"

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "diwen needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@ .venv/installed
