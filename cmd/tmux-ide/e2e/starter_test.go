package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/starter"
	"tmux-ide/schema"
)

// useStandIns puts programs before all others on PATH, in login shells too. Each notes how
// it was called in a file named after its pane, and then waits.
func (u user) useStandIns(programs ...string) {
	for _, program := range programs {
		u.Write(u.home("bin/"+program), "#!/bin/sh\necho \"${0##*/}\" \"$@\" >\"$HOME/ran-$TMUX_PANE\"\nexec cat\n")
	}
	path := u.home("bin") + ":" + u.Run("sh", "-c", `echo "$PATH"`)
	u.Setenv("PATH", path)
	u.Write(u.home(".bash_profile"), "PATH='"+path+"'\n")
}

func TestEachTemplateLaunchesAndConverges(t *testing.T) {
	t.Parallel()
	standIns := []string{"claude", "codex", "gemini", "opencode", "npm", "npx", "go", "python3"}
	templates := []starter.Template{{}} // none, for the layout that is detected
	for _, template := range append(templates, starter.Templates()...) {
		t.Run(template.Name, func(t *testing.T) {
			u := newUser(t)
			u.useStandIns(standIns...)
			u.Write("package.json", `{"scripts": {"dev": "vite"}}`)
			u.Write("apps/web/package.json", "{}")
			u.Write("apps/api/package.json", "{}")
			u.commit() // so that a team has worktrees
			u.IDE("init", "--template", template.Name)
			u.commit()
			u.IDE("validate", "--strict")
			u.IDE("--detach")
			u.awaitConverged()

			config, _ := schema.ParseConfig("ide.yml", []byte(u.Read("ide.yml")))
			equal(u, "the number of panes", len(u.Panes()), len(config.Terminals()))
			for _, declared := range config.Terminals() {
				command := declared.Command[strings.LastIndex(declared.Command, "&")+1:]
				if words := strings.Fields(command); len(words) > 0 && slices.Contains(standIns, words[0]) && declared.Agent != schema.AgentExec {
					note := u.home("ran-" + u.Pane(declared.Title).ID)
					u.Await(declared.Title+" runs"+command, func() bool { return strings.HasPrefix(u.Read(note), strings.Join(words, " ")) })
				}
			}
		})
	}
}

func TestCompletionInEachShell(t *testing.T) {
	t.Parallel()
	for shell, setUp := range map[string]string{
		"bash": `eval "$(tmux-ide completion bash)"; bind 'set show-all-if-ambiguous on'`,
		"zsh":  "autoload -U compinit; compinit -u; source <(tmux-ide completion zsh)",
		"fish": "tmux-ide completion fish | source",
	} {
		t.Run(shell, func(t *testing.T) {
			u := newUser(t)
			u.UseShell(shell)
			u.useStandIns()
			const hostile = "Dev $(touch pwned) 'x'"
			u.Launch(shells("Here", quoted(hostile)))
			u.create("Paint the shed `touch pwned`")
			u.create("Mow the lawn")
			here, other := u.Pane("Here").ID, u.Pane(hostile).ID
			u.awaitShell(other)
			u.awaitShell(here)
			u.typeLine(here, setUp+"; printf 'set-%s\\n' up")
			u.AwaitScreen(here, "set-up")

			u.awaitPrompt(here)
			u.Tmux("send-keys", "-t", here, "tmux-ide task done 00", "Tab")
			u.AwaitScreen(here, "Mow the lawn")
			u.Tmux("send-keys", "-t", here, "2", "Enter")
			u.awaitTask("002", "done")

			u.AwaitScreen(here, "Task 002 done")
			u.awaitPrompt(here)
			u.Tmux("send-keys", "-t", here, "tmux-ide send De", "Tab")
			u.AwaitScreen(here, `send Dev\ `)
			u.typeLine(here, "true --json >"+u.home("sent"))
			u.Await("the message is sent", func() bool { return strings.Contains(u.Read(u.home("sent")), `"paneId": "`+other+`"`) })
			u.contains(u.Read(u.home("sent")), hostile)
			_, err := os.Stat(u.Path("pwned"))
			equal(u, "nothing in a title was run", os.IsNotExist(err), true)
		})
	}
}

func TestCompletionKnowsTheLiveSession(t *testing.T) {
	u := newUser(t)
	u.launchTeam(oneRow(teammate("Ann")))
	u.Await("the daemon answers within the second that it is given", func() bool {
		return strings.Contains(u.IDE("__complete", "wait", "agent", ""), "Ann\tgeneric, idle\n")
	})
}
