PYTHON ?= python3
PYTHON_3_10 ?= python3.10
DATA ?= data
BIN := .venv/bin
INSTALLED := .venv/.installed
PINNED := .venv-pinned
PYTEST := -m pytest -n 2 --dist loadgroup

.PHONY: install demo test test-all test-cuda lint

install: $(INSTALLED)

$(INSTALLED): requirements.txt requirements-allennlp.txt setup.py
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11, 4) or sys.exit("Needs Python 3.11.4 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --no-warn-conflicts -r requirements.txt -e .
	$(BIN)/pip install --no-deps -r requirements-allennlp.txt
	scripts/install_spacy_model.sh $(BIN)/python
	touch $@

# AllenNLP with its own pins, as existing projects have it.
$(PINNED)/.installed: setup.py
	$(PYTHON_3_10) -m venv $(PINNED)
	$(PINNED)/bin/pip install -e '.[ray]' hypothesis pytest-xdist wheel
	scripts/install_spacy_model.sh $(PINNED)/bin/python
	touch $@

demo: export ALLENNLP_LOG_LEVEL := WARNING
demo: install
	$(BIN)/srl-tc srl-label fixtures/sentences.txt --quiet
	$(BIN)/srl-tc train fixtures/snli/esim_tiny.jsonnet -s runs/demo --force
	$(BIN)/srl-tc predict runs/demo/model.tar.gz fixtures/snli/new_pairs.jsonl

test: install
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST)

test-all: test $(PINNED)/.installed
	OMP_NUM_THREADS=1 OTHER_PYTHON=$(abspath $(BIN)/python) $(PINNED)/bin/python $(PYTEST)

# The CUDA tests, and then each model's speed beside stock. $(DATA) has SNLI, SQuAD and ROCStories.
test-cuda: install
	$(BIN)/python -c 'import sys, torch; torch.cuda.is_available() or sys.exit("Found no GPU.")'
	$(BIN)/pytest -m cuda
	$(BIN)/python -m benchmarks.labeler_speed --snli $(DATA)/snli_1.0_dev.jsonl --squad $(DATA)/dev-v1.1.json
	$(BIN)/python -m benchmarks.comprehension snli/esim_glove $(DATA)/snli_1.0_train.jsonl $(DATA)/snli_1.0_dev.jsonl
	$(BIN)/python -m benchmarks.comprehension squad/bidaf_glove $(DATA)/train-v1.1.json $(DATA)/dev-v1.1.json
	$(BIN)/python -m benchmarks.fes_speed $(DATA)/ROCStories.csv

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
