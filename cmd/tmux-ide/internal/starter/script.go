package starter

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script is started only if all that it runs is known to serve, watch or test.
var (
	harmless = []string{
		"vite", "next dev", "nuxt dev", "nuxi dev", "astro dev", "remix dev", "remix vite:dev", "react-router dev", "ng serve", "ng test",
		"react-scripts start", "react-scripts test", "vue-cli-service serve", "webpack serve", "webpack-dev-server", "parcel",
		"nest start", "expo start", "gatsby develop", "docusaurus start", "vitepress dev", "svelte-kit sync", "prisma generate",
		"tsc", "eslint", "vitest", "jest", "mocha", "ava", "node --test", "bun test", "echo",
	}
	// interpreters run any file, so they count only in a package that has a server framework.
	interpreters = []string{"node", "nodemon", "tsx", "ts-node", "ts-node-dev", "bun"}
	// alarming make even those doubtful, wherever in the command they are.
	alarming = []string{
		"deploy", "publish", "release", "push", "production", "prod ", "migrat", "seed", "reset", "drop", "wipe", "nuke", "clean",
		"purge", "prune", "destroy", "delete", "remove", "truncate", "exec", "eval", "update", "write", "--fix", " -u ",
	}
)

// doubt says why a script is not to be started unasked, and is empty if it may be.
// The package manager runs the scripts before and after it too.
func (m manifest) doubt(name string, depth int) (reason string) {
	const deepest = 5
	if depth > deepest {
		return "its scripts call each other"
	}
	for _, script := range []string{"pre" + name, name, "post" + name} {
		file, err := syntax.NewParser().Parse(strings.NewReader(m.Scripts[script]), "")
		if err != nil {
			return unknownEffect
		}
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.Redirect:
				if node.Op != syntax.DplOut && node.Word.Lit() != "/dev/null" {
					reason = cmp.Or(reason, "it redirects to a file")
				}
			case *syntax.CallExpr:
				if reason == "" {
					reason = m.doubtCall(node, depth)
				}
			}
			return true
		})
	}
	return reason
}

func (m manifest) doubtCall(call *syntax.CallExpr, depth int) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, call) // a Builder takes anything
	words := strings.Fields(text.String())
	whole := strings.Join(words, " ")
	for len(words) > 0 && (strings.Contains(words[0], "=") || slices.Contains([]string{"cross-env", "env", "npx"}, words[0])) {
		words = words[1:]
	}
	line := strings.Join(words, " ") + " "
	switch {
	case slices.ContainsFunc(alarming, func(part string) bool { return strings.Contains(strings.ToLower(whole)+" ", part) }):
	case len(words) == 0, line == "next ":
		return ""
	case slices.ContainsFunc(harmless, func(start string) bool { return strings.HasPrefix(line, start+" ") }):
		return ""
	case m.scriptIn(words) != "":
		return m.doubt(m.scriptIn(words), depth+1)
	case runsOneFile(words) && slices.ContainsFunc(nodeServers, m.needs):
		return ""
	}
	return fmt.Sprintf("it runs %.60q", whole)
}

// runsOneFile reports whether words give an interpreter only options and a source file.
func runsOneFile(words []string) bool {
	return slices.Contains(interpreters, words[0]) && !slices.ContainsFunc(words[1:], func(word string) bool {
		source := slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx"}, path.Ext(word))
		return !source && !strings.HasPrefix(word, "--") && word != "watch" && word != "run"
	})
}

// scriptIn names the script that words such as npm run build call, if they do no more.
func (m manifest) scriptIn(words []string) string {
	name := words[len(words)-1]
	if slices.Contains(nodeManagers, words[0]) && m.Scripts[name] != "" && (len(words) == 2 || len(words) == 3 && words[1] == "run") {
		return name
	}
	return ""
}
