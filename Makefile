# Fyne's GL driver takes minutes to compile, and again for each new set of build flags. Add none lightly.

# Where Fyne's C headers are missing, its ci tag puts a software driver in the place of the GL one.
TEST_TAGS = $(shell scripts/desktop-deps.sh check || echo -tags ci)
EXE = $(shell go env GOEXE)
PREFIX = $(HOME)/.local
TARGETS = linux-amd64 macos-arm64 macos-amd64 windows-amd64 deb windows-setup

.PHONY: help demo build lwe desktop install install-lwe dist test test-real test-install bench api lint cross

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-13s %s\n", $$1, $$2}'

demo: ## Open the app on a demo firm; without a display, play its story in the terminal
	@MAKE="$(MAKE)" scripts/demo.sh

build: lwe desktop ## Build both programs into bin/

lwe: ## Build the command line, which needs only Go
	CGO_ENABLED=$(or $(CGO_ENABLED),0) go build -o bin/lwe$(EXE) ./cmd/lwe

desktop: ## Build the desktop app, installing the system packages that it needs
	@scripts/desktop-deps.sh install
	@echo "Building the desktop app. The first build takes several minutes."
	CGO_ENABLED=1 go build -o bin/lwe-desktop$(EXE) ./cmd/lwe-desktop

install: build ## Install both programs under PREFIX, which is ~/.local
	scripts/install.sh "$(PREFIX)" bin/lwe bin/lwe-desktop

install-lwe: lwe ## Install only the command line
	scripts/install.sh "$(PREFIX)" bin/lwe

dist: ## Build the archives, the Debian package and the Windows installer into dist/; TARGETS=deb picks some
	@scripts/dist.sh $(TARGETS)

test: ## Run the tests that need only Go
	go test $(TEST_TAGS) -timeout 20m ./...

test-real: ## Run the tests on real servers and programs, as root; .ci/run installs them
	@scripts/test-real.sh

test-install: ## Install from the Debian package and from a clone, and run a thread with each, as root
	@scripts/test-install.sh

bench: ## Measure against the targets, as root; ROWS=hop,idle and SCALE=0.1 make it shorter
	@go run ./internal/bench/table -rows "$(ROWS)" -scale "$(or $(SCALE),1)"

api: ## Add to the lists in api/ what is newly exported, and is to stay for good
	LWE_RECORD_API=1 go test -count=1 -run AsPromised ./internal/promise ./cmd/lwe/internal/cli

lint: ## Run golangci-lint, which includes go vet, and check the catalogue of the app's strings
	go run ./ui/internal/translation/extract -check . ui/internal/translation/languages/en.json
	tools=$$(scripts/tool.sh golangci-lint) && "$$tools/golangci-lint" run ./...

cross: ## Check the types of both programs for every system, without cgo
	go run ./internal/release/portable windows darwin linux
