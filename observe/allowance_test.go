package observe

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestFolderThatOutgrowsTheDescriptorsIsNoLongerWatched(t *testing.T) {
	shared := &allowance{left: 4, held: map[holding]int{}}
	open := func() *Watcher {
		w, err := NewWatcher(func(string) bool { return true }, func() {})
		if err != nil {
			t.Fatal(err)
		}
		w.allowance = shared
		t.Cleanup(w.Close)
		return w
	}
	small, growing, w := t.TempDir(), t.TempDir(), open()
	for i, name := range []string{"a", "b", "c"} {
		if err := os.WriteFile(filepath.Join(growing, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := w.Watch(small, growing, filepath.Join(small, "missing")); errors.Is(err, syscall.EMFILE) != (i == 2) {
			t.Fatalf("with %d files: %v", i+1, err)
		}
	}
	if watched := w.events.WatchList(); !slices.Equal(watched, []string{small}) {
		t.Errorf("it watches %v", watched)
	}
	w.Close()
	if err := open().Watch(growing); err != nil {
		t.Errorf("a closed watcher has kept its share: %v", err)
	}
}
