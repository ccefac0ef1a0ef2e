package apply

import (
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
)

// sendOrder words the prompt here, where the mission and the library are.
func (r *run) sendOrder(a plan.SendOrder) error {
	if assign := a.Order.Assign; assign != nil && assign.Task.Status == schema.InProgress {
		brief := r.brief(a.Agent, a.Offered.Conversation, assign.Task.ID, assign.Task.Tags)
		brief.Declared = &a.Offered.Pane
		if assign.Prompt = brief.Task(assign.Task); brief.Known != brief.Edition() && brief.Library.Docs[prompt.Architecture].Text != "" {
			if err := r.Memory.brief(a.Agent.ID, Briefing{a.Agent.Incarnation, a.Offered.Conversation, brief.Edition(), assign.Task.ID}); err != nil {
				return err
			}
		}
	}
	r.Link.Send(a.Worker, a.Key, a.Order)
	return nil
}
