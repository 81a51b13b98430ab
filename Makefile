# Each target sets up what it needs. BLENDER=4.5 or BLENDER=5.2 chooses the Blender; see docs/development.md.
PYTHON ?= python3
ifndef BLENDER
BLENDER := $(shell $(PYTHON) tools/environment.py --choose)
endif

VENV := .venv-$(BLENDER)
BIN := $(VENV)/bin
BODIES := learning/body/bodies.npz

.PHONY: demo test bench torch video lint extension starter clean

demo: $(BODIES)
	$(BIN)/pigraph storyboard examples/tea.fountain --out out/demo

test: $(VENV)/with-test $(BODIES)
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 8 --dist loadgroup $(TESTS)

bench: $(VENV)/with-bench $(BODIES)
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/python -m pigraph.benchmarks.peers $(JOBS)

torch: $(VENV)/with-torch

video: $(VENV)/with-video

lint: $(VENV)/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .typecheck && ln -sfn .. .typecheck/pigraph
	$(BIN)/mypy
	PYTHONPATH=.typecheck $(BIN)/lint-imports

extension: $(VENV)/with-test $(BODIES)
	$(BIN)/python -m pigraph.tools.build_extension $(PLATFORMS)

starter: $(BODIES)
	$(BIN)/python -m pigraph.tools.build_starter --pigraphs

clean:
	rm -rf .venv-* .cache .typecheck build dist wheels *.egg-info $(BODIES)

$(BODIES): tools/build_body.py $(wildcard tools/bodies/*.*) | $(VENV)/with-pigraph
	$(BIN)/python tools/build_body.py

$(VENV)/with-pigraph: pyproject.toml constraints.txt
	$(PYTHON) tools/environment.py $(BLENDER) $(VENV) -- --editable .
	touch $@

$(VENV)/with-test $(VENV)/with-dev $(VENV)/with-torch $(VENV)/with-video $(VENV)/with-bench: $(VENV)/with-%: $(VENV)/with-pigraph
	$(PYTHON) tools/environment.py $(BLENDER) $(VENV) -- --editable ".[$*]"
	touch $@
