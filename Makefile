PYTHON ?= python3
MAMBA ?= micromamba
FAIRSEQ ?= $(CURDIR)/.tools/fairseq
SEAWEEDFS ?= $(CURDIR)/.tools/seaweedfs
BIN := .venv/bin

.PHONY: install demo test test-slow test-fairseq lint schemas

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,hf,cluster,s3,gs]'
	touch $@

demo: install
	$(BIN)/raytm demo

test: install
	$(BIN)/pytest

# The S3 server that the tests start.
$(SEAWEEDFS)/bin/weed:
	$(MAMBA) create --quiet --yes --prefix $(SEAWEEDFS) --channel conda-forge seaweedfs

test-slow: install $(SEAWEEDFS)/bin/weed
	SEAWEEDFS=$(SEAWEEDFS) $(BIN)/pytest -m slow

# fairseq needs Python 3.10, so it gets an environment of its own, from conda-forge.
$(FAIRSEQ)/bin/fairseq-train:
	$(MAMBA) create --quiet --yes --prefix $(FAIRSEQ) --channel conda-forge \
		fairseq=0.12.3 'pytorch=*=cpu*' sentencepiece

test-fairseq: install $(FAIRSEQ)/bin/fairseq-train
	FAIRSEQ=$(FAIRSEQ) $(BIN)/pytest -m fairseq

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

schemas: install
	$(BIN)/python -m raytm.schemas schemas
