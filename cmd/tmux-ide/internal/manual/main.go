// Command manual writes what is generated from the commands' help: a folder of man
// pages, or docs/commands.md. It is apart so that the program does not carry a Markdown
// renderer. Its tests check the rest of the manual against the program.
package main

import (
	"fmt"
	"os"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "man":
		err = writeManPages(args[1])
	case len(args) == 2 && args[0] == "commands":
		err = os.WriteFile(args[1], []byte(commandsPage()), 0o666)
	default:
		fmt.Fprintln(os.Stderr, "usage: manual man FOLDER | manual commands FILE")
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}
