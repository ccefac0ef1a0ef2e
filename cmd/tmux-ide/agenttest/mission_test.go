//go:build agents

package agenttest

import (
	"strings"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/agentrig"
	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// No key is sent to the pane, so a permission dialog would hold the mission for good.
func TestClaudeReviewsAndValidatesUnasked(t *testing.T) {
	t.Parallel()
	const evidence = "Opened /products?page=2 (twice): it starts at item 21.\nNothing repeats."
	model := agentrig.NewModel(t, func(turn agentrig.Turn) agentrig.Reply {
		switch {
		case turn.AfterTool:
		case strings.Contains(turn.Text, "tmux-ide task approve 001"):
			return agentrig.Reply{Command: `tmux-ide task approve 001 --reason "It's what was asked"`}
		case strings.Contains(turn.Text, "Validate M1.") && strings.Contains(turn.Text, "VAL-1: the list has pages"):
			return agentrig.Reply{Command: `tmux-ide validate assert VAL-1 --status passing --evidence "` + evidence + `"`}
		}
		return agentrig.Reply{}
	})
	m := &team{sandbox.New(t), agentrig.Claude, model}
	agentrig.Install(m.Sandbox, model)
	m.IDE("mission", "set", "Shop")
	m.IDE("milestone", "create", "Catalogue")
	m.Write(store.ContractFile, "- VAL-1: the list has pages\n")
	m.IDE("task", "create", "Paging", "--milestone", "M1", "--fulfills", "VAL-1", "--review")
	m.IDE("task", "done", "1")
	m.Launch("orchestrator: {enabled: true, dispatch_mode: missions}\nrows: [{panes: [{title: V, role: validator, command: " + commands[m.program] + "}]}]")
	m.Await("the mission is complete", func() bool {
		return sandbox.JSON[schema.Mission](m.Sandbox, "mission", "show").Status == schema.Complete
	})

	if ruling := sandbox.JSON[[]schema.Task](m.Sandbox, "task", "list")[0].LastAttempt().Ruling; !ruling.Approved || ruling.By != "V" {
		t.Errorf("the ruling is %+v", ruling)
	}
	verdict := sandbox.JSON[struct{ State schema.ValidationState }](m.Sandbox, "validate", "show").State.Assertions["VAL-1"]
	if verdict.VerifiedBy != "V" || verdict.Evidence != evidence {
		t.Errorf("the verdict is %+v", verdict)
	}
	if prompts := model.Prompts(); len(prompts) != 2 {
		t.Errorf("the model heard %q", prompts)
	}
}
