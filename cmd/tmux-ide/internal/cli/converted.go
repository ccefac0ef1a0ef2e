package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tmux-ide/cmd/tmux-ide/internal/convert"
	"tmux-ide/schema"
	"tmux-ide/schema/edit"
	"tmux-ide/schema/store"
)

// destination is where export and import put an ide.yml; by default, on stdout.
type destination struct {
	write  bool
	output string
}

func (d *destination) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&d.write, "write", false, "write ide.yml here, unless there is one")
	cmd.Flags().StringVarP(&d.output, "output", "o", "", "write this `file`, unless it exists")
}

func (d *destination) folders() (convert.Folders, error) {
	if d.write && d.output != "" {
		return convert.Folders{}, schema.Failf(schema.CodeUsage, "--write and --output do not go together")
	}
	if d.write {
		d.output = "ide.yml"
	}
	project, err := store.RealPath(filepath.Dir(d.output))
	if err != nil {
		return convert.Folders{}, schema.Failf(schema.CodeWriteError, "there is no folder %s", filepath.Dir(d.output))
	}
	home, _ := os.UserHomeDir() // without one, paths stay as they are
	if resolved, err := filepath.EvalSymlinks(home); err == nil && home != "" {
		home = resolved
	}
	return convert.Folders{Project: project, Home: home}, nil
}

// converted is the result of export and import.
type converted struct {
	OK       bool               `json:"ok"`
	Path     string             `json:"path,omitempty"` // that was written
	Config   *schema.Node       `json:"config"`         // with secrets hidden
	Warnings schema.Diagnostics `json:"warnings"`
}

// deliver writes or prints an ide.yml. Only a file or a pipe gets its secrets.
func (a *app) deliver(result convert.Result, to destination) error {
	if to.output != "" {
		if err := store.AddFile(to.output, result.Text); err != nil {
			return err
		}
	}
	shown, hidden := schema.HideSecrets(schema.ReadSource("ide.yml", result.Text).Root)
	return emit(a, converted{true, to.output, shown, append(schema.Diagnostics{}, result.Problems...)}, func(w io.Writer) {
		printDiagnostics(a.stderr, result.Problems)
		switch {
		case to.output != "":
			fmt.Fprintln(w, "Wrote", plain(to.output))
		case hidden && term.IsTerminal(int(os.Stdout.Fd())):
			_, _ = w.Write(edit.Render(shown))
			fmt.Fprintln(a.stderr, "Secrets are hidden on a terminal. Use --output to get the whole file.")
		default:
			_, _ = w.Write(result.Text)
		}
	})
}
