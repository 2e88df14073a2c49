PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/pytest --dist worksteal
# The build takes the pins too, since only the numba that compiled the kernels can load them.
INSTALL := PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt $(BIN)/python -m pip install

.PHONY: demo quick test gpu-check lint catalogues stack stack-down model lexicons matcher-model link-model section-models parsers clean-kernels

demo: $(BIN)/newsloom
	$(BIN)/newsloom demo

quick: $(READY)
	$(PYTEST) --numprocesses 2 -m 'not (kafka or browser or corpus or build or slow)' $(ARGS)

# The tests on Kafka spend much of their time waiting, so two cores can carry three workers.
test: lint
	$(PYTEST) --numprocesses 3 $(ARGS)

# Needs a GPU, and the corpora. ARGS='--encoder FOLDER' serves a machine that cannot reach a model hub.
gpu-check: $(READY)
	$(BIN)/pytest -m gpu
	$(BIN)/python -m benchmarks.devices $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Brings newsloom/locale up to date with the source. NEW=de also starts a catalogue for that language.
catalogues: $(READY)
	$(BIN)/python -m newsloom.render.catalogues $(NEW)

stack:
	@deploy/local/stack.sh start

stack-down:
	@deploy/local/stack.sh stop

# Rebuilds the shipped model from the corpora in DATA.
DATA ?= ../shared/data
OUT ?= matcher/trained
train = $(patsubst %,$(DATA)/%/train.jsonl.xz,$(1))
feed = $(patsubst %,$(DATA)/%/all.jsonl.xz,$(1))
# No corpus here is licensed for non-commercial use or research alone; see the model card.
ENGLISH := en-wiki en-lookalikes en-google
model: lexicons matcher-model

# The dense feeds are left out, so that their news is as unknown in training as tomorrow's will be.
lexicons: $(READY)
	$(BIN)/newsloom train lexicon $(call train,en-rss $(ENGLISH)) --out $(OUT) \
		--teacher sentence-transformers/all-MiniLM-L6-v2
	$(BIN)/newsloom train lexicon $(call feed,zh-feed zh-portal) --out $(OUT)

matcher-model: $(READY)
	$(BIN)/newsloom train matcher $(call train,$(ENGLISH)) --epochs 5 --out $(OUT) $(ARGS) \
		$(addprefix --dense ,$(call train,en-dense zh-dense hant-dense pl-dense fr-dense ru-dense zh-google)) \
		--feed $(call train,en-rss)

link-model: $(READY)
	$(BIN)/newsloom train links $(call train,en-dense zh-dense) --model $(OUT) --out $(OUT)
	$(BIN)/newsloom train links $(call train,en-dense zh-dense fr-dense ru-dense) --model $(OUT) --out $(OUT) \
		--encoder sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

section-models: $(READY)
	CORPORA=$(DATA) $(BIN)/python -m benchmarks.section_labels build/sections
	$(BIN)/newsloom train sections build/sections/fit.jsonl --test build/sections/held-out.jsonl --out $(OUT)
	$(BIN)/newsloom train sections $(call train,en-rss) --out $(OUT)

# spaCy's parsers, from conda-forge. `python -m spacy download` gives the same, where GitHub can be reached.
parsers: $(READY)
	micromamba create --yes --quiet --no-deps --prefix $(CURDIR)/.venv/parsers --channel conda-forge \
		spacy-model-en_core_web_sm=3.8 spacy-model-zh_core_web_sm=3.8
	dirname "$$(find $(CURDIR)/.venv/parsers -maxdepth 4 -name en_core_web_sm)" \
		> "$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/parsers.pth"

clean-kernels:
	find matcher -name '*.nb[ic]' -delete

$(READY): pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. The first time, this downloads some gigabytes, mostly torch, and compiles for a minute."
	$(INSTALL) --editable '.[dev]'
	touch $@

# The demo does without torch, which only training, the extras and a GPU need.
$(BIN)/newsloom: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")' \
		| grep -v '^torch' > .venv/demo.txt
	$(INSTALL) --requirement .venv/demo.txt 'setuptools>=77'
	@echo "Compiling the kernels, which takes about a minute."
	$(BIN)/python -m pip install --no-deps --no-build-isolation --editable .

$(BIN)/python:
	$(PYTHON) -m venv .venv
