package api

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// projects finds them by name. A client names a project, and never a path.
type projects struct {
	mu       sync.Mutex
	included []string
	listed   []live.Project
	listedAt time.Time
	outdated time.Time // a list that was begun before this does not count
	open     map[string]*project
}

// Include has the server list projects that may never have been launched.
func (s *Server) Include(roots ...string) {
	all := &s.projects
	all.mu.Lock()
	defer all.mu.Unlock()
	all.included, all.outdated = slices.Compact(slices.Sorted(slices.Values(append(all.included, roots...)))), time.Now()
}

// outdate follows a command that may have given a name to another project.
func (all *projects) outdate() {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.outdated = time.Now()
}

// with adds the included projects to a list that lacks them.
func (all *projects) with(listed []live.Project) []live.Project {
	all.mu.Lock()
	defer all.mu.Unlock()
	listed = slices.Clone(listed)
	for _, root := range all.included {
		if _, err := store.Find(root); err == nil && !slices.ContainsFunc(listed, func(p live.Project) bool { return p.Root == root }) {
			listed = append(listed, live.Stopped(root))
		}
	}
	return listed
}

func (all *projects) list(ctx context.Context) ([]live.Project, error) {
	began := time.Now()
	listed, err := live.List(ctx)
	listed = all.with(listed)
	all.mu.Lock()
	defer all.mu.Unlock()
	if err == nil && began.After(all.listedAt) {
		all.listed, all.listedAt = listed, began
	}
	return listed, err
}

// idOf tells apart two projects of one name.
func idOf(root string) string { return state.Digest(root) }

// find asks tmux only if the last list is old, or lacks the name.
func (all *projects) find(ctx context.Context, name string) (*project, error) {
	named := func(p live.Project) bool { return p.Name == name || idOf(p.Root) == name }
	all.mu.Lock()
	listed, fresh := all.listed, all.listedAt.After(all.outdated) && time.Since(all.listedAt) < time.Second
	all.mu.Unlock()
	if !fresh || !slices.ContainsFunc(listed, named) {
		var err error
		if listed, err = all.list(ctx); err != nil {
			return nil, err
		}
	}
	found := live.MatchProjects(listed, name)
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(listed), func(p live.Project) bool { return idOf(p.Root) != name })
	}
	switch {
	case len(found) == 0:
		return nil, schema.Failf(schema.CodeSessionNotFound,
			"there is no project %q; /api/sessions has: %s", name, cmp.Or(live.FormatProjects(listed), "none"))
	case len(found) > 1:
		var ids []string
		for _, p := range found {
			ids = append(ids, idOf(p.Root)+" for "+p.Root)
		}
		return nil, schema.Failf(schema.CodeConflict, "several projects are named %q, so use an id: %s", name, strings.Join(ids, ", "))
	}
	return all.at(found[0].Root), nil
}

func (all *projects) at(root string) *project {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.open == nil {
		all.open = map[string]*project{}
	}
	key := root + "\x00" + state.Project(root) // after a move, another project can have the same root
	if all.open[key] == nil {
		all.open[key] = &project{Store: store.Open(root)}
	}
	return all.open[key]
}

// project is one that a request has named.
type project struct {
	*store.Store

	mu     sync.Mutex
	reader *store.Reader
	forget *time.Timer
}

// files is a project's desired state at one moment.
type files struct {
	*progress.Progress
	store  *store.Store
	board  *schema.Board
	config *schema.Config // nil without a good ide.yml
}

// read looks at the files themselves, so that a client sees what it has just written. It
// parses only those that have changed, unless nobody has asked for a while.
func (p *project) read() files {
	const keep = 5 * time.Minute
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.reader == nil {
		p.reader = p.NewReader()
		p.forget = time.AfterFunc(keep, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.reader = nil
		})
	} else {
		p.reader.Resync()
		p.forget.Reset(keep)
	}
	return filesOf(p.Store, p.reader.Board(), p.Config())
}

func filesOf(s *store.Store, board *schema.Board, config *schema.Config) files {
	return files{progress.Of(board, config), s, board, config}
}

// look is the loop's view, with why each task waits.
func (p *project) look(ctx context.Context) (*reconcile.View, error) {
	return reconcile.Do(ctx, p.Root(), reconcile.Request{Op: reconcile.OpLook})
}

// writable refuses a change to an adopted session, which has no files.
func (p *project) writable() error {
	if state.Adopted(p.Root()) {
		return schema.Failf(schema.CodeConflict, "this session is only adopted, and has no project folder")
	}
	return nil
}

func (p *project) apply(op store.Op) (*schema.Task, error) {
	if err := p.writable(); err != nil {
		return nil, err
	}
	spool.Request{Task: &op}.RedactReport(live.Secrets(context.Background(), p.Root()))
	return p.Apply(op)
}

func (p *project) applyMission(op store.MissionOp) (store.Changed, error) {
	if err := p.writable(); err != nil {
		return store.Changed{}, err
	}
	spool.Request{Mission: &op}.RedactReport(live.Secrets(context.Background(), p.Root()))
	return p.ApplyMission(op)
}

// orEmpty keeps a list from being null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
