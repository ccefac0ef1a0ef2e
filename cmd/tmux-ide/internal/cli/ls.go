package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"tmux-ide/observe"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// listedSession is one line of ls.
type listedSession struct {
	Name     string    `json:"name"`
	Created  time.Time `json:"created"`
	Attached bool      `json:"attached"` // by a person
	Dir      string    `json:"dir,omitempty"`
}

func (a *app) lsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "ls",
		Short:   "List the tmux sessions, and the project of each",
		Example: "  tmux-ide ls",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			sessions, err := observe.Sessions(cmd.Context(), tmux.NewServer(os.Environ()))
			if err != nil {
				return err
			}
			listed, rows := []listedSession{}, [][]string{{"SESSION", "CREATED", "ATTACHED", "PROJECT"}}
			for _, s := range sessions {
				dir, project, attached := s.Record.Root, cmp.Or(s.Record.Root, "-"), "no"
				if state.Adopted(dir) {
					dir, project = "", "adopted"
				}
				listed = append(listed, listedSession{s.Name, s.Created.UTC(), len(s.Humans) > 0, dir})
				if len(s.Humans) > 0 {
					attached = "yes"
				}
				rows = append(rows, []string{s.Name, s.Created.Format(time.DateTime), attached, project})
			}
			return emit(a, map[string][]listedSession{"sessions": listed}, func(w io.Writer) {
				if len(listed) == 0 {
					fmt.Fprintln(w, "No tmux sessions are running.")
					return
				}
				printTable(w, rows)
			})
		},
	}
}
