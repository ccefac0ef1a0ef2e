package plan

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-ide/observe/journal"
	"tmux-ide/reconcile/repo"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// isolates reports whether a pane's agent works in a worktree. One that takes no tasks
// stays with the project's own files, and so does one whose folder is elsewhere.
func (p *planner) isolates(l *leaf) bool {
	return p.Config.Orchestrator.Isolation == schema.IsolateWorktree && p.takesTasks(l) && strings.HasPrefix(l.dir+"/", p.Root+"/")
}

// assignWorktrees gives each such agent its worktree, which it keeps for as long as its
// pane lives, and sees that this is made.
func (p *planner) assignWorktrees() {
	taken := map[string]bool{}
	for pane := range p.Session.Panes() {
		taken[pane.Run.Worktree] = true
	}
	for _, l := range p.leaves {
		if l.unready = p.MissingDirs[l.dir]; !l.isolated || l.unready {
			l.isolated = false
			continue
		}
		if l.pane != nil {
			l.worktree = l.pane.Run.Worktree
			l.uprooted = l.worktree != "" && l.pane.Run.Made != p.Repo.Worktrees[l.worktree].Made
		}
		for n := 1; l.worktree == ""; n++ {
			if name := worktreeName(cmp.Or(l.ID, l.name), n); !taken[name] && p.Repo.Worktrees[name].Readiness != repo.Foreign {
				l.worktree, taken[name] = name, true
			}
		}
		l.dir = filepath.Join(p.Repo.Dir(l.worktree), strings.TrimPrefix(l.dir, p.Root))
		if l.unready = p.Repo.Worktrees[l.worktree].Readiness != repo.Ready; l.unready {
			p.makeWorktree(l)
		}
	}
}

// agentAt is the agent whose worktree an attempt was made in.
func (p *planner) agentAt(attempt schema.Attempt) *agent {
	if p.away(attempt.Agent) {
		return p.remoteByID[attempt.Agent.ID]
	}
	return p.findAgent(func(a *agent) bool { return attempt.Git.Worktree != "" && a.pane.Run.Worktree == attempt.Git.Worktree })
}

// worktreeOf names the worktree of an attempt, or one that is not there if it was made elsewhere.
func (p *planner) worktreeOf(attempt schema.Attempt) string {
	if p.away(attempt.Agent) {
		return ".elsewhere"
	}
	return attempt.Git.Worktree
}

// worktreeName is short, as some tools and systems have a limit on paths.
func worktreeName(title string, n int) string {
	const most = 16
	name := store.Slug(strings.TrimPrefix(title, "spawned\t"))
	name = cmp.Or(strings.TrimRight(name[:min(len(name), most)], "-"), "agent")
	if n > 1 {
		name += "-" + strconv.Itoa(n)
	}
	return name
}

// minGitTimeout keeps a short check_timeout from interrupting a git that is only slow.
const minGitTimeout = 10 * time.Second

func (p *planner) gitTimeout() time.Duration {
	return max(p.Config.Orchestrator.CheckTimeout.Duration(), minGitTimeout)
}

func (p *planner) worktree(name, target string) repo.Worktree {
	o := p.Config.Orchestrator
	project := p.Repo.Project
	project.GitTimeout = p.gitTimeout()
	return repo.Worktree{
		Project: project, Name: name, Target: cmp.Or(target, p.Repo.Target), Launched: p.Repo.Launched,
		Copy: o.WorktreeCopy, Setup: o.WorktreeSetup, Timeout: o.CheckTimeout.Duration(),
	}
}

// gitDigest covers what ide.yml has git do, but for the gate.
func gitDigest(o schema.Orchestrator) string {
	return state.Digest(slices.Concat([]string{"git", o.WorktreeSetup, o.Push, fmt.Sprint(o.PullRequest)}, o.WorktreeCopy)...)
}

// mayUseGit reports whether worktrees can be made and used, and otherwise has w wait.
func (p *planner) mayUseGit(w Wait) bool {
	switch {
	case p.Repo.Trouble != "":
		w.Reason, w.Remedy, w.Urgent = "isolation is worktree, but "+p.Repo.Trouble, p.Repo.Remedy, true
	case usesGitSettings(p.Config.Orchestrator) && !p.allowed(gitDigest(p.Config.Orchestrator)):
		w = p.unapproved(w.Subject, w.Target, "the settings for worktrees are new")
	default:
		return true
	}
	w.Drift = true
	p.wait(w)
	return false
}

