package repo

import (
	"strings"
	"testing"

	"tmux-ide/schema"
)

func (f *fixture) commit(message string, paths ...string) (Committed, error) {
	return Commit{Dir: f.dir, Paths: paths, Message: message, Task: "003", Root: f.Root}.Make(f.t.Context(), nil)
}

const lastFiles = "git -c core.quotePath=false show --name-only --format="

func TestCommitTakesPathsLiterally(t *testing.T) {
	f := newFixture(t)
	f.sh("mkdir née; touch -- -n 'a b' '*.txt' '[ab].txt' née/日本 ':!x'; echo others >a.txt; echo staged >b.txt; git add b.txt")
	_, err := f.commit("Names", "-n", "a b", "*.txt", "[ab].txt", "née", ":!x")
	f.says(err, "")
	f.shows(lastFiles+"; git status --short", "*.txt\n-n\n:!x\n[ab].txt\na b\nnée/日本\n M a.txt\nM  b.txt")
}

func TestCommitFollowsLinksToFolders(t *testing.T) {
	f := newFixture(t)
	f.sh(`mkdir real; ln -s real link; ln -s "$PWD" ../alias; touch real/one real/two three`)
	_, err := f.commit("Links", "link/one", f.dir+"/../alias/real/two", "three", "link")
	f.says(err, "")
	f.shows(lastFiles, "link\nreal/one\nreal/two\nthree")
}

func TestCommitOfDeletions(t *testing.T) {
	f := newFixture(t)
	f.sh("save old/x x; rm -r old; git mv a.txt c.txt; rm b.txt")
	_, err := f.commit("Gone", "old/x", "a.txt", "c.txt", "b.txt")
	f.says(err, "")
	f.shows("git ls-files; git status --short", "c.txt")
}

func TestCommitIsAllOrNothing(t *testing.T) {
	f := newFixture(t)
	f.sh("save .gitignore built; touch new built ../outside")
	for path, why := range map[string]string{"absent": "there is no file", "built": "built is ignored by git", "../outside": "outside"} {
		_, err := f.commit("No", "new", path)
		f.says(err, why)
	}
	_, err := Commit{Dir: f.dir, Paths: []string{"new"}, Message: "No", Root: f.Root, Scope: schema.Scope{"api"}}.Make(t.Context(), nil)
	f.says(err, "your scope is api, which does not have new")
	f.hook("pre-commit", "echo the linter objects; exit 1")
	_, err = f.commit("No", "new")
	f.says(err, "the linter objects")
	f.shows(subjects+"; git status --short", "Start built\n?? new")
}

func TestTrailerEndsAnyMessage(t *testing.T) {
	f := newFixture(t)
	for _, message := range []string{"fix: a subject like a trailer", "#12 is fixed", "Subject\n\n---\nBelow a rule", "-x"} {
		f.sh("echo more >>a.txt")
		_, err := f.commit(message, "a.txt")
		f.says(err, "")
		if got := strings.TrimSpace(f.sh("git log -1 --format=%B")); got != message+"\n\nTask: 003" {
			t.Errorf("the message is %q", got)
		}
	}
}

func TestHookThatFormatsLeavesNothingStaged(t *testing.T) {
	f := newFixture(t)
	f.hook("pre-commit", "echo formatted >a.txt; git add a.txt")
	f.sh("echo rough >a.txt")
	_, err := f.commit("Format", "a.txt")
	f.says(err, "")
	f.shows("git show HEAD:a.txt; git status --short", "formatted")
}

func TestCommitNamesItsOwnCommit(t *testing.T) {
	f := newFixture(t)
	f.hook("post-commit", "git update-ref HEAD $(git commit-tree -p HEAD -m Next HEAD^{tree})")
	f.sh("echo x >a.txt")
	done, err := f.commit("Mine", "a.txt")
	f.says(err, "")
	f.shows("git log -1 --format=%s "+done.Commit, "Mine")
}
