package schema

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/program"
	"tmux-ide/schema/internal/rules"
)

// programsOf knows an agent by its program, or by the name of its npm package.
var programsOf = map[AgentKind][]string{
	AgentClaude:   {"claude", "claude-code"},
	AgentCodex:    {"codex"},
	AgentGemini:   {"gemini", "gemini-cli"},
	AgentOpencode: {"opencode", "opencode-ai"},
}

// AgentAmong tells which agent some running processes are, by their arguments. It is empty
// if they are none.
func AgentAmong(processes [][]string) AgentKind {
	for _, args := range processes {
		program, _, _ := strings.Cut(args[0], " ") // one that has set its own title has a single argument
		if interpreters := []string{"node", "bun", "deno", "sh", "bash"}; slices.Contains(interpreters, path.Base(program)) {
			program = args[max(slices.IndexFunc(args[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })+1, 0)]
		}
		for kind, names := range programsOf {
			if slices.ContainsFunc(names, func(name string) bool {
				return strings.TrimSuffix(path.Base(program), path.Ext(program)) == name ||
					strings.Contains(program, "/node_modules/") && strings.Contains(program, "/"+name+"/") || strings.Contains(program, "/"+name+"/versions/")
			}) {
				return kind
			}
		}
	}
	return ""
}

// identifyAgent fills in a pane's kind of agent and its profile.
func (l *layoutReader) identifyAgent(pane *Pane, n *document.Node) {
	if pane.Profile != "" && l.profiles[pane.Profile] == nil && builtIn[pane.Profile] == nil {
		known := slices.AppendSeq(slices.Collect(maps.Keys(l.profiles)), maps.Keys(builtIn))
		l.fail(n.Get("profile").Pos, "there is no profile "+document.Quote(pane.Profile), cmp.Or(rules.DidYouMean(pane.Profile, known), "declare it under profiles"))
	}
	programs := program.Names(pane.Command)
	var inferred AgentKind
	var named string
	for _, name := range slices.Backward(programs) {
		for kind, names := range programsOf {
			if slices.Contains(names, name) {
				inferred = kind
			}
		}
		if l.profiles[name] != nil {
			named = name
		}
	}
	if len(programs) > 0 && cmp.Or(string(pane.Role), pane.Ready, pane.Profile, named) != "" {
		inferred = cmp.Or(inferred, AgentGeneric)
	}
	switch pane.Agent = cmp.Or(pane.Agent, inferred, AgentNone); pane.Agent {
	case AgentNone, AgentExec:
		pane.Profile = ""
	case AgentGeneric:
		if builtIn[named] == nil {
			pane.Profile = cmp.Or(pane.Profile, named)
		}
	default:
		pane.Profile = cmp.Or(pane.Profile, string(pane.Agent))
	}
}

// CommandLine is the pane's command with the arguments that its profile adds. If
// conversation is set, it reports whether the command resumes that.
func (c *Config) CommandLine(pane *Pane, conversation string) (command string, resumes bool) {
	profile := c.Profile(pane.Profile)
	if profile == nil {
		return pane.Command, false
	}
	var resume []string
	for _, word := range profile.Resume {
		if conversation != "" {
			resume = append(resume, strings.ReplaceAll(word, "{id}", conversation))
		}
	}
	programs := slices.Concat(programsOf[pane.Agent], programsOf[profile.Protocol], []string{pane.Profile})
	command, placed := program.AddArguments(pane.Command, programs, profile.Args, resume)
	return command, placed && resume != nil
}
