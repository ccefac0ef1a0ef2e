// Package sandbox runs the built program for tests and benchmarks, with a tmux
// server, a home and a state folder that belong to one test.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// binDir holds the program that Main has built.
var binDir string

// Main builds the program, with the race detector if the tests have it, and runs
// the tests. Call it from TestMain.
func Main(m *testing.M) int {
	dir, err := os.MkdirTemp("", "ide-bin")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		binDir, err = dir, build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return m.Run()
}

func build(dir string) error {
	cmd := exec.Command("go", "build", "-o", dir)
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		cmd.Args = append(cmd.Args, "-race")
	} else {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	}
	cmd.Args = append(cmd.Args, "tmux-ide/cmd/tmux-ide")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building tmux-ide: %w\n%s", err, output)
	}
	return nil
}

// Program is the path of the built program.
func Program() string { return filepath.Join(binDir, "tmux-ide") }
