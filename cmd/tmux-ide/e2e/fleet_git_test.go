package e2e

import "testing"

var worktreeFleet = oneRow(fleetAgent) + orchestratorOn + "  isolation: worktree\n  heartbeat_timeout: 20000\n" + fleetOn

func TestFleetCarriesLFSObjects(t *testing.T) {
	c := newSite(t, worktreeFleet)
	c.launchAlone()
	w := c.clone("w")
	for _, u := range []user{c.user, w} {
		u.git("remote", "set-url", "origin", "file://"+c.remote)
		u.git("lfs", "install")
	}
	c.sh("git lfs track '*.bin'; echo input >in.bin; git add .gitattributes in.bin; git commit -qm LFS")
	w.Write(w.home("work"), `for version in draft final; do
	{ cat in.bin; echo $version; } >out.bin; git add out.bin; git commit -qm $version
done
`)
	c.join("w", w)
	c.create("Render")
	c.awaitTask("001", "done")
	c.shows("cat out.bin; git show main~:out.bin | git lfs smudge; git show main:out.bin | grep -c sha256", "input final input draft 1")
}

func TestTwoFleetsShareARemote(t *testing.T) {
	first := newSite(t, worktreeFleet)
	second := site{user: first.clone("second"), redis: first.redis, remote: first.remote}
	var workers []user
	for index, c := range []site{first, second} {
		name := []string{"one", "two"}[index]
		config := worktreeFleet + "  prefix: '" + name + ":'\n"
		c.Write("ide.yml", config)
		c.sh("echo " + name + " >base; git add base; git commit -qm " + name)
		c.launchAlone()
		w := c.clone(name)
		w.Write("ide.yml", config)
		w.Write(w.home("work"), "cp base result; git add result; git commit -qm result\n")
		c.join(name, w).hold()
		c.create("Copy")
		w.awaitHolding()
		workers = append(workers, w)
	}
	first.shows("git -C ~/remote.git for-each-ref --sort=subject --format='%(subject)' refs/heads/tmux-ide", "one two")
	for index, c := range []site{first, second} {
		workers[index].release()
		c.awaitTask("001", "done")
		c.shows("cat result", c.sh("cat base"))
	}
}
