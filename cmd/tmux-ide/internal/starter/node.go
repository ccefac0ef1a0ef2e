package starter

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// manifest is what matters of a package.json.
type manifest struct {
	PackageManager  string
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
}

func (m manifest) needs(name string) bool {
	_, always := m.Dependencies[name]
	_, inDevelopment := m.DevDependencies[name]
	return always || inDevelopment
}

var (
	nodeManagers = []string{"npm", "pnpm", "yarn", "bun"}
	nodeServers  = []string{"express", "fastify", "hono", "koa", "elysia", "@nestjs/core"}
	nodeOthers   = []string{"next", "nuxt", "astro", "@remix-run/react", "@sveltejs/kit", "@angular/core", "vite", "expo", "convex", "turbo", "nx"}
)

func (f folder) detectNode() {
	const file = "package.json"
	if !f.has(file) {
		return
	}
	m := f.readManifest(file)
	manager, language := f.nodeManager(m), "javascript"
	if f.dir == "" {
		f.node = manager
	}
	if m.needs("typescript") || f.has("tsconfig.json") {
		language = "typescript"
	}
	var frameworks []string
	for _, name := range slices.Concat(nodeOthers, nodeServers) {
		if m.needs(name) {
			scope, _, _ := strings.Cut(strings.TrimPrefix(name, "@"), "/")
			frameworks = append(frameworks, scope)
		}
	}
	f.found(file, language, manager, frameworks...)

	before := len(f.Jobs)
	f.suggestScript(server, manager, m, "dev", "start:dev", "develop", "serve", "start")
	f.suggestScript(tests, manager, m, "test:watch", "test")
	if m.needs("convex") && !strings.Contains(m.Scripts["dev"], "convex") {
		f.suggest("Convex", packageRunner(manager)+" convex dev", "it pushes code to your deployment")
	}
	installed := f.has("node_modules", ".pnp.cjs") || f.project.Has("node_modules")
	if len(f.Jobs) > before && len(m.Dependencies)+len(m.DevDependencies) > 0 && !installed {
		f.Advice = append(f.Advice, "There is no "+f.path("node_modules")+" yet: run "+manager+" install.")
	}
}

func (f folder) readManifest(file string) (m manifest) {
	known := len(f.Problems)
	text := []byte(f.text(file))
	// A value of another type is passed over, and the rest is still read.
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &m)); broken && len(f.Problems) == known {
		f.warn(schema.JSONFaults(f.path(file), text))
	}
	return m
}

// nodeManager goes by what the package declares, then its lock file, then the top folder's.
func (f folder) nodeManager(m manifest) string {
	if name, _, _ := strings.Cut(m.PackageManager, "@"); slices.Contains(nodeManagers, name) {
		return name
	}
	switch {
	case f.has("pnpm-lock.yaml", "pnpm-workspace.yaml"):
		return "pnpm"
	case f.has("bun.lock", "bun.lockb"):
		return "bun"
	case f.has("yarn.lock"):
		return "yarn"
	case f.has("package-lock.json"):
		return "npm"
	}
	return cmp.Or(f.node, "npm")
}

// packageRunner is the manager's way to run a program that the project has installed.
func packageRunner(manager string) string {
	return map[string]string{"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn run", "bun": "bunx"}[manager]
}

// suggestScript takes the first of the scripts that the package has.
func (f folder) suggestScript(title, manager string, m manifest, names ...string) {
	for _, name := range names {
		if body := m.Scripts[name]; body != "" && !strings.Contains(body, "no test specified") {
			f.suggest(title, manager+" run "+name, m.doubt(name, 0))
			return
		}
	}
}
