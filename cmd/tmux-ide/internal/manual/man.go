package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"tmux-ide/cmd/tmux-ide/internal/cli"
)

func writeManPages(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root := cli.Commands()
	prepare(root)
	return doc.GenManTree(root, &doc.GenManHeader{Source: "tmux-ide", Manual: "tmux-ide manual"}, dir)
}

// literal keeps help, which is plain text, from being read as Markdown.
var literal = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "`", "\\`", "~", `\~`).Replace

func prepare(cmd *cobra.Command) {
	cmd.DisableAutoGenTag = true
	cmd.Short, cmd.Long = literal(cmd.Short), literal(cmd.Long)
	for _, sub := range cmd.Commands() {
		prepare(sub)
	}
	for _, flags := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		flags.VisitAll(func(flag *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(flag)
			flag.Usage = literal(usage)
		})
	}
}
