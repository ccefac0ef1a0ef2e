package live

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// Project is one that runs on this environment's tmux server, or has done so.
type Project struct {
	Root    string `json:"dir"`
	Name    string `json:"session"`
	Running bool   `json:"running"`
}

// List returns the running projects and then the stopped ones, each by name.
func List(ctx context.Context) ([]Project, error) { return listAfter(ctx, nil) }

// listAfter spares reading the ide.yml of each project that was stopped in the last list too.
func listAfter(ctx context.Context, last []Project) ([]Project, error) {
	projects, err := running(ctx)
	if err != nil {
		return nil, err
	}
	stopped := len(projects)
	for _, root := range reconcile.Known() {
		if _, err := os.Stat(root); err != nil || slices.ContainsFunc(projects, func(p Project) bool { return p.Root == root }) {
			continue
		}
		if i := slices.IndexFunc(last, func(p Project) bool { return p.Root == root && !p.Running }); i >= 0 {
			projects = append(projects, last[i])
		} else {
			projects = append(projects, Stopped(root))
		}
	}
	slices.SortFunc(projects[stopped:], byName)
	return projects, nil
}

func running(ctx context.Context) ([]Project, error) {
	sessions, err := observe.Sessions(ctx, tmux.NewServer(os.Environ()))
	projects, listed := []Project{}, map[string]bool{"": true}
	for _, s := range sessions {
		if root := s.Record.Root; !listed[root] {
			projects, listed[root] = append(projects, Project{root, s.Name, true}), true
		}
	}
	slices.SortFunc(projects, byName)
	return projects, err
}

func byName(a, b Project) int {
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Root, b.Root))
}

// Stopped describes a project that has no session.
func Stopped(root string) Project {
	if config := store.Open(root).Config(); config != nil {
		return Project{Root: root, Name: plan.Desired{Root: root, Config: config}.SessionName()}
	}
	return Project{Root: root, Name: filepath.Base(root)}
}

// Projects is the stream of what List returns. While tmux does not answer, the last list stands.
func (f *Feed) Projects(ctx context.Context) <-chan []Project { return f.lists.Join(ctx, "", f.list) }

// list goes by the files that come and go with a session: the record of its launch, and
// the socket of its loop.
func (f *Feed) list(ctx context.Context, publish func([]Project)) {
	home := filepath.Dir(state.Project(""))
	w := f.files.watch(func(path string) bool {
		dir := filepath.Dir(path)
		return path == home || dir == home || filepath.Dir(dir) != home || path == state.Socket(dir) || filepath.Base(path) == reconcile.LaunchFile
	})
	defer w.close()
	_ = os.MkdirAll(home, 0o700) // without it, nothing is heard
	w.set(home)                  // before it is first read, or a folder could be made in between
	var last []Project
	for {
		w.changes()
		heard := watchStates(w, home)
		projects, err := listAfter(ctx, last)
		if err != nil {
			projects = append([]Project{}, last...)
		}
		if last == nil || !slices.Equal(projects, last) {
			last = projects
			publish(projects)
		}
		pause := resyncPause
		if !heard || err != nil || slices.ContainsFunc(projects, undriven) {
			pause = undrivenPause
		}
		select {
		case <-w.woken:
		case <-f.relist():
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

func watchStates(w *watch, home string) (heard bool) {
	entries, err := os.ReadDir(home)
	dirs := []string{home}
	for _, entry := range entries {
		dir := filepath.Join(home, entry.Name())
		dirs = append(dirs, dir, filepath.Dir(state.Socket(dir)))
	}
	return w.set(dirs...) && err == nil
}

func undriven(p Project) bool {
	_, err := os.Stat(state.Socket(state.Project(p.Root)))
	return p.Running && err != nil
}

// relist is how a project's stream tells the list of a new name or state, which no file may.
func (f *Feed) relist() chan struct{} {
	f.once.Do(func() { f.stale = make(chan struct{}, 1) })
	return f.stale
}
