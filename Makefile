export CGO_ENABLED := 0

PREFIX ?= $(HOME)/.local
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
RELEASE_BUILD = go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
SYSTEMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64 windows-arm64

# The linter is built once into the user's cache, apart from this module's dependencies.
LINT_VERSION := v2.16.0
LINT_FOLDER := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nnc-tools/golangci-lint-$(LINT_VERSION)

.PHONY: build install dist test soak lint bench generate clean

build:
	go build -o nnc ./cmd/nnc

install:
	$(RELEASE_BUILD) -o '$(DESTDIR)$(PREFIX)/bin/' ./cmd/nnc
	@echo 'installed $(DESTDIR)$(PREFIX)/bin/nnc'

# git packs both kinds of archive, with the commit's time on every file, so a commit always gives the same bytes.
dist:
	rm -rf dist
	set -e; for system in $(SYSTEMS); do \
	  name=nnc-$(VERSION)-$$system; \
	  case $$system in windows-*) format=zip ;; *) format=tar.gz ;; esac; \
	  GOOS=$${system%-*} GOARCH=$${system#*-} $(RELEASE_BUILD) -o dist/$$name/ ./cmd/nnc; \
	  git archive --output dist/$$name.$$format --prefix $$name/ --add-file dist/$$name/nnc* \
	    HEAD LICENSE README.md CHANGELOG.md docs configs samples; \
	  rm -r dist/$$name; \
	done
	cd dist && sha256sum nnc-* > SHA256SUMS

test:
	go test ./...

# The tests that interrupt training at random, with many more rounds.
soak:
	go test ./cmd/nnc -count 1 -v -run 'TestKills|TestResume' -kills 200 -resumes 20

lint: $(LINT_FOLDER)/golangci-lint
	$< run ./...

$(LINT_FOLDER)/golangci-lint:
	GOBIN=$(LINT_FOLDER) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

bench: build
	bench/run $(ARGS)

generate:
	go generate ./...

clean:
	rm -rf nnc dist
