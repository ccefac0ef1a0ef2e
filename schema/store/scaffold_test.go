package store

import (
	"os"
	"slices"
	"testing"

	"tmux-ide/schema"
)

func TestScaffoldMixesNoWork(t *testing.T) {
	s, config := Open(t.TempDir()), []byte("rows: [{panes: [{}]}]")
	const task = tasksDir + "/001-a.json"
	template := map[string][]byte{task: []byte(`{"id": "001", "title": "A"}`), "bin/.run": []byte("#!/bin/sh\n")}

	// A start that fails half way leaves no ide.yml, and can be repeated.
	if err := os.WriteFile(s.abs("bin"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := s.Scaffold(config, template); err == nil || s.Has("ide.yml") {
		t.Fatalf("a file in a folder's place gave %v", err)
	}
	_ = os.Remove(s.abs("bin"))
	created, kept, err := s.Scaffold(config, template)
	if err != nil || !slices.Equal(created, []string{"ide.yml", "bin/.run"}) || !slices.Equal(kept, []string{task}) {
		t.Fatalf("created %q and kept %q: %v", created, kept, err)
	}
	if info, err := os.Stat(s.abs("bin/.run")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the script cannot be run: %v", err)
	}

	_ = os.Remove(s.abs("ide.yml"))
	_, _, err = s.Scaffold(config, map[string][]byte{tasksDir + "/001-b.json": []byte(`{"id": "001", "title": "B"}`)})
	if err == nil || schema.AsFailure(err).Code != schema.CodeConflict || len(s.Names(tasksDir)) != 1 || s.Has("ide.yml") {
		t.Errorf("a second task 001 gave %v", err)
	}
}
