# Fyne's GL driver takes minutes to compile, and again for each new set of build flags. Add none lightly.

# Where Fyne's C headers are missing, its ci tag puts a software driver in the place of the GL one.
TEST_TAGS = $(shell scripts/desktop-deps.sh check || echo -tags ci)
EXE = $(shell go env GOEXE)
SYSTEMS = darwin windows

.PHONY: help demo build lwe desktop test test-real bench lint cross

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-10s %s\n", $$1, $$2}'

demo: ## Open the app on a demo firm; without a display, play its story in the terminal
	@MAKE="$(MAKE)" scripts/demo.sh

build: lwe desktop ## Build both programs into bin/

lwe: ## Build the command line, which needs only Go
	CGO_ENABLED=0 go build -o bin/lwe$(EXE) ./cmd/lwe

desktop: ## Build the desktop app, installing the system packages that it needs
	@scripts/desktop-deps.sh install
	@echo "Building the desktop app. The first build takes several minutes."
	CGO_ENABLED=1 go build -o bin/lwe-desktop$(EXE) ./cmd/lwe-desktop

test: ## Run the tests that need only Go
	go test $(TEST_TAGS) -timeout 20m ./...

test-real: ## Run the tests on real servers and programs, as root; .ci/run installs them
	@scripts/test-real.sh

bench: ## Measure against the targets, as root; ROWS=hop,idle and SCALE=0.1 make it shorter
	@go run ./internal/bench/table -rows "$(ROWS)" -scale "$(or $(SCALE),1)"

lint: ## Run go vet and golangci-lint
	go vet -tags ci,realmail ./...
	tools=$$(scripts/tool.sh golangci-lint) && "$$tools/golangci-lint" run ./...

# Unoptimised, since it only shows that they compile.
cross: ## Check that the command line builds for macOS and Windows too
	for system in $(SYSTEMS); do CGO_ENABLED=0 GOOS=$$system go build -gcflags='all=-N -l' -o /dev/null ./cmd/lwe || exit; done
