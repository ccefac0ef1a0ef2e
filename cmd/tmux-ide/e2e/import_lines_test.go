package e2e

import "testing"

func TestImportedLinesAfterAnUnknownProgramDoNotRun(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			u := newUser(t)
			u.UseShell(shell)
			u.Write("connect", "#!/bin/sh\necho unreachable >connected\nexit 1\n")
			u.Write("shop.yml", "windows:\n  - panes:\n      panes:\n        - Box: [cd ., ./connect, \"true; touch on-host\"]\n")
			u.contains(u.Try("tmux-ide", "import", "shop.yml", "--write").Stderr, "shop.yml:4:34: warning: this command is commented out")
			u.contains(u.Read("ide.yml"), "# true; touch on-host")
			u.IDE("--detach")
			u.awaitFile("connected", "unreachable\n")
			u.awaitShell(u.Pane("Box").ID)
			equal(u, "the status of test -e on-host", u.Try("test", "-e", "on-host").Status, 1)
		})
	}
}

func TestImportedAliasAppliesToTheNextLine(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "fish"} {
		t.Run(shell, func(t *testing.T) {
			u := newUser(t)
			u.UseShell(shell)
			u.install("build", "echo global >which")
			u.Write("local-build", "#!/bin/sh\necho local >which\n")
			u.Write("shop.yml", "pre_window: alias build=./local-build\nwindows:\n  - one: build\n")
			u.IDE("import", "shop.yml", "--write")
			u.IDE("--detach")
			u.Await("build has run", func() bool { return u.Read("which") != "" })
			equal(u, "the program", u.Read("which"), "local\n")
		})
	}
}
