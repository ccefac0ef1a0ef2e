package prompt

import (
	"cmp"
	"slices"
	"strings"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

const commitLine = `tmux-ide commit -m "what and why" PATH...`

// workspace says where a task's files are changed, which ones may be, and how to commit them.
func (b Brief) workspace(p *page, t *schema.Task) {
	scope := ""
	if globs := b.pane().Scope; len(globs) > 0 {
		scope = "Your scope is " + strings.Join(globs, ", ") + ". A change to any other file is refused."
	}
	work := t.LastAttempt().Git
	if t.Status != schema.InProgress || work.Worktree == "" {
		p.section("Your workspace", scope, "Other agents may share this checkout and its git index. Leave their changes alone, and commit "+
			"only with this, never with git add, commit, stash or reset:", commitLine)
		earlierWork(p, t)
		return
	}
	base := cmp.Or(work.Base, "the main branch")
	p.section("Your workspace", "You have a git worktree of your own, "+store.WorktreesDir+"/"+work.Worktree+", which is your working folder. "+
		"Change files only there, stay on its branch, and leave .tasks alone. "+labelled("The branch", work.Branch), scope)
	earlierWork(p, t)
	landing := "Commit all of your work before you report. It is then rebased onto " + base
	if gate := b.Config.Settings().Gate; gate != "" {
		landing += ", and lands only if it passes " + formatCommand(gate, "ide.yml")
	}
	p.add(landing+". Commit with:", commitLine)
}

// earlierWork names the other branches that hold work on a task which has not landed.
func earlierWork(p *page, t *schema.Task) {
	named := map[string]bool{t.LastAttempt().Git.Branch: t.Status == schema.InProgress}
	named[""] = true
	for _, earlier := range slices.Backward(t.Attempts) {
		if branch := earlier.Git.Branch; !named[branch] && earlier.Outcome != schema.OutcomeAborted {
			if named[branch] = true; earlier.Git.Commit == "" {
				p.add("What " + earlier.Agent.Name + " did in an earlier attempt is on the branch " + branch + ".")
			}
		}
	}
}

// whereToLook tells a reviewer where work is that has yet to land.
func whereToLook(attempt schema.Attempt, root string) string {
	work := attempt.Git
	if attempt.Agent.Remote() && work.Branch != "" {
		return "The work has not landed. git diff " + work.Base + "..." + work.Branch + " shows it."
	}
	if work.Worktree == "" {
		return ""
	}
	dir := root + "/" + store.WorktreesDir + "/" + work.Worktree
	return "The work has not landed. It is in " + dir + ", where git diff " + cmp.Or(work.Base, "@{-1}") + "...HEAD shows it."
}
