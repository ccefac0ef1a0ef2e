package store

import (
	"cmp"

	"tmux-ide/schema"
)

// number gives new ids to all files of a collision but the first. One whose name has a free
// number gets that, which is how a renumbering that was cut short goes on.
func (r *Reader) number(c collision, pool *idPool) {
	for _, n := range c.files[1:] {
		if id := idFromName(n.File); numberOf(id) > 0 && !pool.owned[id] && (n.task == nil || r.free(id, n.task)) {
			n.newID = id
		}
		for n.newID == n.ID {
			pool.highest++
			if id := c.folder.formatID(pool.highest); !pool.awaited[id] {
				n.newID = id
			}
		}
		pool.owned[n.newID] = true
	}
}

// free reports whether the ledger knows no other task by an id.
func (r *Reader) free(id string, t *schema.Task) bool {
	n := r.graph.nodes[id]
	return n == nil || n.known == entry{ID: id} || n.known.describes(t)
}

// idPool is the ids that are in use in a folder.
type idPool struct {
	highest int64
	owned   map[string]bool // by a file
	awaited map[string]bool // by a reference
}

func (r *Reader) idPool(folder Folder) *idPool {
	pool := &idPool{owned: map[string]bool{}, awaited: map[string]bool{}}
	add := func(path, id string) {
		pool.highest, pool.owned[id] = max(pool.highest, numberOf(id), numberOf(idFromName(path))), true
	}
	for path, f := range r.tasks {
		if folder == TaskFolder {
			add(path, f.node.id)
		}
		for _, id := range folder.References(f.value) {
			pool.awaited[id] = true
		}
	}
	if folder == TaskFolder {
		pool.highest = max(pool.highest, r.tally.Highest)
		return pool
	}
	for path, f := range r.goals {
		add(path, cmp.Or(f.value, &schema.Goal{ID: idFromName(path)}).ID)
	}
	return pool
}
