# `make help` lists the targets. Each one fetches the programs that it needs.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

# One set of flags for every target, so that they share one build cache.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath

BIN := $(CURDIR)/.cache/bin
# Build tags that hide code from a plain `go test ./...`.
TAGS := e2e,realaws

PACKAGES ?= ./...
SOAK_CHECKS ?= 5000
FUZZ_TIME ?= 15s

.PHONY: help
help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: demo
demo: tools ## Show the provider at work on a local stack, then clean up
	go run ./test/cmd/demo

.PHONY: dev
dev: tools ## Run the demo and leave its stack running
	go run ./test/cmd/demo --keep

# The race detector is the one thing that needs cgo.
.PHONY: test
test: tools tools-moto tools-prometheus ## Run the tests with the race detector (PACKAGES=./... ARGS=)
	CGO_ENABLED=1 go test -race -count=1 -timeout 60m $(PACKAGES) $(ARGS)

# Half of the work is linking, which a higher GOGC speeds up. Some packages mostly wait, so four run at once.
.PHONY: test-unit
test-unit: ## Run the tests that need no API server (PACKAGES=./... ARGS=)
	GOGC=400 go test -short -p 4 $(PACKAGES) $(ARGS)

# golangci-lint caches findings with their full paths. From a cache that checkouts share,
# it would look for nolint comments in another checkout, which may differ or be gone.
.PHONY: lint
lint: tools-lint ## Run golangci-lint
	GOLANGCI_LINT_CACHE="$(CURDIR)/.cache/golangci-lint" $(BIN)/golangci-lint run --build-tags $(TAGS) $(PACKAGES)

.PHONY: vet
vet: ## Run go vet
	go vet -tags $(TAGS) $(PACKAGES)

.PHONY: generate
generate: ## Regenerate code and CRDs from apis/
	go generate ./apis/...

.PHONY: check-generated
check-generated: ## Fail if a generated file or go.mod is out of date
	hack/check-generated.sh

# One at a time, whatever -j says: check-generated rewrites files that the rest read.
.PHONY: ci
ci: ## Run all that CI runs
	$(MAKE) check-generated
	$(MAKE) vet
	$(MAKE) lint
	$(MAKE) test-unit
	$(MAKE) test
	$(MAKE) e2e

.PHONY: bench
bench: tools ## Measure the real binary on fleets of groups (ARGS=)
	go run ./test/cmd/bench $(ARGS)

.PHONY: soak
soak: tools ## Run the property tests at length (SOAK_CHECKS=5000)
	go test -count=1 -timeout 0 ./test/invariants -rapid.checks=$(SOAK_CHECKS) $(ARGS)
	go test -count=1 -timeout 0 -v ./test/loop -run Drawn -rapid.checks=$(SOAK_CHECKS) -rapid.nofailfile
	go test -count=1 -timeout 0 -v ./test/plugin -run CountsEveryInstance -parallel 4 -fleets=40

.PHONY: fuzz
fuzz: tools ## Run every fuzz target briefly (FUZZ_TIME=15s)
	hack/fuzz.sh $(FUZZ_TIME)

.PHONY: test-aws
test-aws: ## Run the contract tests on YOUR OWN AWS account; no other target does
	CONTRACT_ON_REAL_AWS=yes go test -tags realaws -count=1 -timeout 3h ./test/contract/...

.PHONY: tools tools-moto tools-prometheus tools-lint
tools: ## Link the programs of Kubernetes into .cache/bin
	@hack/tools.sh kubernetes

tools-moto:
	@hack/tools.sh moto

tools-prometheus:
	@hack/tools.sh prometheus

tools-lint:
	@hack/tools.sh golangci-lint

-include cluster/package.mk
