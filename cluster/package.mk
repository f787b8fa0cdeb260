# Packages, the kubectl plugin and the end-to-end test. The root Makefile includes this file.

VERSION ?= $(shell git describe --tags --match 'v*' --dirty 2>/dev/null || echo v0.0.0-dev)
ARCHS ?= amd64 arm64
PLUGIN_SYSTEMS ?= linux darwin windows
OUTPUT ?= $(CURDIR)/_output

MODULE := github.com/providerawsautoscaling/provider-aws-autoscaling
HOST_ARCH = $(shell go env GOHOSTARCH)
E2E_DIR := $(CURDIR)/.cache/e2e

# Each command's package name, and the examples that its package carries.
COMMANDS := provider function
provider_PACKAGE := provider-aws-autoscaling
provider_EXAMPLES := examples
function_PACKAGE := function-readiness
function_EXAMPLES := examples/nodepool

# $(call xpkg-file,COMMAND,ARCH)
xpkg-file = $(OUTPUT)/$($(1)_PACKAGE)-linux_$(2).xpkg

# $(call xpkg,BINARY,ARCH,PACKAGE ROOT,EXAMPLES,FILE TO WRITE)
define xpkg
$(BIN)/image -binary $(1) -arch $(2) -version $(VERSION) -output $(5).runtime
$(BIN)/crossplane xpkg build --embed-runtime-image-tarball $(5).runtime --package-root $(3) --examples-root $(4) --package-file $(5)
rm $(5).runtime
endef

.PHONY: build packages plugin
build: packages plugin ## Build both packages and the plugin into _output (VERSION= ARCHS="amd64 arm64")

packages: $(foreach c,$(COMMANDS),$(ARCHS:%=build-$(c)-%))

plugin: $(foreach s,$(PLUGIN_SYSTEMS),$(ARCHS:%=plugin-$(s)-%)) ## Build only kubectl-asg (PLUGIN_SYSTEMS="linux darwin windows")

# $(call plugin-rule,SYSTEM,ARCH)
define plugin-rule
.PHONY: plugin-$(1)-$(2)
plugin-$(1)-$(2):
	GOOS=$(1) GOARCH=$(2) go build -ldflags '-s -w -X $(MODULE)/apis.version=$$(VERSION)' -o $(OUTPUT)/$(1)_$(2)/ ./cmd/kubectl-asg
endef
$(foreach s,$(PLUGIN_SYSTEMS),$(foreach a,$(ARCHS),$(eval $(call plugin-rule,$(s),$(a)))))

.PHONY: publish check-registry
publish: check-registry $(COMMANDS:%=publish-%) ## Build and push both packages (REGISTRY= VERSION=)

check-registry:
	$(if $(REGISTRY),,$(error say where to push, as in: make publish REGISTRY=registry.example.com/team VERSION=v0.1.0))

# $(call build-rule,COMMAND,ARCH)
define build-rule
.PHONY: build-$(1)-$(2)
build-$(1)-$(2): $(BIN)/crossplane $(BIN)/image
	GOOS=linux GOARCH=$(2) go build -ldflags '-s -w -X $(MODULE)/apis.version=$$(VERSION)' -o $(OUTPUT)/linux_$(2)/$(1) ./cmd/$(1)
	$$(call xpkg,$(OUTPUT)/linux_$(2)/$(1),$(2),package/$(1),$($(1)_EXAMPLES),$(call xpkg-file,$(1),$(2)))
endef
$(foreach c,$(COMMANDS),$(foreach a,$(ARCHS),$(eval $(call build-rule,$(c),$(a)))))

.PHONY: $(COMMANDS:%=publish-%)
$(COMMANDS:%=publish-%): publish-%: check-registry packages
	$(BIN)/crossplane xpkg push $(foreach a,$(ARCHS),-f $(call xpkg-file,$*,$(a))) $(REGISTRY)/$($*_PACKAGE):$(VERSION)

# The test runs `make publish` itself, with no way out of the machine, so
# everything that needs a download is fetched here.
.PHONY: e2e e2e-tools
e2e: e2e-tools ## Install both packages on real Crossplane and use them (Linux only; ARGS=)
	go test -tags e2e -count=1 -timeout 45m -v ./test/e2e $(ARGS)

e2e-tools: tools $(BIN)/crossplane $(BIN)/image $(BIN)/crane $(BIN)/crossplane-core $(E2E_DIR)/crds $(E2E_DIR)/function-go-templating.xpkg
	go list -deps $(COMMANDS:%=./cmd/%) >/dev/null

# Each tool has a module of its own, because their dependencies disagree. Two of
# them need a newer Go than this module does, which GOTOOLCHAIN=auto fetches.
tool-go = GOTOOLCHAIN=auto go -C tools/$(1)
tool-module = tools/$(1)/go.mod tools/$(1)/go.sum cluster/package.mk

# $(call tool-build,MODULE,PACKAGE,LINKER FLAGS). Go leaves an up-to-date binary's time alone.
tool-build = $(call tool-go,$(1)) build -buildvcs=false -ldflags '-s -w $(3)' -o $@ $(2) && touch $@

# $(call tool-source,MODULE,DEPENDENCY) is the folder of a downloaded dependency.
tool-source = "$$($(call tool-go,$(1)) list -m -f '{{.Dir}}' $(2))"

$(BIN)/crossplane: $(call tool-module,crossplane-cli)
	$(call tool-build,crossplane-cli,github.com/crossplane/cli/v2/cmd/crossplane)

$(BIN)/crane: $(call tool-module,crossplane-cli)
	$(call tool-build,crossplane-cli,github.com/google/go-containerregistry/cmd/crane)

$(BIN)/image: $(call tool-module,crossplane-cli) $(wildcard tools/crossplane-cli/image/*.go)
	$(call tool-build,crossplane-cli,./image)

# Core checks packages against its own version, which only the linker can tell
# it. Its RBAC manager has no flag to keep metrics off :8080.
CORE := github.com/crossplane/crossplane/v2
CORE_LDFLAGS = -X github.com/crossplane/crossplane-runtime/v2/pkg/version.version=$(shell awk '$$1 == "$(CORE)" {print $$2}' tools/crossplane/go.mod) \
	-X sigs.k8s.io/controller-runtime/pkg/metrics/server.DefaultBindAddress=0

$(BIN)/crossplane-core: $(call tool-module,crossplane)
	$(call tool-build,crossplane,$(CORE)/cmd/crossplane,$(CORE_LDFLAGS))

$(E2E_DIR)/crds: $(BIN)/crossplane-core
	rm -rf $@ && mkdir -p $@
	cp $(call tool-source,crossplane,$(CORE))/cluster/crds/*.yaml $@

TEMPLATING := github.com/crossplane-contrib/function-go-templating

$(BIN)/function-go-templating: $(call tool-module,crossplane-templating)
	$(call tool-build,crossplane-templating,$(TEMPLATING))

$(E2E_DIR)/function-go-templating.xpkg: $(BIN)/function-go-templating $(BIN)/crossplane $(BIN)/image
	mkdir -p $(@D)/no-examples
	$(call xpkg,$<,$(HOST_ARCH),$(call tool-source,crossplane-templating,$(TEMPLATING))/package,$(@D)/no-examples,$@)
