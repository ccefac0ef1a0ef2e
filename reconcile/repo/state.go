package repo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tmux-ide/observe/git"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// State is what the planner knows of the repository.
type State struct {
	Project
	// Trouble says why there can be no worktrees, and Remedy what to do about it.
	Trouble, Remedy string
	Launched        string // the branch that was checked out at the launch
	Target          string // where work lands: the mission's branch, or else that one
	Current         string // the branch that is checked out now
	Worktrees       map[string]Standing
	// TargetVersion is empty without a mission.
	TargetVersion BranchVersion
}

// Observer reads a project's repository, and starts git only until all is well with it.
type Observer struct {
	Root string
	// Keeps lets it write down the branch of the launch.
	Keeps bool

	launched string
	troubled State     // the last that had Trouble
	retry    time.Time // when to ask git about that again
	sound    string    // the Target that was last found to be usable
}

func (o *Observer) path() string { return filepath.Join(state.Project(o.Root), "branch") }

// Forget has the branch that is checked out next count as that of the launch.
func (o *Observer) Forget() {
	o.launched, o.sound, o.retry = "", "", time.Time{}
	if o.Keeps {
		_ = os.Remove(o.path()) // there is none without worktrees
	}
}

// Look reads the repository. launching means that no session is running yet.
func (o *Observer) Look(ctx context.Context, mission *schema.Mission, launching bool) State {
	s := o.readState(ctx, mission, launching)
	if mission != nil && s.Trouble == "" {
		s.TargetVersion = s.ReadBranchVersion(s.Target)
	}
	return s
}

func (o *Observer) readState(ctx context.Context, mission *schema.Mission, launching bool) State {
	project, found := Locate(o.Root)
	s := State{Project: project, Worktrees: project.Worktrees()}
	if !found {
		s.Trouble, s.Remedy = "the project is not in a git repository", "run git init and commit"
		return s
	}
	if kept, err := os.ReadFile(o.path()); o.launched == "" && err == nil && !launching {
		o.launched = string(kept)
	}
	own := string(cmp.Or(mission, &schema.Mission{}).Branch)
	s.Current, s.Launched = git.Find(o.Root).Branch(), o.launched
	if s.Target = cmp.Or(own, o.launched); s.Target == o.sound && o.sound != "" {
		return s
	}
	if time.Now().Before(o.retry) && s.Current == o.troubled.Current && own == o.troubled.Target {
		return o.troubled
	}
	g := git.Runner{Dir: o.Root}
	if o.launched == "" {
		ref, _ := g.Run(ctx, "symbolic-ref", "--quiet", "HEAD") // it is empty when detached
		s.Launched = strings.TrimPrefix(ref, "refs/heads/")
	}
	s.Target = cmp.Or(own, s.Launched)
	_, unborn := g.Run(ctx, "rev-parse", "--verify", "HEAD")
	switch {
	case unborn != nil && s.Launched != "":
		s.Trouble, s.Remedy = "the repository has no commits", "make a first commit"
	case unborn != nil:
		s.Trouble, s.Remedy = unborn.Error(), "see that git status works here"
	case s.Target == "":
		s.Trouble, s.Remedy = "HEAD is detached, so there is no branch for work to land on", otherBranch
	case strings.HasPrefix(s.Target, BranchPrefix):
		s.Trouble, s.Remedy = "work cannot land on "+s.Target+", as "+BranchPrefix+" is for the branches of tasks", otherBranch
	case !validBranch(ctx, g, s.Target):
		s.Trouble, s.Remedy = "the mission's branch "+s.Target+" is not a valid name for one", "run tmux-ide mission update --branch NAME"
	default:
		if o.sound, o.launched = s.Target, s.Launched; o.Keeps {
			_ = state.WriteFile(o.path(), []byte(s.Launched)) // or else the next process goes by what is checked out then
		}
		return s
	}
	s.Target = own
	o.troubled, o.retry = s, time.Now().Add(time.Second)
	return s
}

const otherBranch = "check out a branch, or run tmux-ide mission update --branch NAME"

func validBranch(ctx context.Context, g git.Runner, name string) bool {
	_, err := g.Run(ctx, "check-ref-format", "refs/heads/"+name)
	return err == nil && !strings.HasPrefix(name, "-") && name != "HEAD"
}

// Err is the Trouble as a refusal, or nil.
func (s State) Err() error {
	if s.Trouble == "" {
		return nil
	}
	return schema.Failf(schema.CodeInvalidConfig, "isolation is worktree, but %s; %s, or set orchestrator.isolation: shared", s.Trouble, s.Remedy)
}

// Landed is the directory in which a validator sees the Target's tip, without the user's uncommitted edits.
func (s State) Landed() string { return s.Dir(Checks) }
