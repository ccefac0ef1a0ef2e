// Package approval decides, item by item, what may run. A launch and reconcile approve every
// item. Otherwise an item is approved if it originated on this machine, and is pending if git
// brought it or any part of it.
//
// The origin is read from the repository as it is now, and not from the order of file events, so
// it holds through conflicts, invalid files and downtime.
package approval

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/reconcile/plan"
	"tmux-ide/schema/state"
)

// Input is the desired state whose items are to be classified.
type Input struct {
	// Desired has the last good ide.yml, without spawned agents. Its Board is nil on a fleet's worker.
	Desired plan.Desired
	// ConfigPath is the real path of ide.yml.
	ConfigPath string
	// ConfigValid means that Desired.Config is what the file holds now.
	ConfigValid bool
	// SkipWork leaves out tasks, goals and the mission, for a project in which none can be dispatched.
	SkipWork bool
	// FromRevision means that Desired was read from a git revision, so all that is new in it is pending.
	FromRevision bool
}

// record is all that is stored beside state.ApprovedLog.
type record struct {
	// Pending holds the digests of the items and parts that git brought.
	Pending map[string]bool `json:"pending"`
	// Declared is the DeclarationKeys of the last ide.yml that was classified.
	Declared  []string        `json:"declared"`
	Retained  map[string]bool `json:"retained"`
	RetainAll bool            `json:"retainAll,omitempty"`

	// The approved gate and contract, which a local edit changes only before work has begun.
	Gate       string            `json:"gate"`
	Checks     map[string]string `json:"checks"`     // commands, by assertion id
	Assertions map[string]string `json:"assertions"` // texts of those without a check
}

// Store holds one project's approvals. It is for one goroutine, and only Save writes.
type Store struct {
	root string
	wake func()

	record
	dirty      bool // record differs from its file
	approved   map[string]bool
	unsaved    []string // approved digests that are not yet in the log
	logOffset  int64
	oldRecords *oldRecords // of format version 1, until they are migrated

	index      index
	checkpoint checkpoint
	history    history
	lookup     *lookup // the one that is running, if any
}

func recordPath(root string) string { return filepath.Join(state.Project(root), "approvals.json") }

// Open reads the approvals of the project at root. wake is called when a lookup has its result.
func Open(root string, wake func()) *Store {
	s := &Store{root: root, wake: wake, approved: map[string]bool{}, history: newHistory()}
	stored := state.ReadJSON[*record](recordPath(root))
	if stored == nil {
		stored, s.oldRecords = &record{}, readOldRecords(root)
	}
	s.record = *stored
	s.Pending, s.Retained = cloneSet(s.Pending), cloneSet(s.Retained)
	s.readLog()
	return s
}

// cloneSet returns a copy that is never nil.
func cloneSet(set map[string]bool) map[string]bool {
	clone := make(map[string]bool, len(set))
	maps.Copy(clone, set)
	return clone
}

// readLog takes in the lines that have been appended since the last call, as by task create.
func (s *Store) readLog() {
	file, err := os.Open(state.ApprovedLog(s.root))
	if err != nil {
		return // nothing is approved yet
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return
	}
	if info.Size() < s.logOffset { // the state directory was cleared
		s.logOffset = 0
	}
	data := make([]byte, info.Size()-s.logOffset)
	count, _ := file.ReadAt(data, s.logOffset)
	text := string(data[:count])
	text = text[:strings.LastIndexByte(text, '\n')+1]
	s.logOffset += int64(len(text))
	for digest := range strings.FieldsSeq(text) {
		s.approved[digest] = true
	}
}

// ApproveAll is the user's approval of everything in the input.
func (s *Store) ApproveAll(in Input) {
	s.migrate(in)
	s.lookup = nil // its result would be out of date
	s.index.refresh(in)
	for _, source := range s.index.unapproved {
		s.approve(source.Item)
	}
	s.index.unapproved = nil
	s.Declared, s.Retained, s.RetainAll = s.index.declared, map[string]bool{}, false
	s.Gate = in.Desired.Config.Orchestrator.Gate
	s.approveContract(in.Desired.Board)
	s.dirty = true
}

func (s *Store) approve(item plan.Item) {
	s.approveDigest(item.Digest)
	for _, part := range item.Parts {
		s.approveDigest(part.Digest)
	}
}

func (s *Store) approveDigest(digest string) {
	if s.Pending[digest] {
		delete(s.Pending, digest)
		s.dirty = true
	}
	if !s.approved[digest] {
		s.approved[digest] = true
		s.unsaved = append(s.unsaved, digest)
	}
}

// isPending reports whether git is known to have brought the item, or one of its parts.
func (s *Store) isPending(item plan.Item) bool {
	return s.Pending[item.Digest] || slices.ContainsFunc(item.Parts, func(part plan.Part) bool {
		return s.Pending[part.Digest] && !s.approved[part.Digest]
	})
}

// Save writes what has changed. After an error, the next call tries again.
func (s *Store) Save() error {
	if len(s.unsaved) > 0 {
		if err := state.AppendApproved(s.root, s.unsaved...); err != nil {
			return err
		}
		s.unsaved = nil
	}
	if !s.dirty {
		return nil
	}
	err := state.WriteJSON(recordPath(s.root), s.record)
	s.dirty = err != nil
	return err
}
