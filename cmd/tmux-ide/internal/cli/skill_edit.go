package cli

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
)

// skillChange is the result of skill create, update and delete.
type skillChange struct {
	Created bool   `json:"created,omitempty"`
	Updated bool   `json:"updated,omitempty"`
	Deleted string `json:"deleted,omitempty"`
	Path    string `json:"path"`
}

func (a *app) skillCreateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "create NAME",
		Short: "Start a skill from the built-in of that name, or from an outline",
		Long: `Write .tmux-ide/skills/NAME.md for you to edit: a copy of the built-in of that
name, or else a short outline. Nothing is overwritten.`,
		Example: "  tmux-ide skill create reviewer\n  tmux-ide skill create payments",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			path, err := s.CreateSkill(args[0])
			if err != nil {
				return err
			}
			return emitLine(a, skillChange{Created: true, Path: filepath.Join(s.Root(), path)}, "Created skill "+schema.Stem(path)+": "+path)
		},
	}
}

func (a *app) skillUpdateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "update NAME FILE",
		Short: "Replace a skill with a file, after checking it",
		Long: `Replace the project's file for a skill with FILE, front matter and all. A FILE
of - is standard input. If it has errors, nothing changes. A built-in or one of
your own skills stays as it is: the project gets a file that takes its place.`,
		Example: "  tmux-ide skill update reviewer drafts/reviewer.md\n  git show main:.tmux-ide/skills/payments.md | tmux-ide skill update payments -",
		Args:    arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			source, data, err := a.readSkillDraft(args[1])
			if err != nil {
				return schema.Failf(schema.CodeReadError, "cannot read the new text: %v", err)
			}
			path, warnings, err := s.UpdateSkill(args[0], source, data)
			if err != nil {
				return err
			}
			printDiagnostics(a.stderr, warnings)
			return emitLine(a, skillChange{Updated: true, Path: filepath.Join(s.Root(), path)}, "Updated skill "+args[0]+": "+path)
		},
	}
}

// readSkillDraft reads one byte past the limit, so that the check sees a file
// that is too large.
func (a *app) readSkillDraft(file string) (source string, data []byte, err error) {
	source, from := "standard input", a.stdin
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return "", nil, err
		}
		defer func() { _ = f.Close() }()
		source, from = file, f
	}
	data, err = io.ReadAll(io.LimitReader(from, schema.MaxFileBytes+1))
	return source, data, err
}

func (a *app) skillDeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "delete NAME",
		Aliases: []string{"rm"},
		Short:   "Remove the project's file for a skill",
		Long: `Remove a skill's file from .tmux-ide/skills. Your own skill or the built-in of
that name, if there is one, applies again.`,
		Example: "  tmux-ide skill delete payments",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := taskStore()
			if err != nil {
				return err
			}
			path, err := s.DeleteSkill(args[0])
			if err != nil {
				return err
			}
			line := "Deleted skill " + args[0] + ": " + path
			if next := s.Library().Skill(args[0]); next != nil {
				line += " (" + cmp.Or(next.File, "the built-in") + " applies now)"
			}
			return emitLine(a, skillChange{Deleted: args[0], Path: filepath.Join(s.Root(), path)}, line)
		},
	}
}
