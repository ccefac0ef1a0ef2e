package live

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"tmux-ide/observe/git"
)

// Folder is what git says of a folder.
type Folder struct {
	Work *git.Work // nil outside a repository; new each time that it is read
	Err  error
}

// Folder is the stream of a folder's state. A small tree is watched whole. Of a large one,
// the folders with changes and the topmost are, and the rest is looked at every few seconds.
func (f *Feed) Folder(ctx context.Context, dir string) <-chan Folder {
	return f.folders.Join(ctx, dir, func(ctx context.Context, publish func(Folder)) {
		f.reread(ctx, func(w *watch) bool {
			var folder Folder
			repo := git.Find(dir)
			if repo != "" {
				folder.Work, folder.Err = git.Runner{Dir: dir}.Work(ctx)
			}
			publish(folder)
			if folder.Work == nil {
				w.narrow(func(path string) bool { return filepath.Base(path) == ".git" })
				_, affordable := newBudget().take(dir)
				return affordable && w.set(dir) && repo == ""
			}
			w.narrow(func(path string) bool {
				if filepath.Dir(path) == string(repo) {
					return filepath.Base(path) != "index.lock" // but HEAD.lock is the last sign here of a commit
				}
				rel, _ := filepath.Rel(dir, path) // both are absolute
				return !folder.Work.Ignored[rel]
			})
			dirs, whole := choose(dir, folder.Work)
			return w.extend(append(dirs, string(repo), filepath.Join(string(repo), "reftable"))...) && whole
		})
	})
}

// choose returns the folders to watch, and whether those are all that git does not ignore.
func choose(dir string, work *git.Work) (dirs []string, whole bool) {
	budget, queue, seen := newBudget(), []string{"."}, map[string]bool{}
	for _, change := range work.Changes[:min(len(work.Changes), maxWatched/2)] {
		queue = append(queue, filepath.Dir(change.Path))
	}
	for whole = true; len(queue) > 0 && len(seen) < 2*maxWatched; queue = queue[1:] {
		rel := queue[0]
		if seen[rel] {
			continue
		}
		seen[rel] = true
		if _, err := os.Stat(filepath.Join(dir, rel)); err != nil {
			continue // it went with its files
		}
		entries, affordable := budget.take(filepath.Join(dir, rel))
		whole = whole && affordable
		for _, entry := range entries {
			if sub := filepath.Join(rel, entry.Name()); entry.IsDir() && entry.Name() != ".git" && !work.Ignored[sub] {
				queue = append(queue, sub)
			}
		}
	}
	return budget.dirs, whole && len(queue) == 0
}

// The most that one stream watches. Entries count because macOS opens each of them.
const (
	maxWatched = 200
	maxEntries = 2000
)

type budget struct {
	dirs    []string
	entries int // that are left
}

func newBudget() *budget { return &budget{entries: maxEntries} }

// take adds a folder and returns its entries, if it can be read and is not too much.
func (b *budget) take(dir string) ([]fs.DirEntry, bool) {
	if len(b.dirs) == maxWatched {
		return nil, false
	}
	file, err := os.Open(dir + "/.") // which fails for anything but a folder
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }()
	entries, err := file.ReadDir(b.entries + 1)
	if err != nil && !errors.Is(err, io.EOF) || len(entries) > b.entries {
		return nil, false
	}
	b.dirs, b.entries = append(b.dirs, dir), b.entries-len(entries)
	return entries, true
}

// reread calls read at once and after each change, until ctx ends. read sets what is
// watched, and reports whether every change will be heard. The longer it takes, the less
// often it is called.
func (f *Feed) reread(ctx context.Context, read func(*watch) (heard bool)) {
	w := f.files.watch(func(string) bool { return true })
	defer w.close()
	for {
		w.changes()
		began := time.Now()
		heard := read(w)
		cost, pause := time.Since(began), resyncPause
		if !heard {
			pause = min(max(20*cost, 2*undrivenPause), 15*time.Second)
		}
		Rest(ctx, min(max(5*cost, 20*time.Millisecond), 2*time.Second))
		select {
		case <-w.woken:
			Rest(ctx, gather)
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}
