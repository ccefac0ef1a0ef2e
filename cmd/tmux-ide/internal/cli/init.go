package cli

import "github.com/spf13/cobra"

const schemaFile = ".tmux-ide/ide.schema.json"
func (a *app) starterCommands() []*cobra.Command { return []*cobra.Command{a.schemaCommand()} }
