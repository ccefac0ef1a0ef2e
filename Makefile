# Each target installs what it lacks: system programs through .ci/need, pinned tools under .tools/.
# Keep to what GNU Make 3.81 knows, since macOS ships that version.

GOLANGCI_LINT_VERSION := v2.16.0
CLAUDE_CODE_VERSION := 2.1.361
CODEX_VERSION := 0.182.0
GOVULNCHECK_VERSION := v1.11.0
TMUX_VERSIONS := 3.2a 3.3a 3.4 3.5a 3.6a
TMUX_TEST_PACKAGES := ./tmux ./observe $(addprefix ./cmd/tmux-ide,/ /e2e /webtest /internal/manual)
FUZZTIME ?= 30s

# One setting for all, so that each target finds what the others have compiled.
export CGO_ENABLED := 0
GOTESTFLAGS ?=
RACE := $(findstring -race,$(GOTESTFLAGS))
TEST_PROGRAMS := git git-lfs direnv ps zsh fish tmuxinator tmuxp redis-server chromium jq curl

# The versions are in these names, so a new pin installs again.
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
AGENTS := .tools/agents
AGENTS_STAMP := $(AGENTS)/claude-$(CLAUDE_CODE_VERSION)-codex-$(CODEX_VERSION).installed

.PHONY: build man docs dist demo test lint cross vulncheck bench soak fuzz test-agents test-tmux test-shells screenshot clean need-node

build:
	go build -o bin/tmux-ide ./cmd/tmux-ide

man:
	rm -rf bin/man
	go run ./cmd/tmux-ide/internal/manual man bin/man/man1

docs:
	go run ./cmd/tmux-ide/internal/manual commands docs/commands.md

dist:
	@.ci/need git dpkg-deb shasum
	.ci/dist

demo: build
	@.ci/need tmux
	bin/tmux-ide demo

# The race detector needs a C compiler.
test:
	@.ci/need tmux $(TEST_PROGRAMS) $(if $(RACE),gcc)
	$(if $(RACE),CGO_ENABLED=1) go test -timeout 20m $(GOTESTFLAGS) ./...

lint: $(GOLANGCI_LINT)
	go vet ./...
	go vet -tags agents,bench ./...
	$(GOLANGCI_LINT) run ./...

cross:
	GOOS=darwin GOARCH=arm64 go vet ./...
	GOOS=linux GOARCH=arm64 go vet ./...

vulncheck:
	go run golang.org/x/vuln/cmd/govulncheck@$(GOVULNCHECK_VERSION) ./...

soak:
	@.ci/need tmux git
	TMUX_IDE_TEST_SOAK_TASKS=500 go test -count=1 -timeout 1h -v -run TestSoak ./cmd/tmux-ide/e2e

# Go fuzzes one target at a time.
fuzz:
	@grep -r '^func Fuzz' --include='*_test.go' . | sed 's|/[^/]*:func | |; s|(.*||' | while read -r package name; do \
		go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "$$package" || exit; \
	done

# With TMUX_BIN=PATH the tests run on that binary, and otherwise on each of TMUX_VERSIONS.
test-tmux: $(if $(TMUX_BIN),test-tmux-custom,$(TMUX_VERSIONS:%=test-tmux-%))

test-tmux-%: .tools/tmux-%/tmux
	@.ci/need $(TEST_PROGRAMS)
	$< -V
	PATH="$(CURDIR)/$(<D):$$PATH" go test -count=1 -timeout 20m $(GOTESTFLAGS) $(TMUX_TEST_PACKAGES)

# The link gives any binary the name tmux, and is replaced on every run.
.PHONY: .tools/tmux-custom/tmux
.tools/tmux-custom/tmux:
	@test -f "$(TMUX_BIN)" && test -x "$(TMUX_BIN)" || { echo "TMUX_BIN must name a tmux executable, got \"$(TMUX_BIN)\"" >&2; exit 1; }
	@mkdir -p $(@D)
	ln -sf "$$(cd "$$(dirname "$(TMUX_BIN)")" && pwd)/$$(basename "$(TMUX_BIN)")" $@

test-shells: test-shell-bash test-shell-zsh test-shell-fish

test-shell-%:
	@.ci/need tmux $(TEST_PROGRAMS)
	TMUX_IDE_TEST_SHELL=$* go test -count=1 -timeout 20m ./cmd/tmux-ide/e2e

bench: $(AGENTS_STAMP)
	@.ci/need tmux git tmuxinator tmuxp redis-server chromium
	TMUX_IDE_TEST_AGENTS="$(CURDIR)/$(AGENTS)/node_modules/.bin" \
		go test -tags bench -run '^$$' -bench . -benchtime 1x -timeout 30m -p 1 ./cmd/tmux-ide/bench ./cmd/tmux-ide/webtest

test-agents: $(AGENTS_STAMP)
	@.ci/need tmux git
	TMUX_IDE_TEST_AGENTS="$(CURDIR)/$(AGENTS)/node_modules/.bin" \
		go test -tags agents -count=1 -timeout 20m ./cmd/tmux-ide/agenttest

# Every view of the dashboard goes into bin/shots, and one of them into docs.
screenshot:
	@.ci/need tmux git redis-server chromium pngquant
	go test -count=1 ./cmd/tmux-ide/webtest -shots "$(CURDIR)/bin/shots"
	pngquant --force --nofs --strip --output docs/dashboard.png bin/shots/panes-desktop-dark.png

clean:
	rm -rf bin .tools

$(GOLANGCI_LINT):
	@echo "Installing golangci-lint $(GOLANGCI_LINT_VERSION) into $(@D)"
	GOBIN="$(CURDIR)/$(@D)" \
		go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

# The system's own tmux serves if it is that version. The link keeps the environment's other programs off PATH.
.PRECIOUS: .tools/tmux-%/tmux
.tools/tmux-%/tmux:
	@.ci/need tmux && mkdir -p $(@D)
	if [ "$$(tmux -V)" = "tmux $*" ]; then ln -s "$$(command -v tmux)" $@; else \
		.ci/need micromamba && micromamba create -y -p "$(CURDIR)/$(@D)/env" --override-channels -c conda-forge tmux=$* && ln -s env/bin/tmux $@; \
	fi

need-node:
	@.ci/need node npm

$(AGENTS_STAMP): | need-node
	@echo "Installing Claude Code $(CLAUDE_CODE_VERSION) and Codex $(CODEX_VERSION) into $(AGENTS)"
	rm -rf $(AGENTS)
	mkdir -p $(AGENTS)
	npm install --prefix $(AGENTS) --no-audit --no-fund --save-exact \
		@anthropic-ai/claude-code@$(CLAUDE_CODE_VERSION) @openai/codex@$(CODEX_VERSION)
	touch $@
