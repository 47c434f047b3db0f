PYTHON ?= python3

.PHONY: generate check wheel

generate:
	mcp-typegen generate

# For CI: fails when the committed models are not what the configuration gives.
check:
	mcp-typegen generate --check

wheel: generate
	$(PYTHON) -m pip wheel --quiet --no-deps --wheel-dir dist .
