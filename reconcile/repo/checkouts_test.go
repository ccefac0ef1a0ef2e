package repo

import (
	"path/filepath"
	"testing"

	"tmux-ide/observe/git"
)

// addCheckout returns the project in a linked worktree of f's repository, on the branch hotfix.
func (f *fixture) addCheckout() *fixture {
	f.sh("git worktree add -qb hotfix ../hotfix")
	other := *f
	other.dir = filepath.Join(f.dir, "../hotfix")
	other.Project, _ = Locate(other.dir)
	other.Target, other.Launched = "hotfix", "hotfix"
	return &other
}

func TestCheckoutsOfOneRepositoryShareNoBranch(t *testing.T) {
	f := newFixture(t)
	other := f.addCheckout()
	feature, fix := f.work("ann", "1", "save c feature"), other.work("ann", "1", "save d fix")
	other.succeeds(fix)
	other.succeeds(other.pruning(fix))
	f.shows(ourBranches, "tmux-ide/1")
	f.succeeds(feature)
	f.shows(subjects+"; git log --reverse --format=%s hotfix | xargs", "Start feature\nStart fix")
}

func TestBranchThatAnotherCheckoutUsesIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	other := f.addCheckout()
	landing := f.work("ann", "1", "save c feature")
	other.refuses(Checkout{Worktree: other.named("ann"), Branch: landing.Branch}, "in use by another checkout")
	landing.Worktree = other.named(Queue)
	if result := other.run(landing); !result.Gone {
		t.Fatalf("got %+v, expected the work to be gone", result)
	}
}

func TestFindRemoteOwner(t *testing.T) {
	f := newFixture(t)
	for url, expected := range map[string]string{
		"git@example.org:ada/shop.git": "ada", "https://token@example.org/ada/shop/": "ada", "ssh://git@example.org:22/ada/shop": "ada",
		"alias:ada/shop": "ada", "/srv/ada/shop": "", "../shop": "", "file:///srv/shop": "",
	} {
		f.sh("git config remote.origin.url " + url)
		if owner := findRemoteOwner(t.Context(), git.Runner{Dir: f.Root}, "origin"); owner != expected {
			t.Errorf("the owner of %s is %q, expected %q", url, owner, expected)
		}
	}
}