// AwaitsWorktree is the reason of an agent's pane whose worktree is being made.
const AwaitsWorktree = "it starts once its worktree is ready"

func (p *planner) makeWorktree(l *leaf) {
	wait := Wait{Subject: SubjectPane, Target: l.name, Drift: true}
	if !p.mayUseGit(wait) || !p.mayStart(l) {
		return
	}
	w := p.worktree(l.worktree, "")
	reason := fmt.Sprintf("it works in %s/%s, made from %s", store.WorktreesDir, w.Name, w.Target)
	if w.Setup != "" {
		reason += "; runs " + redact.Command(w.Setup)
	}
	wait.Reason = "its worktree could not be made"
	key := state.Digest("worktree", w.Name, gitDigest(p.Config.Orchestrator))
	if _, done := p.insist(StartJob{Step{KindWorktree, l.name, reason}, key, w}, wait, time.Minute); done {
		p.Wanted = p.Wanted[:len(p.Wanted)-1] // so that one which has gone since is made again
		p.reached(p.now.Add(time.Millisecond))
	} else if !p.Jobs[key].Transient {
		wait.Reason = AwaitsWorktree
		p.wait(wait)
	}
}

// removeWorktrees removes those that no pane and no task needs, if nothing is lost by that.
func (p *planner) removeWorktrees() {
	if len(p.Repo.Worktrees) == 0 || p.Repo.Trouble != "" {
		return
	}
	needed := map[string]bool{}
	for pane := range p.Session.Panes() {
		needed[pane.Run.Worktree] = true
	}
	for _, l := range p.leaves {
		needed[l.worktree] = true
	}
	for _, t := range p.handed {
		needed[p.worktreeOf(t.LastAttempt())] = true
	}
	for _, name := range p.pruning {
		needed[name] = true
	}
	if p.Config.Orchestrator.Isolation == schema.IsolateWorktree || len(p.handed) > 0 {
		needed[repo.Queue], needed[repo.Checks] = true, true
	}
	for _, name := range slices.Sorted(maps.Keys(p.Repo.Worktrees)) {
		target := store.WorktreesDir + "/" + name
		if needed[name] || p.Repo.Worktrees[name].Readiness == repo.Foreign || !p.mayDisturb(target, "no agent needs it") {
			continue
		}
		p.removeWorktree(name, target)
	}
}

// removeWorktree keeps a worktree that has ignored files until prune is run after they were listed.
func (p *planner) removeWorktree(name, target string) {
	listedKey := fmt.Sprintf("ignored files %s %d", name, p.Repo.Worktrees[name].Made)
	listed := p.mark(listedKey) != ""
	if listed && p.pruneWorktree(name, target) {
		return
	}
	start := StartJob{
		Step: Step{Kind: KindRemoveWorktree, Target: target, Reason: "no agent needs it; it is kept unless it is clean and merged"},
		Job:  "remove " + name,
		Work: repo.Removal{Worktree: p.worktree(name, "")},
	}
	wait := Wait{Subject: SubjectWorktree, Target: target, Reason: "no agent needs it, but it is kept"}
	wait.Remedy = "merge what you want of it, then run git worktree remove --force " + target
	ignored := p.Jobs[start.Job].Output
	if ignored != "" {
		wait.Remedy = "move out what you need, then run tmux-ide prune"
	}
	if ignored != "" && !listed && !p.Prune {
		message := fmt.Sprintf("%s is kept until tmux-ide prune, for its ignored files: %s", target, ignored)
		event := journal.Event{Type: journal.Kept, Target: target, Message: message}
		p.keep(Note{Step: upkeep(target), Marks: marks(listedKey, "1"), Event: event})
	}
	p.insist(start, wait, 30*time.Second)
}

// pruneWorktree reports whether prune's removal of the worktree is under way.
func (p *planner) pruneWorktree(name, target string) bool {
	key := "prune worktree " + name
	known, started := p.Jobs[key]
	if !p.Prune && (!started || known.Done) {
		return false
	}
	p.Wanted = append(p.Wanted, key)
	if !started {
		step := Step{Kind: KindRemoveWorktree, Target: target, Reason: "only ignored files were left in it, and prune was run"}
		p.asked = append(p.asked, step)
		p.act(StartJob{Step: step, Job: key, Work: repo.Removal{Worktree: p.worktree(name, ""), DiscardsIgnored: true}})
	}
	if !known.Done {
		p.wait(Wait{Subject: SubjectWorktree, Target: target, Reason: "it is being removed", Brief: true})
	}
	return !known.Done
}
