package schema

import (
	"cmp"
	"embed"
	"slices"
	"sync"

	"tmux-ide/schema/internal/document"
)

// Profile says how to read and drive one agent program. The patterns are
// described in config.cue.
type Profile struct {
	Protocol   AgentKind `json:"protocol,omitempty"` // whose hooks and files it has, if any
	Input      string    `json:"input,omitempty"`
	Empty      string    `json:"empty,omitempty"`
	Pasted     string    `json:"pasted,omitempty"`
	Rules      []Rule    `json:"rules,omitempty"`
	Args       []string  `json:"args,omitempty"`
	Resume     []string  `json:"resume,omitempty"`
	Clear      string    `json:"clear,omitempty"`
	DeferEnter bool      `json:"defer_enter,omitempty"`
}

// Rule gives a state when its title and screen patterns both match.
type Rule struct {
	State  string `json:"state"`
	Title  string `json:"title,omitempty"`
	Screen string `json:"screen,omitempty"`
	Says   string `json:"says"`
}

//go:embed profiles/*.yml
var profileFiles embed.FS

// builtIn profiles are parsed when a pane first needs them.
var builtIn = map[string]func() *Profile{}

// BuiltInProfiles names the profiles that come with the program.
var BuiltInProfiles = []AgentKind{AgentClaude, AgentCodex, AgentGemini, AgentOpencode}

func init() {
	for _, kind := range BuiltInProfiles {
		builtIn[string(kind)] = sync.OnceValue(func() *Profile {
			data, _ := profileFiles.ReadFile("profiles/" + string(kind) + ".yml") // a test reads them all
			l := layoutReader{doc: document.YAML(data)}
			profile := l.profile(configRules().Check(l.doc, "#Profile", "the profile"), &Profile{})
			if len(l.doc.Problems) > 0 {
				panic(diagnose(string(kind), l.doc)[0])
			}
			return profile
		})
	}
}

// Profile returns the profile with this name, or nil. A nil Config has the
// built-in ones.
func (c *Config) Profile(name string) *Profile {
	if c != nil && c.Profiles[name] != nil {
		return c.Profiles[name]
	}
	if load := builtIn[name]; load != nil {
		return load()
	}
	return nil
}

// readProfiles reads those in ide.yml. One with a built-in's name, or that
// extends one, changes only what it gives.
func (l *layoutReader) readProfiles(n *document.Node) {
	if n == nil {
		return
	}
	l.profiles = map[string]*Profile{}
	for _, field := range n.Fields {
		base := (*Config)(nil).Profile(cmp.Or(field.Value.Text("extends"), field.Key))
		l.profiles[field.Key] = l.profile(field.Value, cmp.Or(base, &Profile{}))
	}
}

func (l *layoutReader) profile(n *document.Node, base *Profile) *Profile {
	pattern := func(n *document.Node, key string) string {
		if n.Text(key) != "" {
			l.checkPattern(key, n.Get(key))
		}
		return n.Text(key)
	}
	words := func(key string, base []string) []string {
		if n.Has(key) {
			return n.Texts(key)
		}
		return base
	}
	var rules []Rule
	for _, r := range n.List("rules") {
		if r.Kind != document.Invalid && !r.Has("title") && !r.Has("screen") {
			l.fail(r.Pos, "this rule would always hold", "give it a title or a screen pattern")
		}
		rules = append(rules, Rule{State: r.Text("state"), Title: pattern(r, "title"), Screen: pattern(r, "screen"), Says: r.Text("says")})
	}
	return &Profile{
		Protocol:   cmp.Or(AgentKind(n.Text("protocol")), base.Protocol),
		Input:      cmp.Or(pattern(n, "input"), base.Input),
		Empty:      cmp.Or(pattern(n, "empty"), base.Empty),
		Pasted:     cmp.Or(pattern(n, "pasted"), base.Pasted),
		Rules:      slices.Concat(rules, base.Rules),
		Args:       words("args", base.Args),
		Resume:     words("resume", base.Resume),
		Clear:      cmp.Or(n.Text("clear"), base.Clear),
		DeferEnter: n.Bool("defer_enter") || base.DeferEnter && !n.Has("defer_enter"),
	}
}
