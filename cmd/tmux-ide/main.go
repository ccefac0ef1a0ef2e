// Command tmux-ide keeps a tmux workspace, and the coding agents in it, in the
// state that ide.yml and .tasks describe.
package main

import (
	"os"

	"tmux-ide/cmd/tmux-ide/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
