export CGO_ENABLED := 0

# The linter is built once into the user's cache, apart from this module's dependencies.
LINT_VERSION := v2.16.0
LINT_FOLDER := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nnc-tools/golangci-lint-$(LINT_VERSION)

.PHONY: build bench test lint generate clean

build:
	go build -o nnc ./cmd/nnc

test:
	go test ./...

lint: $(LINT_FOLDER)/golangci-lint
	$< run ./...

$(LINT_FOLDER)/golangci-lint:
	GOBIN=$(LINT_FOLDER) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

bench: build
	bench/run $(ARGS)

generate:
	go generate ./...

clean:
	rm -f nnc
