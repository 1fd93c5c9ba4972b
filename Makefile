PYTHON ?= python3
PYTHON_3_10 ?= python3.10
GENERATED := runs/generated_data
DATA ?= $(GENERATED)
BIN := .venv/bin
INSTALLED := .venv/.installed
PINNED := .venv-pinned
CORE := .venv-core
PYTEST := -m pytest -n 2 --dist loadgroup
# These tests fork, and a fork cannot use a GPU that its parent has asked about.
ON_THE_CPU := CUDA_VISIBLE_DEVICES= OMP_NUM_THREADS=1

.PHONY: install demo test test-core test-all test-cuda lint

install: $(INSTALLED)

$(INSTALLED): requirements.txt requirements-allennlp.txt requirements-core.txt setup.py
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

demo: export ALLENNLP_LOG_LEVEL := ERROR
demo: export PYTHONWARNINGS := ignore::FutureWarning
demo: export TQDM_DISABLE := 1
demo: install
	$(BIN)/srl-tc srl-view fixtures/sentences.txt --terminal
	$(BIN)/python -m scripts.demo
	$(BIN)/srl-tc train fixtures/snli/esim_tiny.jsonnet -s runs/demo --force
	$(BIN)/srl-tc predict runs/demo/model.tar.gz fixtures/snli/new_pairs.jsonl --silent --output-file runs/demo/answers.jsonl
	@$(BIN)/python -c 'import json; [print(*a["premise_tokens"], "/", *a["hypothesis_tokens"], "->", a["label"]) for a in map(json.loads, open("runs/demo/answers.jsonl"))]'

test: install
	$(ON_THE_CPU) $(BIN)/python $(PYTEST)

# The core alone, installed as docs/installing.md says, labels text and takes under 300 MB.
test-core:
	$(PYTHON) -m venv --clear $(CORE)
	$(CORE)/bin/pip install --quiet -r requirements-core.txt
	$(CORE)/bin/pip install --quiet --no-deps .
	rm -rf build
	$(CORE)/bin/srl-tc srl-label fixtures/sentences.txt --output-file $(CORE)/frames.csv
	$(CORE)/bin/srl-tc srl-view fixtures/sentences.txt --output-file $(CORE)/frames.html
	grep -q '\.01,' $(CORE)/frames.csv
	du -sm $(CORE) | awk '{ print $$1, "MB"; exit ($$1 >= 300) }'

test-all: test test-core $(PINNED)/.installed
	$(ON_THE_CPU) OTHER_PYTHON=$(abspath $(BIN)/python) $(PINNED)/bin/python $(PYTEST)

# The CUDA tests, and then each model's speed beside stock.
# DATA may name a folder with SNLI, SQuAD and ROCStories, in the place of generated text.
test-cuda: export TQDM_DISABLE := 1
test-cuda: install
	$(BIN)/python -c 'import sys, torch; torch.cuda.is_available() or sys.exit("Found no GPU."); print(torch.cuda.get_device_name(), "with PyTorch", torch.__version__)'
	$(BIN)/pytest -m cuda
	$(BIN)/python -m benchmarks.generated_data $(GENERATED)
	$(BIN)/python -m benchmarks.labeler_speed --snli $(DATA)/snli_1.0_dev.jsonl --squad $(DATA)/dev-v1.1.json --bert $(GENERATED)/bert --repeats 2
	$(BIN)/python -m benchmarks.comprehension snli/esim_glove $(DATA)/snli_1.0_train.jsonl $(DATA)/snli_1.0_dev.jsonl --read 2000 --predict 2000
	$(BIN)/python -m benchmarks.comprehension squad/bidaf_glove $(DATA)/train-v1.1.json $(DATA)/dev-v1.1.json --read 1000 --batches 20 --predict 500
	$(BIN)/python -m benchmarks.fes_speed $(DATA)/ROCStories.csv

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
