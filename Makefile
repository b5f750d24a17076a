BD_VERSION         := v1.3.0
# Dolt 2.2.0, the one inside that bd. Its module has no tag for it.
DOLT_VERSION       := v0.40.5-0.20260715172757-a6690826d767
GORELEASER_VERSION := 2.11.2
LINT_VERSION       := v2.15.0
OLLAMA_VERSION     := 0.24.0
OPENSPEC_VERSION   := 1.13.2
RIPGREP_VERSION    := 15.2.0
TSC_VERSION        := 5.9.3

# Tools take minutes to build, so they are kept outside the checkout.
TOOLS      ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/prism-tools
BD         := $(TOOLS)/bd-$(BD_VERSION)/bd
DOLT       := $(TOOLS)/dolt-2.2.0/dolt
GORELEASER := $(TOOLS)/goreleaser-$(GORELEASER_VERSION)/bin/goreleaser
LINT       := $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint
OLLAMA     := $(TOOLS)/ollama-$(OLLAMA_VERSION)/bin/ollama
OPENSPEC   := $(TOOLS)/openspec-$(OPENSPEC_VERSION)/node_modules/.bin/openspec
RIPGREP    := $(TOOLS)/ripgrep-$(RIPGREP_VERSION)/bin/rg
TSC        := $(TOOLS)/typescript-$(TSC_VERSION)/node_modules/.bin/tsc

# The version is the changelog's newest, with -dev unless this is the very commit of its tag.
NEWEST  = $(firstword $(shell sed -n 's/^.. \([0-9][0-9]*\.[^ ]*\).*/\1/p' CHANGELOG.md))
VERSION = $(NEWEST)$(if $(filter v$(NEWEST),$(shell git describe --tags --dirty 2>/dev/null)),,-dev)
COMMIT  = $(or $(shell git describe --always --dirty --exclude '*' 2>/dev/null),unknown)
STAMP   = -X prism/internal/cli.Version=$(VERSION) -X prism/internal/cli.commit=$(COMMIT)

# The suites that need more than Go, git, make and a C compiler are behind these build tags.
TAGS := rigs,tooling,hosts,ollama,browser,release

TEST := go test -count=1 -timeout 30m

export BD_DISABLE_METRICS := 1

.PHONY: build tools install share demo help test test-tooling test-rigs test-hosts test-ollama test-browser test-release \
	test-long lint vet-cross bench generate screenshot release

## Use

build: ## Build bin/prism
	CGO_ENABLED=0 go build -trimpath -ldflags '$(STAMP)' -o bin/prism ./cmd/prism

tools: bin/bd ## Build the pinned bin/bd

install: build tools ## Put prism and bd on your PATH, or in BINDIR
	@scripts/install.sh "$(BINDIR)"

share: ## Write completions, the man page and the third-party licences to bin/share
	rm -rf bin/share
	CGO_ENABLED=0 go run -trimpath -ldflags '$(STAMP)' ./internal/release bin/share

demo: build tools ## Take an example project through a whole Story, in a scratch copy
	@scripts/demo/run.sh

help: ## List these targets
	@awk -F ':.*## ' '/^## / { print "\n" substr($$0, 4) ":" } /^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' Makefile

## Check

test: tools ## All that needs only Go, git, make and a C compiler
	$(TEST) ./...

test-tooling: tools ## Proof, commits and signatures with real tools. Needs python3, node, cargo, ssh-keygen, pre-commit, git-lfs
	$(TEST) -tags tooling -run Tooling ./internal/test/e2e

test-rigs: tools $(DOLT) ## Clones that share a Dolt server, and a full disk. Needs Linux user namespaces
	DOLT=$(DOLT) $(TEST) -tags rigs -run '^TestRig' ./internal/test/promises

test-hosts: tools ## Plugins and workers in four real coding agents. Needs npm, Linux user namespaces
	$(TEST) -tags hosts -parallel 4 ./internal/test/hosttest ./plugins/hosts
	$(TEST) -tags hosts -run ^TestHosts ./internal/worker ./internal/runner

