package apply

import (
	"context"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

// Briefing is what an agent has been told once for its conversation.
type Briefing struct {
	Incarnation  string `json:"incarnation"`
	Conversation string `json:"conversation,omitempty"`
	Edition      string `json:"edition"` // of architecture.md
	With         string `json:"with"`    // the task or duty whose prompt has that
}

// Known is the edition that the agent has had before the prompt for work.
func (b Briefing) Known(work string) string {
	if b.With == work {
		return ""
	}
	return b.Edition
}

// dispatch claims before it sends. If we die in between, the next plan finds a
// claim that the pane has no record of, and sends the prompt then.
func (r *run) dispatch(ctx context.Context, a plan.Dispatch) error {
	r.flush(ctx)
	if a.Exec != nil {
		a.Agent.Incarnation = newIncarnation()
	}
	claimant := a.Agent
	if t := r.Tasks.Board().ByID[a.Task]; t != nil && r.Home != "" { // under the name that the controller has
		claimant = t.LastAttempt().Agent
		claimant.Incarnation = a.Agent.Incarnation
	}
	policy := r.Config.Orchestrator.Review
	if policy == "" {
		policy = schema.ReviewOff
	}
	task, err := r.Change(store.Op{
		Kind: store.OpClaim, ID: a.Task, Attempt: a.Attempt, Agent: claimant, Dispatched: true,
		Policy: policy, Git: a.Git, Scope: a.Scope,
	})
	if err != nil {
		return err
	}
	if a.Delivery.Attempt == plan.AttemptKey(task) {
		return nil // the plan was made from an older copy of the file
	}
	if r.Memory.Attempts[task.ID] != task.LastAttempt().Number {
		if err := r.Memory.note(plan.Started(task)); err != nil {
			return err
		}
	}
	// If the task has changed since the plan, the next pass sends its prompt once it is approved.
	if a.ClaimOnly || task.ContentDigest() != a.Digest {
		return nil
	}
	if a.Delivery.Attempt = plan.AttemptKey(task); a.Exec != nil {
		*a.Exec = a.Exec.For(r.Tasks.Board(), task)
	}
	brief := r.brief(a.Agent, r.session.Pane(a.Pane).Agent.Conversation.ID, "", task.Tags)
	full := "Task " + task.ID + " is yours.\n\n"
	if r.Home != "" {
		full += r.Home.Prompt(task.ID)
	} else {
		full += brief.Task(task)
	}
	return r.hand(ctx, handover{a.Agent, a.Pane, a.Delivery, a.Exec, task.ID, brief, full, prompt.Line(task)})
}

// assign needs no claim: the pane's record says who has the duty.
func (r *run) assign(ctx context.Context, a plan.Assign) error {
	var tags []string
	if t := r.Tasks.Board().ByID[a.Duty.ID]; t != nil && a.Duty.Kind == prompt.Review {
		tags = t.Tags
	}
	if a.Exec != nil {
		a.Agent.Incarnation, a.Exec.Start.Attempt = newIncarnation(), a.Delivery.Duty
	}
	brief := r.brief(a.Agent, r.session.Pane(a.Pane).Agent.Conversation.ID, "", tags)
	brief.Landed = a.Landed
	full, err := brief.Duty(a.Duty)
	if err != nil {
		return err
	}
	if err := r.hand(ctx, handover{a.Agent, a.Pane, a.Delivery, a.Exec, a.Duty.Name(), brief, a.Duty.Opening() + "\n\n" + full, a.Duty.Line(brief.Board, r.Config)}); err != nil {
		return err
	}
	return r.Memory.note(a.Then)
}

// brief is for an agent in a conversation. A prompt for work that is being sent again has all that it had.
func (r *run) brief(agent schema.AgentRef, conversation, again string, tags []string) prompt.Brief {
	brief := prompt.Brief{Board: r.Tasks.Board(), Config: r.Config, Library: r.Store.Library(prompt.Documents(tags)...), Agent: agent.Name, Root: r.Store.Root()}
	had := r.Memory.Briefed[agent.ID]
	same := had.Incarnation == agent.Incarnation
	if had.Conversation != "" && conversation != "" {
		same = had.Conversation == conversation
	}
	if same {
		brief.Known = had.Known(again)
	}
	return brief
}

// handover is a task or a duty on its way to an agent.
type handover struct {
	agent      schema.AgentRef
	pane       string
	delivery   observe.Delivery
	exec       *plan.Launch
	work       string
	brief      prompt.Brief
	full, line string
}

// hand sends the whole prompt, unless the agent may be a program that reads only lines or
// it is too long to paste. Then the line says how to get the rest.
func (r *run) hand(ctx context.Context, h handover) error {
	const maxPaste = 64 << 10
	pane, text := r.session.Pane(h.pane), strings.TrimSpace(h.full)
	briefing, had := Briefing{h.agent.Incarnation, pane.Agent.Conversation.ID, h.brief.Edition(), h.work}, r.Memory.Briefed[h.agent.ID]
	if h.brief.Known == briefing.Edition || h.brief.Library.Docs[prompt.Architecture].Text == "" {
		briefing = had
	}
	// The agent may ask for the prompt the moment that it has the line.
	if err := r.Memory.brief(h.agent.ID, briefing); err != nil {
		return err
	}
	if h.exec == nil {
		if pane.Identity.Profile == "" || len(text) > maxPaste {
			text = h.line
		}
		err := r.deliver(ctx, plan.Deliver{Pane: h.pane, Text: text, Delivery: h.delivery})
		if err != nil {
			_ = r.Memory.brief(h.agent.ID, had) // or else it is only left out once
		}
		return err
	}
	h.exec.Start.Incarnation = h.agent.Incarnation
	if err := state.WriteFile(r.Runs.SentFile(h.agent.Incarnation), []byte(text+"\n")); err != nil {
		return err
	}
	h.delivery.At, h.delivery.Receipt = time.Now(), observe.ReceiptConfirmed
	r.add(append(r.restart(ctx, h.pane, *h.exec), setOption(h.pane, observe.OptionDelivery, observe.Encode(h.delivery)))...)
	r.flush(ctx)
	return nil
}
