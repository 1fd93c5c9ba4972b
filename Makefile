PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: install demo test lint

install: $(INSTALLED)

$(INSTALLED): requirements.txt requirements-allennlp.txt setup.py
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11, 4) or sys.exit("Needs Python 3.11.4 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-warn-conflicts -r requirements.txt -e .
	$(BIN)/pip install --no-deps -r requirements-allennlp.txt
	scripts/install_spacy_model.sh $(BIN)/python
	touch $@

demo: export ALLENNLP_LOG_LEVEL := WARNING
demo: install
	$(BIN)/srl-tc srl-label fixtures/sentences.txt --quiet
	$(BIN)/srl-tc train fixtures/snli/esim_tiny.jsonnet -s runs/demo --force
	$(BIN)/srl-tc predict runs/demo/model.tar.gz fixtures/snli/new_pairs.jsonl

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
