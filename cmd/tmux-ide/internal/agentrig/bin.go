package agentrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Bin returns a folder, for the front of PATH, that holds the pinned programs and
// node. It links to them because node's own folder may hold the user's agents too.
func Bin(t testing.TB) string {
	t.Helper()
	pinned := os.Getenv("TMUX_IDE_TEST_AGENTS")
	if !filepath.IsAbs(pinned) {
		t.Fatal("TMUX_IDE_TEST_AGENTS must be the absolute path of the pinned agents' bin folder; make test-agents sets it")
	}
	// Ask node where it is: a version manager's shim would not work under another HOME.
	node, err := exec.Command("node", "-e", "process.stdout.write(process.execPath)").Output()
	if err != nil {
		t.Fatalf("finding node: %v", err)
	}
	bin := t.TempDir()
	for name, target := range map[string]string{
		"node":         string(node),
		string(Claude): filepath.Join(pinned, string(Claude)),
		string(Codex):  filepath.Join(pinned, string(Codex)),
	} {
		if _, err := os.Stat(target); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(target, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	return bin
}
