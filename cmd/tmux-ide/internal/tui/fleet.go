package tui

import (
	"context"
	"slices"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
)

// fleet is the projects. Those that run are followed, and so is the current one, m.Root.
type fleet struct {
	listed    bool
	projects  []live.Project
	snapshots map[string]live.Snapshot
	following map[string]func()
}

func (m *model) start() {
	m.snapshots, m.following = map[string]live.Snapshot{}, map[string]func(){}
	if !m.isTop() {
		return // a widget follows its project once it asks for it
	}
	var own []live.Project // which may never have been launched
	if m.Root != "" {
		own = append(own, live.Stopped(m.Root))
	}
	each(m, m.feed.Projects(m.ctx), func(projects []live.Project) {
		if len(own) > 0 && !slices.ContainsFunc(projects, func(p live.Project) bool { return p.Root == own[0].Root }) {
			projects = slices.Concat(projects, own)
		}
		m.listed, m.projects = true, projects
		if m.Root == "" && len(projects) > 0 {
			m.Root = projects[0].Root
		}
		m.choose(m.Root)
	})
}

// choose makes a project the current one.
func (m *model) choose(root string) {
	m.Root = root
	wanted := map[string]bool{}
	for _, p := range m.projects {
		if wanted[p.Root] = p.Running || p.Root == root; p.Running {
			m.follow(p.Root)
		}
	}
	for root, stop := range m.following {
		if !wanted[root] {
			stop()
			delete(m.following, root)
			delete(m.snapshots, root)
		}
	}
}

func (m *model) follow(root string) {
	if m.following[root] != nil || root == "" {
		return
	}
	ctx, stop := context.WithCancel(m.ctx)
	m.following[root] = stop
	each(m, m.feed.Follow(ctx, root), func(s live.Snapshot) {
		if ctx.Err() == nil {
			m.snapshots[root] = s
		}
	})
}

// project is the current one. Until it has been read, it is empty and ok is false.
func (m *model) project() (s live.Snapshot, ok bool) {
	m.follow(m.Root)
	if s, ok = m.snapshots[m.Root]; !ok {
		s = live.Snapshot{View: &reconcile.View{Root: m.Root}, Board: &schema.Board{}}
	}
	return s, ok
}

// running returns the snapshots of the projects that run, in the order of the list.
func (m *model) running() (all []live.Snapshot) {
	for _, p := range m.projects {
		if s, ok := m.snapshots[p.Root]; ok && p.Running {
			all = append(all, s)
		}
	}
	return all
}

func (m *model) nextProject(by int) {
	if n := len(m.projects); n > 0 {
		at := slices.IndexFunc(m.projects, func(p live.Project) bool { return p.Root == m.Root })
		m.choose(m.projects[(at+by+n)%n].Root)
		m.opened = nil
	}
}
