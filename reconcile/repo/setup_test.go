package repo

import "testing"

// waitForClockTick returns once file times are later than they were at its start.
const waitForClockTick = `touch tick.0 tick.1; until [ -n "$(find tick.1 -newer tick.0)" ]; do touch tick.1; done; rm tick.?; `

func TestIgnoredFilesKeepAWorktreeUnlessItsSetupMadeThem(t *testing.T) {
	for name, c := range map[string]struct{ work, listed string }{
		"set-up only":           {work: "true"},
		"new file":              {work: "echo x >report.log", listed: "report.log"},
		"in set-up's directory": {work: "echo x >out/report; touch -t 200001010000 out/report", listed: "out/report"},
		"edited copy":           {work: "echo more >>.env", listed: ".env"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh("save .gitignore 'out\n*.log'; echo secret >.env")
			f.Copy, f.Setup = []string{".env"}, "mkdir -p out; cat deps.lock >out/built || true"
			f.succeeds(f.named("ann"))
			f.sh("save deps.lock 2") // so that the set-up runs again
			f.work("ann", "1", "grep -q 2 out/built; "+waitForClockTick+c.work)
			removal := Removal{Worktree: f.named("ann")}
			if c.listed != "" {
				f.waits(removal, "did not make: "+c.listed)
				removal.DiscardsIgnored = true
			}
			f.succeeds(removal)
			f.shows("ls .worktrees", "")
		})
	}
}

func TestIgnoredFileThatTheNextBranchTracksIsKept(t *testing.T) {
	f := newFixture(t)
	f.sh("save .gitignore report")
	f.work("ann", "1", "echo precious >report")
	f.sh("echo tracked >report; git add -f report; git commit -qm report")
	f.shows("cat "+f.succeeds(f.checkout("ann", "2")).Output+" .worktrees/ann/report", "precious\ntracked")
}

func TestGateRunsWithTheDependenciesOfTheWork(t *testing.T) {
	f := newFixture(t)
	f.sh("save .gitignore installed; save web/package-lock.json 1")
	f.Setup, f.gate = "grep -v broken web/package-lock.json >>installed", `test "$(tail -1 installed)" = "$(cat web/package-lock.json)"`
	f.succeeds(f.work("ann", "1", "save c one"))
	f.succeeds(f.work("ann", "2", "save web/package-lock.json 2"))
	f.succeeds(f.work("ann", "3", "save c three"))
	f.shows("cat .worktrees/.queue/installed .worktrees/ann/installed | xargs", "1 2 1 2")
	f.refuses(f.work("ann", "4", "save web/package-lock.json broken"), "worktree_setup failed")
}
