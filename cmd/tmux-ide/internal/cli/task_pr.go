package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// doneWithPR pushes nothing for a report that is refused. The task is handed in even if its
// pull request cannot be opened.
func (a *app) doneWithPR(ctx context.Context, op store.Op) error {
	if ranByCodexRules() {
		return schema.Failf(schema.CodeUsage, "--pr pushes, which Codex may not do unasked; ask to run tmux-ide --json task done %s --pr", op.ID)
	}
	s, err := taskStore()
	if err != nil {
		return err
	}
	task, err := readTask(ctx, s, op.ID)
	if err != nil {
		return err
	}
	op.By = callerPane()
	if err := store.MayReport(task, op); err != nil {
		return err
	}
	// First, while the task's branch is still there.
	pr, failed := openPR(ctx, s, task, op.Fields)
	if failed == nil {
		op.Fields.Proof = cmp.Or(op.Fields.Proof, &schema.Proof{})
		op.Fields.Proof.PR = pr
	}
	if task, err = applyTaskOp(op); err != nil {
		return err
	}
	if failed == nil {
		return emitLine(a, task, doneLine(task)+" ("+pr.URL+")")
	}
	result, err := schema.With(task, map[string]string{"prError": failed.Error()})
	if err != nil {
		return err
	}
	if !a.json {
		fmt.Fprintln(a.stderr, "tmux-ide: no pull request was opened:", plainLines(failed.Error()))
	}
	return emitLine(a, result, doneLine(task))
}

func openPR(ctx context.Context, s *store.Store, t *schema.Task, report store.Fields) (*schema.ProofPR, error) {
	work := t.LastAttempt().Git
	here, err := store.RealPath(".")
	if err != nil {
		return nil, fmt.Errorf("resolving the working directory: %w", err)
	}
	publication := repo.Publication{
		Dir: s.Root(), Remote: s.Config().Settings().Push,
		Branch: cmp.Or(work.Branch, git.Find(here).Branch()), Base: work.Base,
		Title: "Task " + t.ID + ": " + t.Title, Body: cmp.Or(*cmp.Or(report.Summary, &t.Summary), t.Description),
	}
	if publication.Branch == "" {
		return nil, errors.New("no branch is checked out here")
	}
	if publication.Remote == "" {
		publication.Remote = repo.FindPushRemote(ctx, git.Runner{Dir: s.Root()}, publication.Branch)
	}
	// The push can check only those commits of submodules that the project's own checkout has.
	if project, found := repo.Locate(s.Root()); found && work.Worktree != "" {
		if err := project.RetainSubmodules(ctx, work.Worktree); err != nil {
			return nil, err
		}
	}
	// Pushing that would publish the work, and leave nothing for a pull request.
	if !strings.HasPrefix(publication.Branch, repo.BranchPrefix) {
		switch trunk, err := (git.Runner{Dir: s.Root()}).Trunk(ctx, publication.Remote); {
		case err != nil:
			return nil, err
		case trunk == "":
			return nil, fmt.Errorf("%s has no default branch for a pull request to go into", publication.Remote)
		case trunk == publication.Branch:
			return nil, fmt.Errorf("%s is the default branch of %s; a pull request needs a branch of its own", trunk, publication.Remote)
		}
	}
	return repo.PullRequest(publication.Run(ctx, os.Environ()))
}
