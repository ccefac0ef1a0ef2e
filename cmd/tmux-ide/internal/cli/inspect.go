package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/reconcile"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// inspection is the result of inspect.
type inspection struct {
	Dir        string   `json:"dir"`
	ConfigPath string   `json:"configPath"`
	Valid      bool     `json:"valid"`
	Errors     []string `json:"errors"`
	Session    string   `json:"session"`
	*schema.Config
	Rows    []schema.Row `json:"rows"` // of the first window
	Focus   *string      `json:"focus"`
	Summary struct {
		Windows int     `json:"windows"`
		Rows    int     `json:"rows"`
		Panes   int     `json:"panes"`
		Focus   *string `json:"focus"`
	} `json:"summary"`
	Skills       []schema.SkillEntry `json:"skills"`
	PaneSkillMap map[string]string   `json:"paneSkillMap"`
	Tmux         struct {
		Running bool             `json:"running"`
		Panes   []reconcile.Pane `json:"panes"`
	} `json:"tmux"`
}

func (a *app) inspectCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "inspect [dir]",
		Short:   "Show ide.yml as it is understood, with defaults filled in",
		Example: "  tmux-ide inspect\n  tmux-ide inspect --json | jq .orchestrator",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := look(cmd.Context(), args)
			if err != nil {
				return err
			}
			s := store.Open(view.Root)
			file, err := s.ReadConfig()
			if err != nil {
				return err
			}
			config, problems := schema.ParseConfig(file.Name, file.Data)
			verdict := judgeProblems(problems, false)
			i := inspection{Dir: view.Root, ConfigPath: file.Path, Valid: verdict.Valid, Errors: verdict.Errors, Session: view.Session, Config: config.Redacted()}
			i.Tmux.Running, i.Tmux.Panes = view.Running(), view.Panes
			i.Skills = s.Library().Entries()
			i.summarise()
			return emit(a, i, func(w io.Writer) {
				printDiagnostics(w, problems)
				i.print(w)
			})
		},
	}
}

func (i *inspection) summarise() {
	i.Rows, i.PaneSkillMap = []schema.Row{}, map[string]string{}
	if i.Config == nil {
		return
	}
	i.Rows, i.Summary.Windows = i.Windows[0].Rows, len(i.Windows)
	for _, window := range i.Windows {
		i.Summary.Rows += len(window.Rows)
	}
	for _, pane := range i.Terminals() {
		i.Summary.Panes++
		if pane.Focus {
			i.Focus, i.Summary.Focus = &pane.Title, &pane.Title
		}
		if pane.Skill != "" {
			i.PaneSkillMap[cmp.Or(pane.Title, pane.ID, pane.Command)] = pane.Skill
		}
	}
}

func (i inspection) print(w io.Writer) {
	state := "not running"
	if i.Tmux.Running {
		state = "running, with " + countOf(len(i.Tmux.Panes), "pane")
	}
	printTable(w, [][]string{{"File:", i.ConfigPath}, {"Session:", i.Session + " (" + state + ")"}})
	if i.Config == nil {
		return
	}
	rows := [][]string{{"WINDOW", "TITLE", "AGENT", "ROLE", "SPECIALTY", "SKILL", "RESTART", "DIR", "COMMAND"}}
	for _, window := range i.Windows {
		for _, p := range show.PanesOf(window) {
			row := []string{window.Name, p.Title, string(p.Agent), string(p.Role), strings.Join(p.Specialty, ","), p.Skill, string(p.Restart), p.Dir, cmp.Or(p.Command, p.Type)}
			for c := range row {
				row[c] = orDash(&row[c])
			}
			rows = append(rows, row)
		}
	}
	fmt.Fprintln(w)
	printTable(w, rows)
}
