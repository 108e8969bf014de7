# Go and make are all that repro and test need.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
COMMIT  := $(shell git describe --always --dirty --abbrev=40 --exclude='*' 2>/dev/null)
LDFLAGS := -X main.version=$(VERSION) -X github.com/sparkrepro/repro/internal/runner.commit=$(COMMIT)

# The race detector needs a C compiler, so it is on only where there is one.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build repro test vet lint dist schema

build:
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o bin/repro ./cmd/repro

# For example: make repro ARGS='--profile smoke'
repro: build
	bin/repro run $(ARGS)

# The seed makes property tests repeat. Give another to try other cases.
RAPID_SEED ?= 1

test:
	RAPID_SEED=$(RAPID_SEED) go test $(RACE) -timeout 15m ./...

vet:
	go build ./...
	go vet ./...

lint: bin/golangci-lint
	bin/golangci-lint run

bin/golangci-lint: ci/linter/go.mod ci/linter/go.sum
	go build -C ci/linter -o ../../$@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint

dist:
	ci/dist '$(VERSION)' '$(LDFLAGS)'

schema: build
	bin/repro schema > experiments/schema.json

-include cudakernels/gpu.mk internal/spark/spark.mk
