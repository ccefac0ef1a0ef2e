package approval

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

const (
	// syncLookupTimeout bounds the wait for git within a pass, so that a save is mostly applied
	// in one piece. After it, the result arrives asynchronously.
	syncLookupTimeout = 25 * time.Millisecond
	// lookupTimeout bounds the lookup itself. After it, the origin counts as git.
	lookupTimeout = 30 * time.Second
)

// checkpoint tells whether git has run since all files were last read and classified.
type checkpoint struct {
	candidate time.Time // git.Repo.LastActivity before the last full read
	confirmed time.Time // the last candidate after which nothing was left undecided
}

// BeforeFullRead must be called before the loop reads every file again.
func (s *Store) BeforeFullRead() {
	// A file system's clock ticks coarsely, so a time this recent could also be that of a later change.
	const resolution = 2 * time.Second
	s.checkpoint.candidate = time.Time{}
	if activity := git.Find(s.root).LastActivity(); time.Since(activity) > resolution {
		s.checkpoint.candidate = activity
	}
}

// Classify decides the origin of the items that are new, and returns what may take effect.
// With wait, it returns only when nothing is undecided.
func (s *Store) Classify(in Input, wait bool) plan.Approvals {
	s.migrate(in)
	s.index.refresh(in)
	s.dropApproved()
	s.collectLookup(0)
	if in.FromRevision {
		return s.snapshot(in)
	}
	for s.lookup == nil && s.startLookup(in) || s.lookup != nil && wait {
		timeout := syncLookupTimeout
		if wait {
			timeout = 2 * lookupTimeout
		}
		s.collectLookup(timeout)
	}
	board := in.Desired.Board
	if s.lookup == nil && !in.SkipWork && in.ConfigValid && (board == nil || len(board.Problems.Of(schema.Error)) == 0) {
		s.checkpoint.confirmed = s.checkpoint.candidate
	}
	return s.snapshot(in)
}

// dropApproved leaves only the items that are pending or undecided in the index.
func (s *Store) dropApproved() {
	if slices.ContainsFunc(s.index.unapproved, func(item sourcedItem) bool { return !s.approved[item.Digest] }) {
		s.readLog()
	}
	s.index.unapproved = slices.DeleteFunc(s.index.unapproved, func(item sourcedItem) bool {
		if !s.approved[item.Digest] {
			return false
		}
		s.approve(item.Item) // task create logs no parts
		return true
	})
}

// startLookup reports whether there was anything to decide.
func (s *Store) startLookup(in Input) bool {
	l := &lookup{desired: in.Desired, configPath: in.ConfigPath, modified: map[string]time.Time{}, done: make(chan struct{})}
	for _, item := range s.index.unapproved {
		if !s.isPending(item.Item) {
			item.Parts = slices.DeleteFunc(slices.Clone(item.Parts), func(part plan.Part) bool { return s.approved[part.Digest] })
			l.items = append(l.items, item)
		}
	}
	if len(l.items) == 0 && slices.Equal(s.Declared, s.index.declared) {
		return false
	}
	l.declared, l.removed = s.index.declared, subtract(s.Declared, s.index.declared)
	l.noteModified(in.ConfigPath)
	for _, item := range l.items {
		l.noteModified(item.path)
	}
	repo := git.Find(s.root)
	if repo.LastActivity().Equal(s.checkpoint.confirmed) {
		l.idleRepo = repo
	}
	s.lookup = l
	go func() {
		ctx, cancel := suspend.WithTimeout(context.Background(), lookupTimeout)
		defer cancel()
		l.run(ctx, s.history)
		close(l.done)
		if l.abandoned.Load() {
			s.wake()
		}
	}()
	return true
}

func (l *lookup) noteModified(path string) {
	if _, known := l.modified[path]; known {
		return
	}
	// A directory's own time says nothing of a file that was written in place.
	l.modified[path] = time.Now()
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		l.modified[path] = info.ModTime()
	}
}

// collectLookup applies the result of the running lookup, if that comes within timeout.
func (s *Store) collectLookup(timeout time.Duration) {
	l := s.lookup
	if l == nil || !l.wait(timeout) {
		return
	}
	s.lookup = nil
	for _, item := range l.items {
		if !l.fromGit[item.Digest] {
			s.approve(item.Item)
			continue
		}
		s.Pending[item.Digest], s.dirty = true, true
		for _, part := range item.Parts {
			if l.fromGit[part.Digest] {
				s.Pending[part.Digest] = true
			}
		}
	}
	if !slices.Equal(s.Declared, l.declared) {
		for _, key := range subtract(l.declared, s.Declared) {
			delete(s.Retained, key)
		}
		for _, key := range l.removed {
			if l.removedByGit[key] {
				s.Retained[key] = true
			}
		}
		s.Declared, s.dirty = l.declared, true
	}
	for _, item := range l.items {
		if item.Subject == plan.SubjectPane && !l.fromGit[item.Digest] { // the user has replaced that pane's command
			maps.DeleteFunc(s.Retained, func(key string, _ bool) bool { return strings.HasPrefix(key, plan.PaneKeyPrefix(item.Target)) })
		}
	}
	s.dropApproved()
}

// subtract returns the keys of a that b has less often.
func subtract(a, b []string) (rest []string) {
	counts := map[string]int{}
	for _, key := range b {
		counts[key]++
	}
	for _, key := range a {
		if counts[key]--; counts[key] < 0 {
			rest = append(rest, key)
		}
	}
	return rest
}

func (s *Store) snapshot(in Input) plan.Approvals {
	a := plan.Approvals{Retained: cloneSet(s.Retained), RetainAll: s.RetainAll, Undecided: s.lookup != nil}
	for _, key := range subtract(s.Declared, s.index.declared) { // not yet classified
		a.Retained[key] = true
	}
	for _, item := range s.index.unapproved {
		a.Pending = append(a.Pending, item.Item)
		a.ConfigPending = a.ConfigPending || item.kind == configFile
	}
	if a.ConfigPending {
		a.Approved = map[string]bool{}
		for _, item := range s.index.items {
			a.Approved[item.Digest] = s.approved[item.Digest]
		}
	}
	if board := in.Desired.Board; board != nil {
		a.GateChange = s.reviewGate(in.Desired.Config.Orchestrator.Gate, board, a)
		if in.Desired.Config.Orchestrator.DispatchMode == schema.DispatchMissions {
			a.ContractChanges = s.reviewContract(board)
		}
	}
	return a
}
