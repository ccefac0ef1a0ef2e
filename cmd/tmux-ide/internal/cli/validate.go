package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// validation is the result of validate.
type validation struct {
	Valid       bool               `json:"valid"`
	Errors      []string           `json:"errors"`
	Warnings    []string           `json:"warnings"`
	Diagnostics schema.Diagnostics `json:"diagnostics"`
}

func (a *app) validateCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "validate [dir]",
		Short: "Check ide.yml and .tasks, or work with the validation contract",
		Long: `Check ide.yml, every file in .tasks and the references between them, and report
all problems with their positions. The exit status is 1 if any is an error.`,
		Example: `  tmux-ide validate
  tmux-ide validate ~/shop --strict --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			root, err := resolveProjectArgument(cmd.Context(), append(args, ".")[0])
			if err != nil {
				return err
			}
			collectRarely()
			s := store.Open(root)
			name, problems := checkConfigFile(s)
			board := s.Load()
			_, skills := s.CheckSkills()
			for i := range skills {
				if skills[i].Severity == schema.Error {
					skills[i].Severity = schema.Warning // the project runs without them, and its prompts say so
				}
			}
			result := judgeProblems(slices.Concat(problems, board.Problems, skills), strict)
			return emitVerdict(a, result, result.Valid, func(w io.Writer) { result.print(w, name, len(board.Tasks)) })
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "treat warnings as errors")
	cmd.AddCommand(a.contractCommands()...)
	return cmd
}

// checkConfigFile counts a file that cannot be read as one more problem, so
// that the tasks are still checked.
func checkConfigFile(s *store.Store) (name string, problems schema.Diagnostics) {
	file, err := s.ReadConfig()
	if err != nil {
		return "ide.yml", schema.Diagnostics{{Severity: schema.Error, File: "ide.yml", Message: err.Error()}}
	}
	_, problems = schema.ParseConfig(file.Name, file.Data)
	return file.Name, problems
}

func judgeProblems(problems schema.Diagnostics, strict bool) validation {
	v := validation{Errors: []string{}, Warnings: []string{}, Diagnostics: schema.Diagnostics{}}
	for _, d := range problems {
		if strict && d.Severity == schema.Warning {
			d.Severity = schema.Error
		}
		switch d.Severity {
		case schema.Error:
			v.Errors = append(v.Errors, d.Error())
		case schema.Warning:
			v.Warnings = append(v.Warnings, d.Error())
		}
		v.Diagnostics = append(v.Diagnostics, d)
	}
	v.Valid = len(v.Errors) == 0
	return v
}

func (v validation) print(w io.Writer, config string, tasks int) {
	printDiagnostics(w, v.Diagnostics)
	summary := config + " is valid"
	if !v.Valid {
		summary = "Found " + countOf(len(v.Errors), "error")
	} else if tasks > 0 {
		summary = config + " and " + countOf(tasks, "task") + " are valid"
	}
	if len(v.Warnings) > 0 {
		summary += " (" + countOf(len(v.Warnings), "warning") + ")"
	}
	fmt.Fprintln(w, summary)
}
