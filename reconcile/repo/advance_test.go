package repo

import "testing"

// picture is all that the user has not committed.
const picture = "git status --short --ignored -- . ':!.worktrees'; git diff; git diff --cached; git stash list; cat new new/* built 2>&1 || true"

const eagerSettings = "git config merge.autoStash true; git config rebase.autoStash true; git config rebase.updateRefs true; " +
	"git config merge.ff false; git config branch.main.mergeOptions --squash; save .gitignore built; "

func TestUsersChangesElsewhereStayAsTheyAre(t *testing.T) {
	f := newFixture(t)
	f.sh(eagerSettings)
	landing := f.work("ann", "1", "save c one; git branch marker; save d two")
	marker := f.sh("save e user; git rev-parse marker")
	before := f.sh("echo staged >a.txt; git add a.txt; echo unstaged >a.txt; rm b.txt; echo x >new; echo x >built; " + picture)
	f.succeeds(landing)
	f.shows(picture, before)
	f.shows(subjects+"; git show main:a.txt; git rev-parse marker", "Start built user one two\na\n"+marker)
}

func TestLandingWaitsForTheUsersChanges(t *testing.T) {
	for name, c := range map[string]struct{ work, user, why string }{
		"unstaged":         {"save a.txt one", "echo x >a.txt", "it changes a.txt, which you"},
		"staged":           {"save a.txt one", "echo x >a.txt; git add a.txt", "it changes a.txt, which you"},
		"only staged":      {"save a.txt one", "echo x >a.txt; git add a.txt; echo a >a.txt", "it changes a.txt, which you"},
		"deleted":          {"save a.txt one", "rm a.txt", "it changes a.txt, which you"},
		"deletion staged":  {"save a.txt one", "git rm -q a.txt", "it changes a.txt, which you"},
		"deleted by it":    {"git rm -q a.txt; git commit -qm one", "echo x >a.txt", "it changes a.txt, which you"},
		"untracked":        {"save new one", "echo x >new", "it changes new, which you"},
		"ignored":          {"echo one >built; git add -f built; git commit -qm one", "echo x >built", "it changes built, which you"},
		"file on a folder": {"save new one", "mkdir new; echo x >new/x", "it changes new, which you"},
		"folder on a file": {"save new/x one", "echo x >new", "it changes new/x, which you"},
		"merge":            {"save c one", "git switch -qc side; save d side; git switch -q main; git -c branch.main.mergeOptions= merge --no-commit side", "mid-operation"},
		"rebase":           {"save c one", "git rebase HEAD~ --exec false || true", "being rebased"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(eagerSettings)
			f.gate = "echo ran >>../../../gated"
			landing := f.work("ann", "1", c.work)
			f.sh(c.user)
			before := f.sh(picture)
			f.waits(landing, c.why)
			f.waits(landing, c.why)
			f.shows(picture, before)
			f.sh("git rebase --abort || git reset --hard; rm -rf new built")
			f.succeeds(landing)
			f.shows(subjects+"; git status --short; cat ../gated", "Start built one\nran")
		})
	}
}

func TestFileThatTheUserOnlyTouchedIsNoChange(t *testing.T) {
	f := newFixture(t)
	landing := f.work("ann", "1", "save a.txt one")
	f.sh("touch -t 200001010000 a.txt")
	f.succeeds(landing)
}
