package doctor

import (
	"context"
	"slices"

	"tmux-ide/cmd/tmux-ide/internal/show"
	"tmux-ide/observe/git"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Tasks is the state of the files in .tasks, after any repairs.
type Tasks struct {
	Count    int                `json:"count"`
	Problems schema.Diagnostics `json:"problems"`
	store.Repairs
}

func (s *subject) readTasks(ctx context.Context) (_ *Tasks, err error) {
	var done store.Repairs
	if s.Fix && git.Find(s.Root).MidRebase() {
		done.Left = []string{"git is in mid-rebase, and more files may come; finish or abort that first"}
	} else if s.Fix {
		done, err = s.store.Repair(newHistory(ctx, s.Root).trace)
	}
	s.board = s.store.Load()
	list := func(sentences []string) []string { return append([]string{}, sentences...) }
	return &Tasks{
		Count: len(s.board.Tasks), Problems: append(schema.Diagnostics{}, s.board.Problems...),
		Repairs: store.Repairs{Fixed: list(done.Fixed), Unsure: list(done.Unsure), Left: list(done.Left)},
	}, err
}

// judge passes files that have no errors and no warnings. Warnings alone are optional.
func judge(label, detail string, problems schema.Diagnostics) Check {
	errors, warnings := problems.Of(schema.Error), problems.Of(schema.Warning)
	check := pass(label, detail)
	switch {
	case len(errors) > 0:
		check = fail(label, show.Count(len(errors), "error"), "correct the lines below")
	case len(warnings) > 0:
		check = fail(label, show.Count(len(warnings), "warning"), "correct the lines below").optional()
	}
	check.Problems = slices.Concat(errors, warnings)
	return check
}

func (s *subject) checkConfig(context.Context) []Check {
	const label = "ide.yml"
	switch {
	case s.unread == nil:
		return []Check{judge(label, "valid, with "+show.Count(len(s.source.Terminals), "pane"), s.source.Problems)}
	case schema.AsFailure(s.unread).Code == schema.CodeConfigNotFound:
		return []Check{fail(label, s.unread.Error(), "run tmux-ide init; the task commands work without one").optional()}
	}
	return []Check{fail(label, s.unread.Error(), "leave one ide.yml that you can read")}
}

func (s *subject) checkTasks(context.Context) []Check {
	check := judge("tasks", show.Count(len(s.board.Tasks), "task")+" and "+show.Count(len(s.board.Goals), "goal"), s.board.Problems)
	if !check.Pass && !s.Fix && s.store.Repairable() {
		check.Remedy = "run tmux-ide doctor --fix, and correct any lines that are left"
	}
	return []Check{check}
}

// checkSkills is optional: the project runs without them, and its prompts say so.
func (s *subject) checkSkills(context.Context) []Check {
	_, problems := s.store.CheckSkills()
	return []Check{judge("skills", show.Count(len(s.store.Library().Skills), "skill file"), problems).optional()}
}
