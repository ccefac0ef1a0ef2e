package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestEightAgentsCommitAtOnce(t *testing.T) {
	const agents, commits = 8, 25
	u := newCoders(t)
	u.Write("ide.yml", shells("A"))
	u.Write(".git/hooks/pre-commit", "#!/bin/sh\necho >>\"$HOME/hooked\"\n")
	u.sh("echo staged >a.txt; echo staged >theirs.txt; git add a.txt theirs.txt")
	// Plain git holds the index, and moves the branch. It may lose its races, and we may not.
	plain := u.Command("sh", "-c", `until [ -e "$HOME/enough" ]; do git status -s; git commit -q --only --allow-empty --no-verify -m Plain; sleep 0.2; done`)
	u.must(plain.Start())
	var all sync.WaitGroup
	for agent := range agents {
		all.Go(func() {
			cmd := u.Command("sh", "-ec", fmt.Sprintf(`mkdir %[1]d; for n in $(seq %[2]d); do
				echo $n >%[1]d/$n; echo $n >%[1]d/last; tmux-ide commit -m "%[1]d/$n %[1]d/last" %[1]d/$n %[1]d/last; done`, agent, commits))
			cmd.Env = append(slices.Clone(cmd.Env), fmt.Sprint("TMUX_IDE_AGENT=agent", agent), fmt.Sprint("TMUX_IDE_INCARNATION=", agent))
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("agent %d: %v\n%s", agent, err, output)
			}
		})
	}
	all.Wait()
	u.Write(u.home("enough"), "")
	u.must(plain.Wait())

	ours, others := 0, 0
	for _, entry := range strings.Split(u.sh("git log --name-only --format='@%s ='"), "@")[1:] {
		subject, files, _ := strings.Cut(strings.Join(strings.Fields(entry), " "), " =")
		switch subject {
		case "Plain":
			others++
			equal(u, "the files of a plain commit", files, "")
		case "Work":
		default:
			ours++
			equal(u, "the files of a commit", files, " "+subject)
		}
	}
	equal(u, "commits", ours, agents*commits)
	equal(u, "the hook ran for each", len(u.Read(u.home("hooked"))) >= ours, true) // again for one that met plain git
	equal(u, "plain git committed beside them", others > 0, true)
	u.shows("git status --short a.txt theirs.txt", "M a.txt A theirs.txt")
}
