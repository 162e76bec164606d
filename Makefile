PYTHON ?= python3
BIN := .venv/bin

.PHONY: all real-genomes test test-cluster clean

all: .venv/run
	$(BIN)/snakemake --cores all --rerun-incomplete

real-genomes: .venv/run resources/ragout
	$(BIN)/snakemake --cores all --rerun-incomplete --config studies=real-genomes

test: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto

# Needs root, and Debian's slurm-wlm and munge. Its network and mounts are private to it.
test-cluster: .venv/test
	$(BIN)/pip install --quiet --editable '.[slurm]'
	unshare --net --mount $(BIN)/pytest tests/cluster

clean:
	rm -rf .snakemake results/*/ results/claims.tsv results/report.html

# Unpacked and not installed: that needs no root, and slim images drop the documentation folder.
resources/ragout:
	rm -rf resources/unpacking && mkdir -p resources/unpacking
	cd resources/unpacking && apt-get download ragout-examples && dpkg -x *.deb .
	mv resources/unpacking/usr/share/doc/ragout/examples $@
	rm -rf resources/unpacking

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/test: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@ .venv/run
