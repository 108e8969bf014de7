# Go and make are all that repro and test need.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
COMMIT  := $(shell git describe --always --dirty --abbrev=40 --exclude='*' 2>/dev/null)
LDFLAGS := -X github.com/sparkrepro/repro/internal/cli.version=$(VERSION) -X github.com/sparkrepro/repro/internal/revision.commit=$(COMMIT)

# The race detector needs a C compiler, so it is on only where there is one.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build repro test vet lint lint-example tidy dist schema findings

build:
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o bin/repro ./cmd/repro

# A stated budget goes to the headline findings first. It is for the quick profile, and ARGS may choose another.
budget = $(if $(findstring --budget,$(ARGS))$(findstring --count,$(ARGS))$(findstring --profile,$(ARGS)),,--budget $(1))

# For example: make repro ARGS='--profile smoke'
repro: build
	bin/repro run $(call budget,5m45s) $(ARGS)

# The seed makes property tests repeat. Give another to try other cases.
RAPID_SEED ?= 1

# The race detector makes a test several times as slow, so it gets the packages that start goroutines or run on
# the engine's. RACED=./... gives it all of them.
RACED ?= ./engine ./engine/internal/... ./engine/offload/... ./workloads/... ./cudakernels \
	./internal/sys/... ./internal/measure ./internal/cli ./internal/backend/command
TEST = RAPID_SEED=$(RAPID_SEED) go test -timeout 15m
unraced = $(filter-out $(shell go list $(RACED)),$(shell go list ./...))

test:
	@$(if $(unraced),$(TEST) $(unraced))
	$(TEST) $(RACE) $(RACED)

vet:
	go build ./...
	go vet ./...

# Building the linter takes minutes, so it comes from conda-forge. LINTER=golangci-lint uses your own.
LINTER_VERSION := 2.12.2
LINTER_DIR := bin/linter-$(LINTER_VERSION)
LINTER ?= $(LINTER_DIR)/bin/golangci-lint

# The linter's cache holds absolute paths. With another checkout's, it misses nolint comments and fails.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/linter-cache

lint: $(filter $(LINTER_DIR)/%,$(LINTER))
	$(LINTER) run

lint-example: $(filter $(LINTER_DIR)/%,$(LINTER))
	cd examples/custom && $(if $(findstring /,$(LINTER)),"$(abspath $(LINTER))",$(LINTER)) run

$(LINTER_DIR)/bin/golangci-lint:
	$(CONDA_CREATE) --prefix "$(CURDIR)/$(LINTER_DIR)" golangci-lint=$(LINTER_VERSION)

# The example is a module of its own, which repeats this one's requirements.
tidy:
	go mod tidy
	cd examples/custom && go mod tidy

dist:
	ci/dist '$(VERSION)' '$(LDFLAGS)'

schema: build
	bin/repro schema > experiments/schema.json

# Writes the tables of the README and docs/findings.md, and their figures, from results/reference.
findings:
	go test ./internal/cli -run TestTheManualShowsTheReferenceRuns -update

-include cudakernels/gpu.mk internal/spark/spark.mk benchmarks/peers/peers.mk
