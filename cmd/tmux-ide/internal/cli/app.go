// Package cli is the command line: thin commands over the store and the loop.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-runewidth"
	"github.com/spf13/cobra"

	"tmux-ide/schema/redact"
)

// app is what every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	json           bool
}

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// Main runs one command line and returns its exit status.
func Main(args []string) int {
	runewidth.DefaultCondition.EastAsianWidth = false // to tmux, ─ and … take one cell in every locale
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	updatePaneEnvironment()
	root := a.commands()
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		addCompletions(root)
	}
	root.SetArgs(args)
	err := root.ExecuteContext(redact.NewContext(context.Background(), sync.OnceValue(loadRedactor)))
	if err == nil {
		return 0
	}
	if errors.Is(err, errKept) {
		_ = emitLine(a, map[string]bool{"kept": true}, "The controller does not answer. This is kept, and handed over once it does; do not repeat it.") // it is kept all the same
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	a.json = a.json || slices.Contains(args, "--json") // a bad flag ends the parsing early
	a.printError(err)
	return 1
}

// Commands returns the tree of commands, to be described and not run.
func Commands() *cobra.Command { return new(app).commands() }

func (a *app) commands() *cobra.Command {
	root := a.rootCommand()
	a.addVersion(root)
	return root
}

func (a *app) printError(err error) {
	failure := redactFailure(err)
	if a.json {
		_ = writeJSON(a.stderr, failure)
		return
	}
	printDiagnostics(a.stderr, failure.Problems)
	if strings.HasPrefix(failure.Message, "no ide.yml") && !strings.Contains(failure.Message, "tmux-ide init") {
		failure.Message += "; tmux-ide init writes one"
	}
	fmt.Fprintln(a.stderr, "tmux-ide:", plainLines(failure.Message))
}

// collectRarely suits a command that exits within milliseconds: most of its
// garbage need never be collected.
func collectRarely() { debug.SetGCPercent(800) }

// meanwhile starts work, such as parsing ide.yml while the tasks are read, and returns
// the way to wait for its result.
func meanwhile[T any](work func() T) func() T {
	result := sync.OnceValue(work)
	go result()
	return result
}
