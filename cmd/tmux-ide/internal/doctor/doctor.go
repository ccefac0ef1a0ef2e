// Package doctor checks what tmux-ide needs of a machine and a project, and says what to do
// about each thing that is wrong. It starts no agent, no tmux server and no daemon.
package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Check is one finding.
type Check struct {
	Label  string `json:"label"`
	Pass   bool   `json:"pass"`
	Detail string `json:"detail"`
	// Optional means that the project runs even if it does not pass.
	Optional bool               `json:"optional"`
	Remedy   string             `json:"remedy,omitempty"`
	Problems schema.Diagnostics `json:"problems,omitempty"`
}

func pass(label, detail string) Check { return Check{Label: label, Pass: true, Detail: detail} }

func fail(label, detail, remedy string) Check {
	return Check{Label: label, Detail: detail, Remedy: remedy}
}

func (c Check) optional() Check { return c.needed(false) }

func (c Check) needed(needed bool) Check {
	c.Optional = !needed
	return c
}

// Report is all the findings.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
	Tasks  *Tasks  `json:"tasks"` // nil outside a project
}

// Options say what to do.
type Options struct {
	Root      string // empty outside a project
	Fix       bool
	OnlyTasks bool
	Notify    bool // send a test event to each outlet
}

// patience is how long a program or the daemon may take to answer.
const patience = 10 * time.Second

// subject is what the checks share.
type subject struct {
	Options
	store  *store.Store   // nil outside a project
	source *schema.Source // nil if there is no ide.yml to read
	unread error          // why there is none
	config *schema.Config // nil also if it has errors
	board  *schema.Board
	// view is the project as its loop sees it.
	view func() (*reconcile.View, error)
}

// Run fails only if a fix cannot be written.
func Run(ctx context.Context, options Options) (Report, error) {
	s, report := &subject{Options: options}, Report{}
	checks := []func(context.Context) []Check{s.checkTmux, s.checkShell, s.checkAgents, s.checkState, s.checkDaemon, s.checkGit}
	if options.Root != "" {
		var err error
		s.store = store.Open(options.Root)
		if report.Tasks, err = s.readTasks(ctx); err != nil {
			return report, err
		}
		s.readConfig()
		s.view = sync.OnceValues(func() (*reconcile.View, error) {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			return reconcile.Do(ctx, options.Root, reconcile.Request{Op: reconcile.OpLook})
		})
		checks = append(checks, s.checkConfig, s.checkTasks, s.checkSkills, s.checkFileEvents, s.checkPort, s.checkOutlets, s.checkFleet)
	}
	if options.OnlyTasks {
		checks = []func(context.Context) []Check{s.checkTasks}
	}
	// Together, so that several things that hang cost one wait.
	found := make([][]Check, len(checks))
	var running sync.WaitGroup
	for i, check := range checks {
		running.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			found[i] = check(ctx)
		})
	}
	running.Wait()
	report.Checks = slices.Concat(found...)
	report.OK = !slices.ContainsFunc(report.Checks, func(c Check) bool { return !c.Pass && !c.Optional })
	return report, nil
}

func (s *subject) readConfig() {
	var file store.ConfigFile
	if file, s.unread = s.store.ReadConfig(); s.unread == nil {
		s.source = schema.ReadSource(file.Name, file.Data)
		s.config = s.source.Config
	}
}

// running returns the view of a project that has a session, and otherwise nil.
func (s *subject) running() *reconcile.View {
	if s.store == nil {
		return nil
	}
	if view, err := s.view(); err == nil && view.Running() {
		return view
	}
	return nil
}
