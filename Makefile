PYTHON ?= python3
MAMBA ?= micromamba
FAIRSEQ ?= $(CURDIR)/.tools/fairseq
SEAWEEDFS ?= $(CURDIR)/.tools/seaweedfs
EOLE ?= $(CURDIR)/.tools/eole
OPUSFILTER ?= $(CURDIR)/.tools/opusfilter
CONSUMERS ?= $(CURDIR)/.tools/consumers
ROUNDS ?= 3
BIN := .venv/bin

.PHONY: install demo test test-long test-slow test-machines test-papers test-fairseq bench bench-quality bench-gpu lint schemas

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,train,chat,serve,cluster,s3,gs]'
	$(BIN)/python -m compileall -q raytm
	touch $@

demo: install
	$(BIN)/raytm demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

test-long: test-slow test-machines test-papers test-fairseq

# The S3 server that the tests start.
$(SEAWEEDFS)/bin/weed:
	$(MAMBA) create --quiet --yes --prefix $(SEAWEEDFS) --channel conda-forge seaweedfs

# The programs that judge translated files. Those tests skip a program that is absent. Debian has the
# rest: libreoffice-writer, -calc and -impress, gettext, aapt, qt6-l10n-tools, ruby-i18n, default-jdk.
$(CONSUMERS)/mkdocs/bin/mkdocs:
	npm install --silent --prefix $(CONSUMERS)/node @mdx-js/mdx remark-directive intl-messageformat i18next
	$(PYTHON) -m venv $(CONSUMERS)/mkdocs
	$(CONSUMERS)/mkdocs/bin/pip install --quiet mkdocs-material

test-slow: export NODE_PATH := $(CONSUMERS)/node/node_modules
test-slow: install $(SEAWEEDFS)/bin/weed $(CONSUMERS)/mkdocs/bin/mkdocs
	CONSUMERS=$(CONSUMERS) SEAWEEDFS=$(SEAWEEDFS) $(BIN)/pytest -m slow

# Linux only. The test builds its network inside this empty one, from which nothing can leave.
test-machines: install $(SEAWEEDFS)/bin/weed
	SEAWEEDFS=$(SEAWEEDFS) unshare --map-root-user --net $(BIN)/pytest -m machines

test-papers: install
	$(BIN)/pytest -m papers

# fairseq needs Python 3.10, so it gets an environment of its own, from conda-forge.
$(FAIRSEQ)/bin/fairseq-train:
	$(MAMBA) create --quiet --yes --prefix $(FAIRSEQ) --channel conda-forge \
		fairseq=0.12.3 'pytorch=*=cpu*' sentencepiece

test-fairseq: install $(FAIRSEQ)/bin/fairseq-train
	FAIRSEQ=$(FAIRSEQ) $(BIN)/pytest -m fairseq

$(EOLE)/bin/eole:
	$(PYTHON) -m venv $(EOLE)
	$(EOLE)/bin/pip install --quiet torch==2.13.0 eole==0.6.4 aiohttp

$(OPUSFILTER)/bin/opusfilter:
	$(PYTHON) -m venv $(OPUSFILTER)
	$(OPUSFILTER)/bin/pip install --quiet 'opusfilter[eflomal]' 'py3langid<0.4'

# Two and a half hours on two cores for one round. Each part's figures are kept until the source
# changes, so a run that was stopped goes on from there. docs/performance.md has the figures.
PARTS ?= preparing training translating serving documents updates scale bucket stages filters extraction retrieval
SOURCE := $(shell find raytm -name '*.py' -o -name '*.[ch]')

bench: $(PARTS:%=runs/bench/%.txt)
	@tail -n +1 $^

runs/%: export RAYTM_DATA ?= $(abspath ../shared/data)
runs/%: export FAIRSEQ := $(FAIRSEQ)
runs/%: export EOLE := $(EOLE)
runs/%: export OPUSFILTER := $(OPUSFILTER)
runs/%: export SEAWEEDFS := $(SEAWEEDFS)

runs/bench/%.txt: benchmarks/%.py $(SOURCE) | install
	@mkdir -p $(@D)
	bash -o pipefail -c '$(BIN)/python -u $< --rounds $(ROUNDS) | tee $@.partial'
	@mv $@.partial $@

runs/bench/training.txt: | $(FAIRSEQ)/bin/fairseq-train $(EOLE)/bin/eole
runs/bench/translating.txt: runs/medical-fr/trained runs/medical-t5/trained | $(FAIRSEQ)/bin/fairseq-train
runs/bench/serving.txt: runs/medical-fr/trained
runs/bench/bucket.txt: | $(SEAWEEDFS)/bin/weed
runs/bench/filters.txt: | $(OPUSFILTER)/bin/opusfilter
runs/bench/filters.txt runs/bench/stages.txt: export POLARS_MAX_THREADS := 1
runs/bench/filters.txt runs/bench/stages.txt: export OMP_NUM_THREADS := 1

runs/medical-fr/trained: MINUTES := 10
runs/medical-t5/trained: MINUTES := 4
runs/%/trained: jobs/%.yaml | install
	$(BIN)/raytm run $< --until model --set training.max_minutes=$(MINUTES)
	@touch $@

# What the filters, selection and near matches are worth. Two hours on two cores.
bench-quality: export RAYTM_DATA ?= $(abspath ../shared/data)
bench-quality: install
	$(BIN)/python benchmarks/noisy_training.py
	$(BIN)/python benchmarks/selection.py
	$(BIN)/python benchmarks/learning.py
	$(BIN)/python benchmarks/near_matches.py

bench-gpu: install
	$(BIN)/python -c 'import sys, torch; torch.cuda.is_available() or sys.exit("there is no GPU")'
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[cuda]'
	$(BIN)/raytm doctor
	$(BIN)/pytest tests/cuda
	$(BIN)/pytest -k 'a_gpu'
	$(BIN)/python benchmarks/gpu.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

schemas: install
	$(BIN)/python -m raytm.pipeline.schemas schemas