test-ollama: $(OLLAMA) ## The assistant on a real Ollama server. Needs micromamba
	PRISM_TEST_OLLAMA=$(OLLAMA) $(TEST) -tags ollama -run RealOllama ./internal/assistant

test-browser: tools $(TSC) ## The dashboard in Chromium, and its scripts' types. Needs npm, chromium (or its path in CHROMIUM)
	$(TSC) --project internal/dashboard/jsconfig.json
	$(TEST) -tags browser -run ^TestBrowser ./internal/dashboard

test-release: tools release ## The archives, and a Story after each way to install. Needs what test-hosts does, man, unzip, bash-completion
	PRISM_TEST_TOOLS=$(TOOLS) $(TEST) -tags release ./internal/release

test-long: tools ## All that internal/test/promises and commits otherwise sample, or the tests in RUN; SHARD=2/4 takes a part
	go test -count=1 -v -timeout 3h -run '$(or $(RUN),.)' ./internal/test/promises ./internal/test/commits \
		-long -shard '$(or $(SHARD),1/1)'

lint: $(LINT) ## go vet and golangci-lint, with every build tag
	go vet -tags '$(TAGS)' ./...
	$(LINT) run --build-tags '$(TAGS)'

vet-cross: ## go vet as for macOS and Windows, tests included
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet -trimpath ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go vet -trimpath ./...

bench: tools $(OPENSPEC) $(RIPGREP) ## Every benchmark, or those in BENCH. Needs npm, micromamba, chromium
	OPENSPEC=$(OPENSPEC) PRISM_TEST_RIPGREP=$(RIPGREP) go test -tags browser -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 60m ./internal/test/bench

## Maintain

generate: ## Refresh the plugins, the marketplaces and the generated parts of docs/
	go run ./cmd/prism plugins generate

screenshot: tools ## Picture every page of the dashboard in bin/shots, and refresh the README's. Needs chromium, pngquant
	mkdir -p bin/shots
	$(TEST) -tags browser -run 'EveryPage|Sixty' ./internal/dashboard -shots $(CURDIR)/bin/shots
	pngquant --force --strip --nofs --output docs/dashboard.png bin/shots/gate-dark-1440.png

release: share $(GORELEASER) ## Write the archives and their checksums to dist/. Publishes nothing. Needs micromamba
	PRISM_VERSION=$(VERSION) PRISM_STAMP='$(STAMP)' $(GORELEASER) release --snapshot --clean

# The pinned tools.

bin/bd: $(BD)
	@mkdir -p bin
	rm -f $@ && cp $< $@

$(BD):
	@CGO_ENABLED=1 scripts/build-tool.sh $@ -tags=gms_pure_go github.com/steveyegge/beads/cmd/bd@$(BD_VERSION)

$(DOLT):
	@CGO_ENABLED=1 scripts/build-tool.sh $@ -tags=gms_pure_go github.com/dolthub/dolt/go/cmd/dolt@$(DOLT_VERSION)

$(GORELEASER):
	scripts/conda-tool.sh $(TOOLS)/goreleaser-$(GORELEASER_VERSION) goreleaser=$(GORELEASER_VERSION)

$(LINT):
	@scripts/build-tool.sh $@ github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(OLLAMA):
	scripts/conda-tool.sh $(TOOLS)/ollama-$(OLLAMA_VERSION) 'ollama=$(OLLAMA_VERSION)=cpu*'

$(RIPGREP):
	scripts/conda-tool.sh $(TOOLS)/ripgrep-$(RIPGREP_VERSION) ripgrep=$(RIPGREP_VERSION)

$(OPENSPEC):
	npm install --ignore-scripts --no-audit --no-fund --prefix $(TOOLS)/openspec-$(OPENSPEC_VERSION) @fission-ai/openspec@$(OPENSPEC_VERSION)

$(TSC):
	npm install --ignore-scripts --no-audit --no-fund --prefix $(TOOLS)/typescript-$(TSC_VERSION) typescript@$(TSC_VERSION)
