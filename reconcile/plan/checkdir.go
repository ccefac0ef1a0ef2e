package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tmux-ide/reconcile/job"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/progress"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// checkBasis is the state of the work that verdicts count for.
type checkBasis struct {
	// digest changes whenever one of the mission's tasks is finished, or commit changes.
	digest string
	// commit is what checks run on. It is empty in a shared checkout, where they run on the project's own files.
	commit string
	// unconfirmed means that the branch may have moved, and a lookup is under way. Checks and duties go on meanwhile,
	// but nothing is decided.
	unconfirmed bool
}

// checkCommitMark holds the last lookup's repo.BranchVersion and commit, separated by a space.
const checkCommitMark = "commit for checks"

// resolveBasis returns the basis for stage. known is false until the commit has been looked up once.
func (p *planner) resolveBasis(stage *progress.Stage) (basis checkBasis, known bool) {
	basis.digest = p.progress.Basis()
	if p.Config.Orchestrator.Isolation != schema.IsolateWorktree || len(stage.Assertions) == 0 {
		return basis, true
	}
	version, commit, _ := strings.Cut(p.mark(checkCommitMark), " ")
	if !p.mayUseGit(checkoutWait(stage)) {
		return basis, false
	}
	if current := p.Repo.TargetVersion; repo.BranchVersion(version) != current {
		start := StartJob{
			Step: Step{Kind: KindWorktree, Target: stage.Name(), Reason: "checks need the tip of " + p.Repo.Target},
			Job:  state.Digest("tip", string(current), commit),
			Work: repo.TipLookup{Worktree: p.worktree(repo.Checks, ""), Version: current, Previous: commit},
		}
		result, done := p.insist(start, checkoutWait(stage), time.Minute)
		basis.unconfirmed = !done
		if done {
			commit = result.Commit
			p.First = append(p.First, Note{Step: upkeep(stage.Name()), Marks: marks(checkCommitMark, string(current)+" "+commit)})
		}
	}
	basis.digest, basis.commit = state.Digest(basis.digest, commit), commit
	return basis, commit != ""
}

func checkoutWait(stage *progress.Stage) Wait {
	return Wait{Subject: SubjectMission, Target: stage.Name(), Reason: "its work could not be checked out"}
}

// checkJobPrefix starts the key of each check's job.
const checkJobPrefix = "check "

// retainIsolatedChecks lets checks in a worktree run on while git is busy in the user's checkout, which they do not read.
func (p *planner) retainIsolatedChecks() {
	if p.Config.Orchestrator.Isolation != schema.IsolateWorktree {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(p.Jobs)) {
		if strings.HasPrefix(key, checkJobPrefix) {
			p.Wanted = append(p.Wanted, key)
		}
	}
}

// newCheckJob returns the job that decides a on basis.
func (p *planner) newCheckJob(a schema.Assertion, basis checkBasis) job.Work {
	shell := job.Check(a, p.Root, p.Config.Orchestrator.CheckTimeout.Duration())
	if basis.commit == "" {
		return shell
	}
	return repo.Check{Worktree: p.worktree(repo.Checks, ""), Commit: basis.commit, Shell: shell}
}

// checkOutForValidator reports whether the directory that a validator is sent to has the work, and nothing else.
func (p *planner) checkOutForValidator(stage *progress.Stage, basis checkBasis) bool {
	if basis.commit == "" {
		return true
	}
	reason := fmt.Sprintf("%s is checked out in %s/%s for the validator", p.Repo.Target, store.WorktreesDir, repo.Checks)
	start := StartJob{
		Step: Step{Kind: KindWorktree, Target: stage.Name(), Reason: reason},
		Job:  state.Digest("show", basis.digest, stage.Name()),
		Work: repo.Showing{Worktree: p.worktree(repo.Checks, "")},
	}
	// The mark keeps a restarted loop from cleaning the directory under a validator that is at work.
	const key = "checked out for validator"
	if p.mark(key) == start.Job && p.Repo.Worktrees[repo.Checks].Readiness == repo.Ready {
		return true
	}
	_, done := p.insist(start, checkoutWait(stage), time.Minute)
	if done {
		p.First = append(p.First, Note{Step: upkeep(stage.Name()), Marks: marks(key, start.Job)})
	}
	return done
}
