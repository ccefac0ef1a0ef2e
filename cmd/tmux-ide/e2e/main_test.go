// Package e2e tests the built program against a real tmux server.
package e2e

import (
	"flag"
	"os"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can overlap than there are cores. The command
	// line is parsed later, and overrides this.
	if err := flag.Set("test.parallel", "8"); err != nil {
		panic(err)
	}
	os.Exit(sandbox.Main(m))
}
