package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
)

// unlimited, as the most arguments, sets no limit.
const unlimited = -1

// arguments accepts from least to most positional arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < least:
			return schema.Failf(schema.CodeUsage, "missing an argument; usage: %s", usage)
		case most == unlimited || len(args) <= most:
			return nil
		case cmd.HasSubCommands() && most == 0:
			return unknownCommand(cmd, args[0])
		default:
			return schema.Failf(schema.CodeUsage, "unexpected argument %q; usage: %s", args[most], usage)
		}
	}
}

func unknownCommand(parent *cobra.Command, name string) error {
	parent.SuggestionsMinimumDistance = 2
	typed := strings.TrimPrefix(parent.CommandPath()+" "+name, "tmux-ide ")
	if near := parent.SuggestionsFor(name); len(near) > 0 {
		return schema.Failf(schema.CodeUsage, "there is no command %q; did you mean \"%s\"?", typed, strings.Join(near, `" or "`))
	}
	return schema.Failf(schema.CodeUsage, "there is no command %q; see %s --help", typed, parent.CommandPath())
}

// parent makes a command that only holds others.
func parent(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = arguments(0, 0), func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(children...)
	return cmd
}

// listOf words names, such as the values that an argument may have.
func listOf[T ~string](values []T) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return strings.Join(names, ", ")
}
