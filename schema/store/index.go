package store

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tmux-ide/schema"
)

// index finds records in a folder by id while reading as few files as it can.
// It serves one operation and is not kept current.
type index struct {
	store   *Store
	dir     string
	names   []string             // of the records
	others  []string             // every other name
	found   map[string][]outline // by id
	titles  titleIndex           // nil until a dependency needs it
	scanned bool                 // found covers every file
}

// outline is as much of a file as it takes to find it and follow its
// dependencies, at a fraction of the cost of checking it.
type outline struct {
	path      string
	id        string
	dependsOn []string
}

// After this many look-ups by name, a walk is long enough to pay for a scan.
const maxLookups = 200

func (s *Store) index(dir string) (*index, error) {
	names, err := listDir(s.abs(dir))
	if err != nil {
		return nil, readFailure(dir, err)
	}
	x := &index{store: s, dir: dir, names: names[:0], found: map[string][]outline{}}
	for _, name := range names {
		if isRecord(name) {
			x.names = append(x.names, name)
		} else {
			x.others = append(x.others, name)
		}
	}
	return x, nil
}

// lookup returns the files that have exactly this id. It trusts their names
// first, and looks inside every file only when that fails.
func (x *index) lookup(id string) []outline {
	if x.scanned || x.found[id] != nil {
		return x.found[id]
	}
	for _, name := range x.names {
		if rest, ok := strings.CutPrefix(name, id); ok && (strings.EqualFold(rest, ".json") || strings.HasPrefix(rest, "-")) {
			if o := x.outline(name); o.id == id {
				x.found[id] = append(x.found[id], o)
			}
		}
	}
	if x.found[id] == nil || len(x.found) > maxLookups {
		x.found, x.scanned = make(map[string][]outline, len(x.names)), true
		for _, o := range mapParallel(x.names, x.outline) {
			x.found[o.id] = append(x.found[o.id], o)
		}
	}
	return x.found[id]
}

// meanings returns the ids that a person may mean by id: itself if it exists,
// else those that differ in leading zeros.
func (x *index) meanings(id string) []string {
	if x.lookup(id) != nil {
		return []string{id}
	}
	ids := slices.DeleteFunc(spellings(id), func(other string) bool { return x.found[other] == nil })
	slices.Sort(ids)
	return ids
}

// idField finds the id in a file that is not valid, such as one in conflict.
var idField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\{?[ \t]{0,4}"id"\s*:\s*"?([\w.-]+)`)
})

func (x *index) outline(name string) outline {
	o := outline{path: x.dir + "/" + name, id: idFromName(name)}
	data, _, err := readFile(x.store.abs(o.path))
	if err != nil {
		return o
	}
	var id string
	if skim(data, "id", &id) && (x.dir == goalsDir || skim(data, "depends_on", &o.dependsOn)) {
		o.id = strings.TrimSpace(id)
		return o
	}
	// It is not as we write tasks, so only the schema can say what it means.
	if task, _ := schema.ParseTask(o.path, data); task != nil {
		o.id, o.dependsOn = task.ID, task.DependsOn
	} else if match := idField().FindSubmatch(data); match != nil {
		o.id = string(match[1])
	}
	return o
}

// skim decodes one top-level field of a file that is laid out as we write
// tasks, where a key's indentation tells its depth, and skips all the rest.
func skim[T any](data []byte, key string, value *T) bool {
	if !bytes.HasPrefix(data, []byte("{\n  \"_version\": 1,\n")) {
		return false
	}
	_, rest, ok := bytes.Cut(data, []byte("\n  \""+key+"\": "))
	rest, _, _ = bytes.Cut(rest, []byte(",\n  \""))
	return ok && json.Unmarshal(rest, value) == nil
}
