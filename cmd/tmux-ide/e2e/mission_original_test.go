package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// leaves adds the values in some JSON, each under its path.
func leaves(into map[string]string, path string, value json.RawMessage) {
	var object map[string]json.RawMessage
	var list []json.RawMessage
	switch {
	case json.Unmarshal(value, &object) == nil && len(object) > 0:
		for key, inner := range object {
			leaves(into, path+"/"+key, inner)
		}
	case json.Unmarshal(value, &list) == nil && len(list) > 0:
		for i, inner := range list {
			leaves(into, path+"/"+string(rune('0'+i)), inner)
		}
	default:
		into[path] = string(value)
	}
}

func TestProjectOfTheOriginalContinues(t *testing.T) {
	u := newUser(t)
	archive, err := txtar.ParseFile(filepath.Join("..", "..", "..", "testdata", "original.txtar"))
	u.must(err)
	for _, file := range archive.Files {
		u.Write(file.Name, string(file.Data))
	}
	u.Write(u.home("stand-in.sh"), standInScript)
	u.IDE("--detach")
	for _, round := range []string{"M2 (VAL-LOAN-01)", "M3 (ASSERT04)", "mission (VAL-005, VAL-006)"} {
		u.awaitHeard("Judge", "Validate "+round)
		_, ids, _ := strings.Cut(strings.TrimSuffix(round, ")"), "(")
		for id := range strings.SplitSeq(ids, ", ") {
			u.as("Judge", "tmux-ide validate assert "+id+" -s passing")
		}
	}
	u.awaitPhases("complete done done done")
	equal(u, "Desk's tasks", u.prompted("Desk"), []string{"003", "006"})
	equal(u, "Store's tasks", u.prompted("Store"), []string{"004", "005"})
	equal(u, "the task that was left in review", u.task("007").Status, "review")

	moving := []string{"status", "updated", "assignee", "lastVerified"}
	for _, file := range archive.Files {
		was, is := map[string]string{}, map[string]string{}
		leaves(was, file.Name, file.Data)
		leaves(is, file.Name, []byte(u.Read(file.Name)))
		for path, value := range was {
			if now, kept := is[path]; !kept || now != value && !slices.Contains(moving, filepath.Base(path)) && !strings.Contains(path, "ASSERT04") {
				t.Errorf("%s was %s, and is %q", path, value, now)
			}
		}
	}
}
