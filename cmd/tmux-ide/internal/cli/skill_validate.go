package cli

import (
	"io"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// skillValidation is the result of skill validate.
type skillValidation struct {
	validation
	Unresolved []schema.SkillRef `json:"unresolved"`
}

func (a *app) skillValidateCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "validate",
		Short: "Check the skill files, and that each pane's skill exists",
		Long: `Report panes whose skill does not exist, skill files that are bad or over 200
lines, and library documents that cannot be read. The exit status is 1 if any
problem is an error.`,
		Example: "  tmux-ide skill validate\n  tmux-ide skill validate --strict --json",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			unresolved, problems := s.CheckSkills()
			result := skillValidation{judgeProblems(append(configErrors(s), problems...), strict), append([]schema.SkillRef{}, unresolved...)}
			return emitVerdict(a, result, result.Valid, func(w io.Writer) { result.print(w, "Every skill", 0) })
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "treat warnings as errors")
	return cmd
}

// configErrors are the faults of ide.yml that could hide a pane's skill. With no
// such file, there are no panes to check.
func configErrors(s *store.Store) schema.Diagnostics {
	if _, err := s.ReadConfig(); err != nil && schema.AsFailure(err).Code == schema.CodeConfigNotFound {
		return nil
	}
	_, problems := checkConfigFile(s)
	return problems.Of(schema.Error)
}
