PYTHON ?= python3
MAMBA ?= micromamba
FAIRSEQ ?= $(CURDIR)/.fairseq
BIN := .venv/bin

.PHONY: install demo test test-fairseq lint schemas

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,hf]'
	touch $@

demo: install
	$(BIN)/raytm demo

test: install
	$(BIN)/pytest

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
