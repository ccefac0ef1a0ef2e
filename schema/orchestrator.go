package schema

import (
	"time"

	"tmux-ide/schema/internal/document"
)

// Orchestrator configures dispatch. Its defaults are filled in even when
// ide.yml has no such block.
type Orchestrator struct {
	Enabled             bool         `json:"enabled"`
	AutoDispatch        bool         `json:"auto_dispatch"`
	DispatchMode        DispatchMode `json:"dispatch_mode"`
	PollInterval        Millis       `json:"poll_interval"`
	StallTimeout        Millis       `json:"stall_timeout"`
	HeartbeatTimeout    Millis       `json:"heartbeat_timeout"`
	LimitTimeout        Millis       `json:"limit_timeout"`
	FreshAfterTasks     int          `json:"fresh_after_tasks"`
	FreshAboveContext   Percent      `json:"fresh_above_context"`
	MaxConcurrentAgents int          `json:"max_concurrent_agents"`
	MasterPane          string       `json:"master_pane"`
	DryRun              bool         `json:"dry_run"`

	BeforeRun       string       `json:"before_run,omitempty"`
	AfterRun        string       `json:"after_run,omitempty"`
	HookTimeout     Millis       `json:"hook_timeout"`
	CheckTimeout    Millis       `json:"check_timeout"`
	MaxRemediations int          `json:"max_remediations"`
	Review          ReviewPolicy `json:"review,omitempty"`
	Services        []Service    `json:"services,omitempty"`
	Research        Research     `json:"research"`

	Isolation     Isolation `json:"isolation"`
	WorktreeSetup string    `json:"worktree_setup,omitempty"`
	WorktreeCopy  []string  `json:"worktree_copy,omitempty"`
	Gate          string    `json:"gate,omitempty"`
	Push          string    `json:"push,omitempty"` // a remote
	PullRequest   bool      `json:"pull_request"`

	// Prices holds them by the name of a model, or the start of it.
	Prices map[string]Price `json:"prices,omitempty"`
}

// DispatchMode selects what is handed to agents.
type DispatchMode string

// The dispatch modes.
const (
	DispatchTasks    DispatchMode = "tasks"
	DispatchGoals    DispatchMode = "goals"
	DispatchMissions DispatchMode = "missions"
)

// Isolation says whose checkout an agent works in.
type Isolation string

// The kinds of isolation.
const (
	IsolateNone     Isolation = "shared"
	IsolateWorktree Isolation = "worktree"
)

// Millis is a duration as ide.yml gives it.
type Millis int64

// Duration converts m.
func (m Millis) Duration() time.Duration { return time.Duration(m) * time.Millisecond }

// Service is something that agents may need to run. We only tell them of it.
type Service struct {
	Name        string `json:"name"`
	Command     string `json:"command"`
	Port        int    `json:"port,omitempty"`
	Healthcheck string `json:"healthcheck,omitempty"`
}

// Price is in dollars for a million tokens.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
}

// Settings are the orchestrator's. A nil Config has the defaults.
func (c *Config) Settings() Orchestrator {
	if c == nil {
		return orchestratorOf(configRules().Defaults("#Orchestrator"))
	}
	return c.Orchestrator
}

func orchestratorOf(n *document.Node) Orchestrator {
	o := Orchestrator{
		Enabled:             n.Bool("enabled"),
		AutoDispatch:        n.Bool("auto_dispatch"),
		DispatchMode:        DispatchMode(n.Text("dispatch_mode")),
		PollInterval:        Millis(n.Float("poll_interval")),
		StallTimeout:        Millis(n.Float("stall_timeout")),
		HeartbeatTimeout:    Millis(n.Float("heartbeat_timeout")),
		LimitTimeout:        Millis(n.Float("limit_timeout")),
		FreshAfterTasks:     n.Int("fresh_after_tasks"),
		FreshAboveContext:   Percent(n.Float("fresh_above_context")),
		MaxConcurrentAgents: n.Int("max_concurrent_agents"),
		DryRun:              n.Bool("dry_run"),
		BeforeRun:           n.Text("before_run"),
		AfterRun:            n.Text("after_run"),
		HookTimeout:         Millis(n.Float("hook_timeout")),
		CheckTimeout:        Millis(n.Float("check_timeout")),
		MaxRemediations:     n.Int("max_remediations"),
		Review:              ReviewPolicy(n.Text("review")),
		Research:            researchOf(n.Get("research")),
		Isolation:           Isolation(n.Text("isolation")),
		WorktreeSetup:       n.Text("worktree_setup"),
		WorktreeCopy:        n.Texts("worktree_copy"),
		Gate:                n.Text("gate"),
		PullRequest:         n.Bool("pull_request"),
	}
	switch push := n.Text("push"); push {
	case "true":
		o.Push = "origin"
	case "false":
	default:
		o.Push = push
	}
	for _, f := range n.Entries("services") {
		o.Services = append(o.Services, Service{f.Key, f.Value.Text("command"), f.Value.Int("port"), f.Value.Text("healthcheck")})
	}
	for _, f := range n.Entries("prices") {
		if o.Prices == nil {
			o.Prices = map[string]Price{}
		}
		o.Prices[f.Key] = priceOf(f.Value)
	}
	return o
}

// checkIsolation reports settings that would quietly protect nothing.
func (l *layoutReader) checkIsolation(n *document.Node, o Orchestrator) {
	if o.Isolation == IsolateWorktree && o.DispatchMode == DispatchGoals {
		l.fail(n.Get("isolation").Pos, "isolation: worktree cannot go with dispatch_mode: goals", "work lands task by task: use tasks or missions")
	}
	for _, key := range []string{"gate", "push", "worktree_setup", "worktree_copy"} {
		if n.Has(key) && o.Isolation == IsolateNone {
			l.warn(n.Field(key).Pos, key+" has no effect without worktrees", "set isolation: worktree")
		}
	}
}

// priceOf takes cached tokens to cost what other input does, unless it is told.
func priceOf(n *document.Node) Price {
	cached := func(key string) float64 {
		if n.Has(key) {
			return n.Float(key)
		}
		return n.Float("input")
	}
	return Price{n.Float("input"), n.Float("output"), cached("cache_read"), cached("cache_write")}
}

func researchOf(n *document.Node) Research {
	triggers := n.Get("triggers")
	r := Research{
		Enabled:  n.Bool("enabled"),
		Progress: triggers.Int(string(MilestoneProgress)),
		Period:   time.Duration(triggers.Float("periodic_minutes") * float64(time.Minute)),
	}
	for _, topic := range []Topic{MissionStart, RetryCluster, StallDetected, MilestoneComplete, DiscoveredIssue} {
		if triggers.Bool(string(topic)) {
			r.Triggers = append(r.Triggers, topic)
		}
	}
	return r
}
