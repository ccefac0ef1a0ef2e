package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tmux-ide/schema"
)

// bareBash stands in for the two functions that cobra's script takes from the
// bash-completion package, which many machines lack.
const bareBash = `
if ! declare -F _get_comp_words_by_ref >/dev/null; then
    __tmux-ide_init_completion() {
        local line=${COMP_LINE:0:COMP_POINT}
        COMPREPLY=()
        read -ra words <<<"$line"
        [[ $line == *' ' ]] && words+=('')
        cword=$((${#words[@]} - 1))
        cur=${words[cword]} prev=${words[cword - 1]}
    }
    declare -F _filedir >/dev/null || _filedir() { compopt -o dirnames 2>/dev/null; }
fi
`

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion bash|zsh|fish",
		Short: "Print the script that completes commands, task ids and pane names",
		Long: `Print the completion script for a shell. It asks tmux-ide each time, so it never
needs renewing. Put one of the examples in your shell's start-up file. In zsh,
compinit must have run.`,
		Example: `  eval "$(tmux-ide completion bash)"       # in ~/.bashrc
  source <(tmux-ide completion zsh)        # in ~/.zshrc
  tmux-ide completion fish | source        # in ~/.config/fish/config.fish`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var script strings.Builder
			switch args[0] {
			case "bash":
				err = cmd.Root().GenBashCompletionV2(&script, true)
				script.WriteString(bareBash)
			case "zsh":
				err = cmd.Root().GenZshCompletion(&script)
			case "fish":
				err = cmd.Root().GenFishCompletion(&script, true)
			default:
				err = schema.Failf(schema.CodeUsage, "there is no completion for %q; the choices are bash, zsh and fish", args[0])
			}
			if err != nil {
				return err
			}
			return emit(a, map[string]string{"shell": args[0], "script": script.String()}, func(w io.Writer) {
				_, _ = io.WriteString(w, script.String())
			})
		},
	}
}
