package repo

import (
	"context"
	"os"
	"testing"
	"time"
)

// waitForFile polls until path exists in the project.
func (f *fixture) waitForFile(path string) {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); !exists(f.Root, path); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("%s was not created", path)
		}
	}
}

func TestInterruptedLandingRestoresTheUsersCheckout(t *testing.T) {
	const hang = `touch ../hung; sleep 600`
	for name, install := range map[string]func(*fixture){
		"in a filter": func(f *fixture) {
			f.sh("mkdir -p .git/info; echo 'z filter=slow' >.git/info/attributes; git config filter.slow.smudge '" + hang + "'")
		},
		"in a hook": func(f *fixture) {
			f.hook("reference-transaction", `if [ $1 = prepared ] && grep -q refs/heads/main; then `+hang+`; fi`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh("save c c; save d d; save z z")
			landing := f.work("ann", "1", "save a.txt one; git rm -q b.txt; save b.txt/x one; save d one; save new/x one; save z one; "+
				"ln -s c link; git add link; git commit -qm rest")
			f.sh("echo staged >c; git add c")
			install(f)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			failure := make(chan string)
			go func() { failure <- landing.Run(ctx, os.Environ()).Failure }()
			f.waitForFile("../hung")
			f.sh("echo edited meanwhile >d")
			cancel()
			if <-failure == "" {
				t.Fatal("the landing succeeded")
			}
			f.sh("rm -f .git/info/attributes .git/hooks/*")
			f.shows("cat a.txt b.txt c d z; ls; git status --short -- . ':!d'",
				"a\nb\nstaged\nedited meanwhile\nz\na.txt\nb.txt\nc\nd\nz\nM  c")
			f.sh("git checkout -q HEAD -- d")
			f.succeeds(landing)
			f.shows("git status --short; cat z", "M  c\none")
		})
	}
}

func TestFailedFilterLeavesNoCheckoutHalfUpdated(t *testing.T) {
	f := newFixture(t)
	f.succeeds(f.named("bob"))
	landing := f.work("ann", "1", "save a.txt one; save b.txt one")
	const breakFilter = "echo 'b.txt filter=broken' >.git/info/attributes; "
	f.sh(breakFilter + "git config filter.broken.smudge false; git config filter.broken.clean cat; git config filter.broken.required true")
	f.waits(landing, "broken")
	f.shows("git status --short; cat a.txt b.txt; rm .git/info/attributes", "a\nb")
	f.succeeds(landing)
	f.sh(breakFilter)
	f.waits(f.checkout("bob", "2"), "broken")
	f.of("bob").shows("git status --short; cat a.txt b.txt", "a\nb")
}

func TestWaitForALockTimesOut(t *testing.T) {
	f := newFixture(t)
	path := f.Root + "/lock"
	holder, err := acquireLock(t.Context(), path, time.Minute)
	f.says(err, "")
	_, err = acquireLock(t.Context(), path, time.Millisecond)
	f.says(err, "timed out")
	releaseLock(holder)
	next, err := acquireLock(t.Context(), path, time.Minute)
	f.says(err, "")
	releaseLock(next)
}
