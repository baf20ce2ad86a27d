# WASM_OPTIMIZE=off builds and tests the wasm binaries without the post-link optimizer (wasm/optimize). They are then
# larger and slower, and their tracebacks are complete. The optimizer relies on the compiler's code patterns, so
# it is on by default only for TESTED_GO_RELEASES. Add a release once `make test WASM_OPTIMIZE=on` passes with it.
TESTED_GO_RELEASES := go1.26
GO_VERSION := $(firstword $(shell go env GOVERSION))

ifneq ($(filter $(addsuffix .%,$(TESTED_GO_RELEASES)),$(GO_VERSION)),)
WASM_OPTIMIZE ?= on
else ifndef WASM_OPTIMIZE
WASM_OPTIMIZE := off
$(warning The wasm optimizer is off: it is tested with $(TESTED_GO_RELEASES), and the compiler is $(GO_VERSION))
endif

# `$(OPTIMIZE) FILE` optimizes a binary in place. A rule that runs it depends on $(OPTIMIZER).
ifeq ($(WASM_OPTIMIZE),on)
OPTIMIZER := .cache/bin/optimize
OPTIMIZE := $(OPTIMIZER)
else ifeq ($(WASM_OPTIMIZE),off)
OPTIMIZER :=
OPTIMIZE := true
else
$(error WASM_OPTIMIZE must be on or off, not "$(WASM_OPTIMIZE)")
endif

# Only the stamp of the latest configuration exists, so changing WASM_OPTIMIZE or the compiler rebuilds the binaries.
CONFIGURATION_STAMP := .cache/wasm-configuration/$(GO_VERSION)-optimize-$(WASM_OPTIMIZE)

# Inlining everywhere would add a tenth to the download, so it is disabled outside the packages that every request uses.
NOT_INLINED := fmt reflect os syscall time crypto/internal/... github.com/norunners/vert ./jsbridge \
	$(addprefix ./engine/internal/,advice api core cost entity exercise fault generate impliedtable inspect keycond migration paging partiql partiqlprint pattern planner proposal protocol recording simulate storageformat valueorder workload)

.PHONY: test-optimizer

# The old binary is removed first, because `go build` keeps one whose build ID is current, even if it was optimized.
dist/engine.wasm: $(ENGINE_SOURCES) $(OPTIMIZER) $(CONFIGURATION_STAMP) wasm/engine/build.mk .cache/wasm_exec.js
	rm -f $@
	$(GO_BUILD) $(foreach package,$(NOT_INLINED),-gcflags=$(package)=-l) -o $@ ./wasm/engine
	$(OPTIMIZE) -engine $@

$(CONFIGURATION_STAMP):
	rm -rf $(@D)
	mkdir -p $(@D)
	touch $@

.cache/bin/optimize: $(filter-out %_test.go,$(wildcard wasm/optimize/*.go))
	go build -buildvcs=false -o $@ ./wasm/optimize

test-optimizer:
	go test ./wasm/optimize

# Go's test cache does not notice a change to the optimizer, hence -count=1. The optimizer's own tests start Node.js,
# which a js/wasm program cannot do.
test-wasm: $(OPTIMIZER)
	$(WASM) go test -vet=off -short -count=1 -exec="$(CURDIR)/wasm/engine/run-test $(or $(abspath $(OPTIMIZER)),true)" \
		$$($(WASM) go list ./... | grep -vE '/wasm/optimize|$(NATIVE_PACKAGES)')
