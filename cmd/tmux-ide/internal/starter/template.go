package starter

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"tmux-ide/examples"
	"tmux-ide/schema"
)

// Template is an example that a project can start from.
type Template struct {
	Name        string `json:"name"`
	Description string `json:"description"` // the first sentence of the comment that opens its ide.yml
}

// Templates lists every example but the demo, whose agents are make-believe.
func Templates() (templates []Template) {
	configs, _ := fs.Glob(examples.Files, "*/ide.yml") // the pattern is sound
	for _, config := range configs {
		if name := strings.TrimSuffix(config, "/ide.yml"); name != "demo" {
			data, _ := examples.Files.ReadFile(config)
			templates = append(templates, Template{name, firstSentence(string(data))})
		}
	}
	return templates
}

func firstSentence(config string) string {
	comment := ""
	for line := range strings.Lines(config) {
		text, ok := strings.CutPrefix(line, "#")
		if !ok {
			break
		}
		comment += strings.TrimSpace(text) + " "
	}
	sentence, _, _ := strings.Cut(comment, ". ")
	return strings.TrimSpace(sentence)
}

// ReadTemplate returns a template's ide.yml, and its other files by path.
func ReadTemplate(name string) (config string, others map[string][]byte, err error) {
	var names []string
	for _, template := range Templates() {
		names = append(names, template.Name)
	}
	if !slices.Contains(names, name) {
		return "", nil, schema.Failf(schema.CodeNotFound, "there is no template %q; the choices are %s", name, strings.Join(names, ", "))
	}
	others = map[string][]byte{}
	err = fs.WalkDir(examples.Files, name, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			others[strings.TrimPrefix(path, name+"/")], err = examples.Files.ReadFile(path)
		}
		return err
	})
	config = string(others["ide.yml"])
	delete(others, "ide.yml")
	return config, others, err
}

// Fit gives a template's ide.yml the project's name and package manager, and the
// agents that are installed. It edits the text, so comments and alignment stay.
func (s *Stack) Fit(config string) string {
	config = replace(config, `(?m)^(name: |team:\n  name: )[\w-]+`, func(m []string) string { return m[1] + scalar(s.Name) })
	manager := cmp.Or(s.node, "npm")
	runners := map[string]string{"npm run": manager + " run", "npx": packageRunner(manager), "python3": cmp.Or(s.python, "python3")}
	config = replace(config, `(command: (?:cd \S+ && )?)(npm run|npx|python3) `, func(m []string) string { return m[1] + runners[m[2]] + " " })

	// An agent with arguments stays, since another would not understand them.
	return replace(config, `(?m)command: (\w+)( *#.*$|$|[,}])`, func(m []string) string {
		switch agent, rest := schema.AgentKind(m[1]), m[2]; {
		case !slices.Contains(schema.BuiltInProfiles, agent) || slices.Contains(s.Agents, agent):
			return m[0]
		case len(s.Agents) > 0:
			return "command: " + string(s.Agents[0]) + rest
		case rest == "," || rest == "}":
			return `command: ""` + rest
		default:
			return "command: # " + m[1] + rest
		}
	})
}

// replace rewrites each match from its groups.
func replace(text, pattern string, with func(groups []string) string) string {
	re := regexp.MustCompile(pattern)
	return re.ReplaceAllStringFunc(text, func(match string) string { return with(re.FindStringSubmatch(match)) })
}
