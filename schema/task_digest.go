package schema

import "tmux-ide/schema/state"

// ContentDigest changes with the task's id, and with what it asks of an agent.
func (t *Task) ContentDigest() string {
	return state.Digest(append([]string{"task", t.ID, t.Title, t.Description}, t.UnfiledIssues()...)...)
}

// UnfiledIssues returns the discovered issues of a finished task that have yet to become tasks.
func (t *Task) UnfiledIssues() []string {
	if t.Status != Done {
		return nil
	}
	return t.DiscoveredIssues[min(len(t.DiscoveredTasks), len(t.DiscoveredIssues)):]
}
