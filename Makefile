PORT ?=
DATA ?=
WASM_GZIP_LIMIT_KB := 1350
WASM_BROTLI_LIMIT_KB := 1000

GOLANGCI_VERSION := v2.15.0
GOLANGCI := .cache/bin/golangci-lint-$(GOLANGCI_VERSION)
WASM_LIB := $(shell go env GOROOT)/lib/wasm
WASM := GOOS=js GOARCH=wasm
GO_BUILD := $(WASM) go build -trimpath -buildvcs=false -ldflags='-s -w'
# The packages for native programs, as a regular expression. Only they have goroutines, and the wasm binary links none of them.
NATIVE_PACKAGES := dynascope/engine(/server|/servertest|/cmd/dynascope-server)?$$
BIN := node_modules/.bin
MODULES := node_modules/.package-lock.json

sources = $(shell find $(1) -type f -not -name '*_test.go' -not -name '*.test.*' -not -path '*/testdata/*' -not -path '*/testing/*' -not -path '*/e2e/*')
ENGINE_SOURCES := go.mod $(filter-out engine/cmd/%,$(filter %.go,$(call sources,engine jsbridge wasm/engine)))
CLIENT_SOURCES := $(MODULES) package.json dist/engine.wasm $(call sources,jsbridge)
SITE_SOURCES := $(CLIENT_SOURCES) dist/script/guest-runtime.js $(call sources,site)

# Browser tests use this one. The headless shell runs them in a third less time. With none, Playwright installs its own.
CHROMIUM ?= $(firstword $(shell for name in $$(cat site/e2e/testing/chromium-names.txt); do command -v $$name || true; done))
export CHROMIUM

.PHONY: run build build-worker site package worker server contract lint lint-contract bench browser check-exports
.PHONY: test test-go test-native test-wasm test-size test-brotli-size test-unit test-browser test-worker test-package
.DELETE_ON_ERROR:

run: site dist/package/node/cli.js
	node dist/package/node/cli.js serve $(if $(PORT),--port $(PORT)) $(if $(DATA),--data $(DATA))

build: site package

build-worker: dist/worker/script/main.js

site: dist/site/index.html

package: dist/package/node/cli.js dist/package/types/index.d.ts

worker: build-worker
	@echo "The Worker is at http://localhost:$(or $(PORT),8787)"
	exec "$$(node -p 'require("workerd").default')" serve wasm/worker/wrangler.jsonc --experimental \
		--socket-addr http=localhost:$(or $(PORT),8787) --data-dir $(or $(DATA),.cache/sandboxes)

# Go's build cache decides whether the binary is current.
server:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o .cache/bin/dynascope-server ./engine/cmd/dynascope-server

bench: build build-worker server
	node bench/run.mjs $(BENCH)

# Writes what jsbridge/ should contain to $(FRESH_CONTRACT). Biome would skip that directory, because Git ignores it.
FRESH_CONTRACT := .cache/contract
define generate-contract
rm -rf $(FRESH_CONTRACT)
go run ./engine/cmd/contractgen $(FRESH_CONTRACT)
$(BIN)/biome check --write --vcs-enabled=false $(FRESH_CONTRACT)
endef

contract: $(MODULES)
	$(generate-contract)
	rm -rf jsbridge/contract/generated
	cp -R $(FRESH_CONTRACT)/. jsbridge/

lint-contract: $(MODULES)
	$(generate-contract)
	@diff -ru jsbridge/contract/generated $(FRESH_CONTRACT)/contract/generated \
		&& diff -u jsbridge/contract_hash.go $(FRESH_CONTRACT)/contract_hash.go \
		|| { echo 'The generated contract is stale. Run `make contract` and commit the result.' >&2; exit 1; }

# Code that the js/wasm run omits gets the linters that need no types, which spares compiling its dependencies again.
lint: lint-contract $(MODULES) $(GOLANGCI) .cache/wasm_exec.js
	$(WASM) $(GOLANGCI) run --allow-parallel-runners
	$(GOLANGCI) run --allow-parallel-runners --fast-only ./engine/cmd/dynascope-server
	cd examples/go && $(CURDIR)/$(GOLANGCI) run --allow-parallel-runners --fast-only
	$(BIN)/biome ci
	$(BIN)/tsc
	$(BIN)/tsc --project wasm/worker
	$(BIN)/depcruise jsbridge site wasm/worker/src

TEST_TARGETS := test-optimizer test-go test-native test-wasm test-size test-brotli-size test-unit test-browser test-worker test-package

