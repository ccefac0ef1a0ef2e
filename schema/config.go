package schema

// Config is a valid ide.yml with its defaults filled in and its shorthands
// expanded: top-level rows are the first window, tiled windows have rows, and
// each replica is a pane of its own.
type Config struct {
	Name         string       `json:"name"` // empty means the project folder's name
	Before       string       `json:"before"`
	Team         *Team        `json:"team"`
	Theme        Theme        `json:"theme"`
	Windows      []Window     `json:"windows"`
	Orchestrator Orchestrator `json:"orchestrator"`
	Schedules    []Schedule   `json:"schedules,omitempty"`
	Port         *int         `json:"port,omitempty"` // of the dashboard

	Notifications Notifications `json:"notifications"`
	Fleet         *Fleet        `json:"fleet,omitempty"`
	// Profiles holds those that the file gives; Profile finds the built-in ones too.
	Profiles map[string]*Profile `json:"profiles,omitempty"`
}

// Team switches on Claude Code's agent teams.
type Team struct {
	Name string `json:"name"`
}

// Theme holds tmux colours.
type Theme struct {
	Accent string `json:"accent"`
	Border string `json:"border"`
	Bg     string `json:"bg"`
	Fg     string `json:"fg"`
}

// Window names with a fixed meaning.
const (
	FirstWindow  = "main"   // holds the top-level rows
	ParkedWindow = "parked" // holds removed panes, and cannot be declared
)

// Window is one tmux window. It has at least one row.
type Window struct {
	Name string `json:"name"`
	Rows []Row  `json:"rows"`
}

// Row holds at least one pane, left to right.
type Row struct {
	Size  Percent `json:"size,omitempty"`
	Panes []Pane  `json:"panes"`
}

// Percent is a share of the parent's extent. Zero means an equal part of what
// the siblings leave.
type Percent float64

// Pane is a terminal or, when it has Rows, a container that uses only Size.
type Pane struct {
	Size Percent `json:"size,omitempty"`
	Rows []Row   `json:"rows,omitempty"`

	ID        string            `json:"id,omitempty"`
	Title     string            `json:"title,omitempty"`
	Command   string            `json:"command,omitempty"`
	Dir       string            `json:"dir,omitempty"` // as written: may be relative or start with ~/
	Env       map[string]string `json:"env,omitempty"`
	Focus     bool              `json:"focus,omitempty"`
	Type      string            `json:"type,omitempty"`
	Target    string            `json:"target,omitempty"`
	Role      Role              `json:"role,omitempty"`
	Specialty []string          `json:"specialty,omitempty"` // trimmed and lower-case
	Scope     Scope             `json:"scope,omitempty"`
	Skill     string            `json:"skill,omitempty"`
	Task      string            `json:"task,omitempty"`
	Agent     AgentKind         `json:"agent,omitempty"`   // never empty on a terminal
	Ready     string            `json:"ready,omitempty"`   // a valid regular expression
	Restart   RestartPolicy     `json:"restart,omitempty"` // never empty on a terminal
	Profile   string            `json:"profile,omitempty"` // empty, or one that exists
	Markers   Markers           `json:"markers,omitzero"`
}

// Markers are words with which an agent says how its task ended.
type Markers struct {
	Done    string `json:"done,omitempty"`
	Blocked string `json:"blocked,omitempty"`
}

// Role is a pane's part in the team.
type Role string

// The roles.
const (
	RoleLead       Role = "lead"
	RoleTeammate   Role = "teammate"
	RolePlanner    Role = "planner"
	RoleValidator  Role = "validator"
	RoleResearcher Role = "researcher"
)

// AgentKind names the program in a pane.
type AgentKind string

// The kinds of agent.
const (
	AgentClaude   AgentKind = "claude"
	AgentCodex    AgentKind = "codex"
	AgentGemini   AgentKind = "gemini"
	AgentOpencode AgentKind = "opencode"
	AgentGeneric  AgentKind = "generic"
	AgentExec     AgentKind = "exec"
	AgentNone     AgentKind = "none"
)

// RestartPolicy says when a command that has ended runs again.
type RestartPolicy string

// The restart policies.
const (
	RestartNever     RestartPolicy = "never"
	RestartOnFailure RestartPolicy = "on-failure"
	RestartAlways    RestartPolicy = "always"
)
