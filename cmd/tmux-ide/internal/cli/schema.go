package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	formats := schema.Formats()
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return &cobra.Command{
		Use:   "schema [" + strings.Join(names, "|") + "]",
		Short: "Print the schema of ide.yml or of a file in .tasks",
		Long: `Print the CUE that holds every constraint and default of ide.yml, or of a file in
.tasks. With --json, print a JSON Schema that is generated from it, for editors.`,
		Example: `  tmux-ide schema
  tmux-ide schema task
  tmux-ide schema --json > ` + schemaFile,
		Args: arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			i := slices.Index(names, append(args, names[0])[0])
			if i < 0 {
				return schema.Failf(schema.CodeUsage, "there is no schema %q; the choices are %s", args[0], strings.Join(names, ", "))
			}
			return emit(a, formats[i].JSONSchema(), func(w io.Writer) { _, _ = io.WriteString(w, formats[i].CUE()) })
		},
	}
}