test:
	@for target in $(TEST_TARGETS); do \
		start=$$(date +%s); \
		$(MAKE) --no-print-directory $$target || exit; \
		echo "make $$target took $$(($$(date +%s) - start)) s"; \
	done

# `make lint` runs go vet.
test-go:
	go test -vet=off $$(go list ./engine/... | grep -vE '$(NATIVE_PACKAGES)')

# Most of the time goes to compiling the dependencies, so they are not optimized.
test-native:
	go test -race -vet=off -gcflags='all=-N -l -dwarf=false' $$(go list ./engine/... | grep -E '$(NATIVE_PACKAGES)')
	go -C examples/go test -vet=off -gcflags='github.com/aws/...=-N -l -dwarf=false' ./...

# $(call check-size,COMMAND,ENCODING,LIMIT_KB) checks the size of COMMAND's output. It applies to the optimized binary only.
define check-size
@size=$$(( ($$($(1) | wc -c) + 999) / 1000 )); \
echo "dist/engine.wasm is $$size KB $(2); the limit is $(3)"; \
[ $(WASM_OPTIMIZE) = off ] || [ $$size -le $(3) ]
endef

test-size: dist/engine.wasm
	$(call check-size,gzip -9 -c $<,gzip,$(WASM_GZIP_LIMIT_KB))

test-brotli-size: site
	$(call check-size,cat dist/site/assets/engine-*.wasm.br,Brotli,$(WASM_BROTLI_LIMIT_KB))

test-unit: dist/package/node/cli.js site
	$(BIN)/vitest run --project unit

test-browser: build build-worker browser
	$(BIN)/playwright test --config site/playwright.config.ts

test-worker: build-worker
	$(BIN)/vitest run --project worker

test-package: build browser
	$(BIN)/vitest run --project package

# Needs cfn-lint 1.65+ and tofu on PATH. It installs the CDK, and OpenTofu installs the AWS provider, under .cache.
check-exports: $(MODULES) dist/engine.wasm
	npm install --prefix .cache/exports --ignore-scripts --no-audit --no-fund aws-cdk-lib@2 constructs@10
	$(BIN)/vitest run --project exports

browser: $(MODULES)
	$(if $(CHROMIUM),,$(BIN)/playwright install chromium)

# npm's prepare script calls make, so make must not run npm's scripts.
$(MODULES): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

# The loader must come from the Go installation that compiles the binary.
.cache/wasm_exec.js: $(WASM_LIB)/wasm_exec.js
	mkdir -p .cache
	install -m 644 $< $@

include wasm/engine/build.mk

dist/script/guest-runtime.js: $(MODULES) $(call sources,jsbridge/script jsbridge/client jsbridge/values)
	$(BIN)/rolldown --config jsbridge/script/guest/rolldown.config.ts

dist/snippet.js: dist/site/index.html

dist/site/index.html: $(SITE_SOURCES)
	$(BIN)/vite build --config site/vite.config.ts

# `render` draws the site's panes.
dist/package/node/cli.js: $(SITE_SOURCES) rolldown.config.ts
	$(BIN)/rolldown --config rolldown.config.ts

# The declarations are CommonJS, which both module systems can import. Each ES module entry point re-exports its own.
dist/package/types/index.d.ts: $(CLIENT_SOURCES) tsconfig.package.json
	rm -rf $(@D)
	$(BIN)/tsc --project tsconfig.package.json
	echo '{ "type": "commonjs" }' > $(@D)/package.json
	echo 'export * from "./index.js";' > $(@D)/index.d.mts
	echo 'export * from "./open.js";' > $(@D)/worker/open.d.mts

dist/worker/script/main.js: dist/site/index.html $(call sources,wasm/worker/front wasm/worker/importmemory wasm/worker/src wasm/worker/public)
	rm -rf dist/worker
	$(GO_BUILD) -o $(@D)/front.wasm ./wasm/worker/front
	$(OPTIMIZE) $(@D)/front.wasm
	go run ./wasm/worker/importmemory dist/engine.wasm $(@D)/engine.wasm
	cp -R dist/site dist/worker/site
	cp wasm/worker/public/* dist/worker/site/
	$(BIN)/rolldown --config wasm/worker/rolldown.config.ts

$(GOLANGCI):
	GOBIN=$(CURDIR)/.cache/bin go install -ldflags='-s -w' github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
	mv .cache/bin/golangci-lint $@
