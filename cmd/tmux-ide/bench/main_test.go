//go:build bench

// Package bench measures the speed goals end to end, through the built program and
// a real tmux server. Each benchmark takes its own samples, so run it with
// -benchtime 1x, as make bench does. A missed goal is reported, and fails nothing.
package bench

import (
	"os"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

func TestMain(m *testing.M) {
	status := sandbox.Main(m)
	printTable(os.Stdout)
	os.Exit(status)
}
