package cli

import (
	"errors"
	"strings"

	"tmux-ide/schema"
)

// withFirstSteps adds the ways to begin to a launch's failure to find an ide.yml.
func (a *app) withFirstSteps(err error, args []string) error {
	failure, ok := errors.AsType[*schema.Failure](err)
	if !ok || failure.Code != schema.CodeConfigNotFound || a.json {
		return err
	}
	folder, missing := openFolder(args)
	if missing != nil {
		return err
	}
	foreign := "FILE"
	for _, name := range []string{".tmuxp.json", ".tmuxp.yml", ".tmuxp.yaml", ".tmuxinator.yml"} {
		if len(args) == 0 && folder.Has(name) {
			foreign = name
		}
	}
	var steps strings.Builder
	printTable(&steps, [][]string{
		{"", "tmux-ide init", "write one that suits the project"},
		{"", "tmux-ide import " + foreign, "convert a tmuxinator or tmuxp project"},
		{"", "tmux-ide export SESSION", "describe a tmux session that you already have"},
		{"", "tmux-ide adopt SESSION", "only watch the agents in such a session"},
		{"", "tmux-ide demo", "see it at work, with stand-in agents"},
	})
	return schema.Failf(failure.Code, "%s\n\n%s", failure.Message, strings.TrimSuffix(steps.String(), "\n"))
}
