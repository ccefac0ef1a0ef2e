package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

func (a *app) skillCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "skill",
		Short: "Manage the guidance that goes into agents' prompts",
		Long: `A skill is a Markdown file of guidance for one role. A name is looked for in the
project's .tmux-ide/skills, then in ~/.tmux-ide/skills, then among the built-ins.
A pane takes one with "skill: NAME" in ide.yml.`,
		Example: `  tmux-ide skill list
  tmux-ide skill create reviewer
  tmux-ide skill validate`,
	}, a.skillListCommand(), a.skillShowCommand(), a.skillCreateCommand(), a.skillUpdateCommand(),
		a.skillDeleteCommand(), a.skillValidateCommand())
}

func (a *app) skillListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the project's, your own and the built-in skills",
		Example: "  tmux-ide skill list\n  tmux-ide skill list --json",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			l := s.Library()
			a.nameProblems(l.Problems.Of(schema.Error))
			entries := l.Entries()
			return emit(a, entries, func(w io.Writer) {
				rows := [][]string{{"NAME", "SOURCE", "SPECIALTIES", "DESCRIPTION"}}
				for _, e := range entries {
					rows = append(rows, []string{e.Name, string(e.Source), cmp.Or(strings.Join(e.Specialties, ","), "-"), e.Description})
				}
				printTable(w, rows)
			})
		},
	}
}

func (a *app) skillShowCommand() *cobra.Command {
	type shown struct {
		schema.SkillEntry
		Body string `json:"body"`
	}
	return &cobra.Command{
		Use:     "show NAME",
		Short:   "Print a skill",
		Example: "  tmux-ide skill show reviewer\n  tmux-ide skill show reviewer --json | jq -r .body",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			l := s.Library()
			skill, err := store.FindSkill(l, args[0])
			if err != nil {
				return err
			}
			a.nameProblems(l.Problems.Of(schema.Error))
			return emit(a, shown{skill.Entry(), skill.Body}, func(w io.Writer) {
				printTable(w, [][]string{
					{"Name:", skill.Name},
					{"Source:", cmp.Or(skill.File, string(skill.Source()))},
					{"Role:", skill.Role},
					{"Specialties:", cmp.Or(strings.Join(skill.Specialties, ", "), "-")},
					{"Description:", cmp.Or(skill.Description, "-")},
				})
				fmt.Fprintf(w, "\n%s\n", plainLines(strings.ReplaceAll(skill.Body, "\t", "    ")))
			})
		},
	}
}
