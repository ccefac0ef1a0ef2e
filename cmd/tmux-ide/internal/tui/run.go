// Package tui is `tmux-ide top` and the widgets: pages that show the live feed.
//
// A page draws itself from the model after every message, and keeps only what the user has
// done to it. Whatever takes time runs beside the program, and comes back as a step.
package tui

import (
	"context"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"tmux-ide/cmd/tmux-ide/internal/tui/draw"
)

// Options say what to show, and to whom.
type Options struct {
	Widget string // one of Widgets, or empty for top
	Root   string // the project to begin with; top can do without
	Dir    string // the folder that changes and explorer show
	// Target overrides the one that the widget's pane is declared with.
	Target string
	// Pinned keeps q from closing a widget that is part of the layout.
	Pinned bool
	Person string // the name that goes on an approval
}

// Widgets lists the types of widget.
var Widgets = []string{"mission-control", "tasks", "costs", "changes", "explorer", "preview", "config"}

// ErrInterrupted is how Run ends on Ctrl-C.
var ErrInterrupted = tea.ErrInterrupted

// Run takes over the terminal until the user leaves.
func Run(ctx context.Context, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(ctx, options)
	// Left to itself, Bubble Tea would ask tmux about colours that we do not use.
	program := tea.NewProgram(m, tea.WithColorProfile(max(colorprofile.Env(os.Environ()), colorprofile.ASCII)), tea.WithFPS(120))
	m.send = func(s step) { program.Send(s) }
	_, err := program.Run()
	return err
}

// The size that a page is printed at.
const printWidth, printHeight = 100, 1 << 16

// Print returns what Run would show first, as plain text of any length.
func Print(ctx context.Context, options Options) []string {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	m := newModel(ctx, options)
	m.start()
	lines := []string{}
	for _, line := range m.body(printWidth, printHeight) {
		lines = append(lines, strings.TrimRight(line.Text(), " "))
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// page is what fills the space between the tabs and the keys.
type page interface {
	draw(width, height int) []draw.Line
	// keys are those that work on what was last drawn, the most useful first.
	keys() []binding
}

// binding is something that a key does.
type binding struct {
	keys  string // as Bubble Tea names them, with spaces between
	label string // for the bottom line; empty to leave it to the help
	help  string // empty to leave it out of that
	run   func()
}
