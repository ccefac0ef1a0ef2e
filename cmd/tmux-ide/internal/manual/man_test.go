package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/cli"
)

func TestEachCommandHasAPageWithItsWords(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "man1")
	if err := writeManPages(dir); err != nil {
		t.Fatal(err)
	}
	unroff := strings.NewReplacer(`\\`, `\`, `\&`, "", `\-`, "-").Replace
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		page, err := os.ReadFile(filepath.Join(dir, strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1"))
		if err != nil {
			t.Fatal(err)
		}
		text := unroff(string(page))
		for word := range strings.FieldsSeq(cmd.Short + " " + cmd.Long + " " + cmd.Example) {
			if !strings.Contains(text, word) {
				t.Errorf("the page of %s lacks %q", cmd.CommandPath(), word)
			}
		}
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				check(sub)
			}
		}
	}
	check(cli.Commands())
}
