package store

import (
	"strings"
	"testing"
)

func TestReaderResolvesTitlesAsTheyChange(t *testing.T) {
	p := newProject(t)
	p.write(tasksDir+"/1.json", `{"id": 1, "title": "First step", "depends_on": ["Second step"]}`)
	r := p.NewReader()
	expect := func(secondFile, dependency string, holdCount int) {
		t.Helper()
		r.Refresh(p.write(tasksDir+"/2.json", secondFile))
		equal(t, "dependency", strings.Join(r.Board().ByID["1"].DependsOn, ","), dependency)
		equal(t, "holds", len(r.Board().Held), holdCount)
	}
	expect(`{"id": 2, "title": "Second step"}`, "2", 0)
	expect(`{"id": 2, "title": "Second step", "depends_on": [1]}`, "2", 2)
	expect(`{"id": 2, "title": "Renamed", "depends_on": [1]}`, "Second step", 0)
}
