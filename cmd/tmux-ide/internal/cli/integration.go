package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// rulesHeader marks the rules file as ours, so that no other is overwritten or removed.
const rulesHeader = "# Written by `tmux-ide integration install codex`.\n"

// integration is the result of integration install and uninstall.
type integration struct {
	Agent     string `json:"agent"`
	Path      string `json:"path,omitempty"` // empty for an agent that needs nothing
	Content   string `json:"content,omitempty"`
	Installed bool   `json:"installed"`
	Changed   bool   `json:"changed"`
}

func (a *app) integrationCommand() *cobra.Command {
	var dryRun bool
	cmd := parent(&cobra.Command{
		Use:   "integration",
		Short: "Add to an agent's own configuration what cannot be passed at launch",
		Long: `Only Codex has a use for this. Its sandbox lets it write below its own folder, so
task done works unaided only in a pane whose dir is the project's. The rules that
this installs let the commands that read or report on work run outside the sandbox.`,
		Example: "  tmux-ide integration install codex --dry-run\n  tmux-ide integration install codex\n  tmux-ide integration uninstall codex",
	})
	cmd.PersistentFlags().BoolVar(&dryRun, "dry-run", false, "show the entry and change nothing")
	for verb, short := range map[string]string{"install": "Show the entry, and write it", "uninstall": "Remove the entry"} {
		cmd.AddCommand(&cobra.Command{
			Use: verb + " AGENT", Short: short, Example: "  tmux-ide integration " + verb + " codex", Args: arguments(1, 1),
			RunE: func(_ *cobra.Command, args []string) error {
				result, err := integrate(args[0], verb == "install", dryRun)
				if err != nil {
					return err
				}
				return emit(a, result, func(w io.Writer) { result.print(w, verb == "install") })
			},
		})
	}
	return cmd
}

func integrate(agent string, install, dryRun bool) (integration, error) {
	result := integration{Agent: agent}
	if !slices.Contains(schema.BuiltInProfiles, schema.AgentKind(agent)) {
		return result, schema.Failf(schema.CodeUsage, "%q is not an agent; use one of %s", agent, listOf(schema.BuiltInProfiles))
	}
	if agent != string(schema.AgentCodex) {
		return result, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return result, err
	}
	result.Path, result.Content = filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "rules", "tmux-ide.rules"), codexRules()
	have, err := os.ReadFile(result.Path)
	switch result.Installed = err == nil; {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return result, schema.Failf(schema.CodeReadError, "%v", err)
	case result.Installed && !strings.HasPrefix(string(have), rulesHeader):
		return result, schema.Failf(schema.CodeConflict, "%s was not written by tmux-ide, so it is left alone", result.Path)
	case dryRun, install && string(have) == result.Content, !install && !result.Installed:
		return result, nil
	case install:
		dir := filepath.Dir(result.Path)
		err = errors.Join(os.MkdirAll(dir, 0o700), renameio.WriteFile(result.Path, []byte(result.Content), 0o600, renameio.WithTempDir(dir)))
	default:
		err = os.Remove(result.Path)
	}
	if err != nil {
		return result, schema.Failf(schema.CodeWriteError, "%v", err)
	}
	result.Installed, result.Changed = install, true
	return result, nil
}

func codexRules() string {
	rules := rulesHeader + "# These commands only read or report on work. They run outside the sandbox, unasked.\n"
	for _, sub := range prompt.Reporting {
		rules += `prefix_rule(pattern=["tmux-ide", "` + strings.Join(sub, `", "`) + `"], decision="allow")` + "\n"
	}
	return rules
}

// ranByCodexRules reports whether Codex has run this command unasked, and outside its sandbox.
// Its rules go by the first words alone, and so cannot leave a flag out.
func ranByCodexRules() bool {
	covers := func(sub []string) bool { return len(os.Args) > len(sub) && slices.Equal(os.Args[1:1+len(sub)], sub) }
	if os.Getenv("CODEX_THREAD_ID") == "" || !slices.ContainsFunc(prompt.Reporting, covers) {
		return false
	}
	rules, _ := integrate(string(schema.AgentCodex), true, true) // without a home there are none
	return rules.Installed
}

func (i integration) print(w io.Writer, install bool) {
	switch {
	case i.Path == "":
		fmt.Fprintf(w, "There is nothing to install for %s: what it needs is passed when it starts.\n", i.Agent)
		return
	case install:
		fmt.Fprintln(w, i.Content)
	}
	switch {
	case i.Changed && install:
		fmt.Fprintf(w, "Wrote %s. It applies to agents that start from now on.\n", i.Path)
	case i.Changed:
		fmt.Fprintf(w, "Removed %s.\n", i.Path)
	case i.Installed:
		fmt.Fprintf(w, "%s is there, and was not changed.\n", i.Path)
	default:
		fmt.Fprintf(w, "%s is not there, and nothing was changed.\n", i.Path)
	}
}
