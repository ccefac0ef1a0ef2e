package starter

import (
	"regexp"
	"slices"
	"strings"
)

func (f folder) detectGo() {
	if !f.has("go.mod") {
		return
	}
	f.found("go.mod", "go", "go")
	mains := slices.DeleteFunc(f.project.Names(f.path("cmd")), func(name string) bool {
		return !plainName(name) || !f.has("cmd/"+name+"/main.go")
	})
	switch {
	case f.has("main.go"):
		f.suggest(server, "go run .", unknownEffect)
	case len(mains) == 1:
		f.suggest(server, "go run ./cmd/"+mains[0], unknownEffect)
	}
	f.suggest(tests, "go test ./...", "")
}

func (f folder) detectRust() {
	if !f.has("Cargo.toml") {
		return
	}
	f.found("Cargo.toml", "rust", "cargo")
	if f.has("src/main.rs") {
		f.suggest(server, "cargo run", unknownEffect)
	}
	f.suggest(tests, "cargo test", "")
}

// detectMake starts nothing: a target's name does not tell what its recipe does.
func (f folder) detectMake() {
	file := f.first("GNUmakefile", "Makefile", "makefile")
	if file == "" {
		return
	}
	f.found(file, "", "", "make")
	var targets []string
	for _, rule := range regexp.MustCompile(`(?m)^(\w[\w ./-]*?)[ \t]*::?(?:[^:=]|$)`).FindAllStringSubmatch(f.text(file), -1) {
		targets = append(targets, strings.Fields(rule[1])...)
	}
	suggest := func(title string, names ...string) {
		if i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(targets, name) }); i >= 0 {
			f.suggest(title, "make "+names[i], unknownEffect)
		}
	}
	suggest(server, "dev", "serve", "watch", "run", "start")
	suggest(tests, "test", "check")
}

// detectCompose only watches: up would recreate containers, and run whatever they start with.
func (f folder) detectCompose() {
	file := f.first("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
	if file == "" {
		return
	}
	f.found(file, "", "", "compose")
	compose := "docker compose"
	if !onPath("docker") && onPath("podman") {
		compose = "podman compose"
	}
	f.suggest(services, compose+" logs --follow --tail 50", "")
	f.Advice = append(f.Advice, "The "+services+" pane only follows the logs: start the containers with "+compose+" up --detach.")
}
