package store

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"tmux-ide/schema"
)

// Reader keeps a board current at the cost of what changed. Only Record writes
// anything. A Reader is for one goroutine; the boards it returns are for any.
type Reader struct {
	store *Store
	board *schema.Board // nil when it must be built again

	mission    *file[schema.Mission]
	validation *file[schema.ValidationState]
	contract   *file[schema.Contract]
	research   *file[schema.ResearchState]
	goals      map[string]*file[schema.Goal] // by path
	tasks      map[string]*taskFile          // by path
	unlisted   schema.Diagnostics            // folders that could not be read
	graph      graph

	tail       ledgerTail
	tally      tally          // as the ledger has it
	highest    int64          // among the ids seen in files
	unrecorded map[*node]bool // whose file may be ahead of the ledger
}

// NewReader returns a Reader that has read everything once.
func (s *Store) NewReader() *Reader {
	r := &Reader{
		store:      s,
		goals:      map[string]*file[schema.Goal]{},
		tasks:      map[string]*taskFile{},
		graph:      graph{nodes: map[string]*node{}, byID: map[string]*schema.Task{}},
		unrecorded: map[*node]bool{},
	}
	r.Resync()
	return r
}

// Load reads the board once.
func (s *Store) Load() *schema.Board { return s.NewReader().Board() }

// Board returns the files as last read. It is the same pointer until something changes.
func (r *Reader) Board() *schema.Board {
	if r.board == nil {
		r.board = r.build()
	}
	return r.board
}

// Resync looks at every file, and parses those that changed.
func (r *Reader) Resync() {
	r.followLedger()
	before := r.unlisted
	r.unlisted = nil
	tasks, goals := candidates(r, tasksDir, r.tasks), candidates(r, goalsDir, r.goals)
	if !slices.Equal(before, r.unlisted) {
		r.board = nil
	}
	r.readTasks(tasks)
	r.readGoals(goals)
	r.readMission()
}

func (r *Reader) readMission() {
	reload(r, MissionFile, &r.mission, schema.ParseMission)
	reload(r, ContractFile, &r.contract, schema.ParseContract)
	reload(r, ValidationFile, &r.validation, schema.ParseValidationState)
	reload(r, researchFile, &r.research, schema.ParseResearchState)
}

// Refresh looks at the given absolute paths, which may have been created,
// changed or removed, and at what is new in the ledger. A path that is one of
// the folders causes a Resync, and one that is no part of the board is ignored.
func (r *Reader) Refresh(paths ...string) {
	tasks := r.followLedger()
	var goals []string
	for _, abs := range paths {
		rel, err := filepath.Rel(r.store.root, abs)
		if err != nil {
			continue
		}
		switch dir, name := path.Split(rel); {
		case rel == boardDir || rel == tasksDir || rel == goalsDir:
			r.Resync()
			return
		case dir == boardDir+"/":
			r.readMission()
		case dir == tasksDir+"/" && isRecord(name):
			tasks = append(tasks, rel)
		case dir == goalsDir+"/" && isRecord(name):
			goals = append(goals, rel)
		}
	}
	slices.Sort(tasks)
	r.readTasks(slices.Compact(tasks))
	r.readGoals(goals)
}

// candidates returns the paths of the known files, and of those that are new in dir.
func candidates[F any](r *Reader, dir string, known map[string]*F) []string {
	added, err := newPaths(r.store, dir, known)
	if err != nil {
		r.unlisted = append(r.unlisted, unreadable(dir, err)...)
	}
	return slices.AppendSeq(added, maps.Keys(known))
}

// newPaths lists the records in dir that are not known, in order. A folder that is over its limit has none.
func newPaths[F any](s *Store, dir string, known map[string]*F) (paths []string, err error) {
	names, err := listDir(s.abs(dir))
	names = slices.DeleteFunc(names, func(name string) bool { return !isRecord(name) })
	if err = cmp.Or(err, Folder(dir).holds(len(names))); err != nil {
		return nil, err
	}
	for _, name := range names {
		if known[dir+"/"+name] == nil {
			paths = append(paths, dir+"/"+name)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

func reload[T any](r *Reader, path string, slot **file[T], parse parser[T]) {
	if f := load(r.store, path, *slot, parse); f != *slot {
		*slot, r.board = f, nil
	}
}

func (r *Reader) readGoals(paths []string) {
	for _, path := range paths {
		f, known := r.goals[path]
		if reload(r, path, &f, schema.ParseGoal); f == nil {
			if delete(r.goals, path); known { // it may have been renamed, as in readTasks
				added, _ := newPaths(r.store, goalsDir, r.goals)
				r.readGoals(added)
			}
		} else {
			r.goals[path] = f
		}
	}
}

func (r *Reader) readTasks(paths []string) {
	files := mapParallel(paths, func(path string) *file[schema.Task] {
		var old *file[schema.Task]
		if known := r.tasks[path]; known != nil {
			old = known.file
		}
		return load(r.store, path, old, schema.ParseTask)
	})
	var abandoned []*node
	for i, path := range paths {
		if old := r.tasks[path]; old != nil && files[i] == nil && old.holder != nobody {
			abandoned = append(abandoned, old.node)
		}
		r.setTask(path, files[i])
	}
	// A rename comes as two events. Were we to stop after the first, the agent
	// would seem free for a moment, and might be given a second task.
	if slices.ContainsFunc(abandoned, func(n *node) bool { return len(n.files) == 0 }) {
		added, _ := newPaths(r.store, tasksDir, r.tasks) // the next Resync reports a failure
		r.readTasks(added)
	}
}

// setTask puts f, or nothing, in the place of what was at path.
func (r *Reader) setTask(path string, f *file[schema.Task]) {
	old := r.tasks[path]
	if old == nil && f == nil || old != nil && old.file == f {
		return
	}
	r.board = nil
	if old != nil {
		r.graph.remove(old)
		r.unrecorded[old.node] = true
		delete(r.tasks, path)
	}
	if f == nil {
		return
	}
	next := &taskFile{file: f}
	switch {
	case f.value != nil:
		next.node, next.holder = r.graph.node(f.value.ID), holderOf(f.value)
	case old != nil:
		next.node, next.holder = old.node, old.holder
	default:
		next.node = r.graph.node(idFromName(path))
	}
	r.tasks[path] = next
	r.graph.add(next)
	r.unrecorded[next.node] = true
	r.highest = max(r.highest, numberOf(next.node.id))
}
