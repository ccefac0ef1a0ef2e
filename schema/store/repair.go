package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"tmux-ide/schema"
)

// Repairs is what [Store.Repair] has done, in sentences.
type Repairs struct {
	Fixed []string `json:"fixed"`
	// Unsure names the references whose meaning could not be told, and what became of them.
	Unsure []string `json:"unsure"`
	// Left says why a collision was not touched.
	Left []string `json:"left"`
}

// repair is the plan for one call of Repair.
type repair struct {
	Repairs
	*Reader
	trace   Trace
	moved   []*namesake
	changed map[*schema.Task]bool
}

// Repair gives tasks and goals that share an id one each, has their references follow, and
// clears links to goals that do not exist.
//
// A file is first renamed for its new id, then the references are rewritten, and its own id
// changes last. Until then the id is still shared, so nothing that rests on it is released,
// and another call goes on from the file's name.
func (s *Store) Repair(trace Trace) (Repairs, error) {
	if err := s.Writable(); err != nil {
		return Repairs{}, err
	}
	// Git is asked before the lock is taken, so that no other command waits for it.
	answers := map[string][]Record{}
	s.planRepair(func(ref Reference) []Record {
		answers[ref.key()] = trace(ref)
		return nil
	})
	unlock, err := s.lock()
	if errors.Is(err, fs.ErrNotExist) {
		return Repairs{}, nil
	} else if err != nil {
		return Repairs{}, writeFailure(boardDir, err)
	}
	defer unlock()
	r := s.planRepair(func(ref Reference) []Record { return answers[ref.key()] })
	for _, step := range r.steps() {
		if err := step(); err != nil {
			return Repairs{}, err
		}
	}
	if raised := r.tally; r.highest > raised.Highest {
		raised.Highest = r.highest
		_ = s.ledger.append(&raised) // or else the loop does, from the files
	}
	return r.Repairs, nil
}

// Repairable reports whether Repair would change anything.
func (s *Store) Repairable() bool {
	return len(s.planRepair(func(Reference) []Record { return nil }).Fixed) > 0
}

// planRepair changes the tasks only in a Reader of its own.
func (s *Store) planRepair(trace Trace) *repair {
	r := &repair{Reader: s.NewReader(), trace: trace, changed: map[*schema.Task]bool{}}
	if len(r.unlisted) > 0 {
		return r // what is in use is not known
	}
	pools := map[Folder]*idPool{TaskFolder: r.idPool(TaskFolder), GoalFolder: r.idPool(GoalFolder)}
	tasks := r.Board().Tasks
	var numbered []collision
	for _, c := range r.collisions() {
		if why := r.obstacle(c); why != "" {
			r.Left = append(r.Left, fmt.Sprintf("%s id %s: %s", c.folder.noun(), c.id, why))
			continue
		}
		r.number(c, pools[c.folder])
		slices.SortFunc(c.files[1:], func(a, b *namesake) int { return compareIDs(a.newID, b.newID) })
		for _, n := range c.files[1:] {
			r.moved = append(r.moved, n)
			r.Fixed = append(r.Fixed, fmt.Sprintf("%s %s %q is now %s; %q keeps its id", c.folder.noun(), c.id, n.Title, n.newID, c.files[0].Title))
		}
		numbered = append(numbered, c)
	}
	r.highest = pools[TaskFolder].highest
	for _, c := range numbered {
		for _, t := range tasks {
			r.follow(t, c)
		}
	}
	r.unlink(tasks)
	return r
}

// steps are the writes, of which each is atomic and is on the disk before the next begins.
func (r *repair) steps() (steps []func() error) {
	add := func(file string, write func() error) {
		steps = append(steps, func() error {
			defer syncDir(r.store.abs(path.Dir(file)))
			return write()
		})
	}
	for _, n := range r.moved {
		if n.goal != nil { // it may have had its id from its name
			add(n.File, func() error { return r.save(n) })
		}
		add(n.File, func() error { return r.rename(n) })
	}
	for _, t := range r.Board().Tasks {
		if r.changed[t] {
			add(t.File, func() error { return r.save(&namesake{task: t}) })
		}
	}
	for _, n := range r.moved {
		add(n.File, func() error {
			if n.goal != nil {
				n.goal.ID = n.newID
			} else {
				n.task.ID = n.newID
			}
			return r.save(n)
		})
	}
	return steps
}

func (r *repair) save(n *namesake) (err error) {
	if n.goal != nil {
		_, err = saveRecord(r.store, n.File, n.goal, schema.ParseGoal)
	} else {
		_, err = saveRecord(r.store, n.task.File, n.task, schema.ParseTask)
	}
	return err
}

func (r *repair) rename(n *namesake) error {
	if idFromName(n.File) == n.newID {
		return nil
	}
	to := goalPath(n.newID, n.Title)
	if n.task != nil {
		to = taskPath(n.newID, n.Title)
	}
	if err := os.Rename(r.store.abs(n.File), r.store.abs(to)); err != nil {
		return writeFailure(n.File, err)
	}
	if n.File = to; n.task != nil {
		n.task.File = to
	}
	return nil
}
