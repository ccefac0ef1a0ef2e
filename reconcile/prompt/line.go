package prompt

import (
	"fmt"

	"tmux-ide/schema"
)

// Limits on the parts of a one-line message, in bytes.
const (
	maxTitle  = 200
	maxNotice = 400
)

// Line is the prompt for any terminal program: one line with no control
// characters, which ends with the command to run when the task is finished.
func Line(task *schema.Task) string {
	title := cut(oneLine(task.Title), maxTitle)
	if task.LastAttempt().Submits == schema.SubmitsPlan {
		title = "plan only, for approval: " + title
	}
	return fmt.Sprintf("Task %s: %s - for the details run: tmux-ide dispatch %[1]s - when finished run: tmux-ide task done %[1]s", task.ID, title)
}

// Nudge reminds a quiet agent of its task, on one line.
func Nudge(task *schema.Task) string {
	return fmt.Sprintf("Reminder: task %s is still yours, please continue - for the details run: tmux-ide dispatch %[1]s - when finished run: tmux-ide task done %[1]s", task.ID)
}

// GoOn is for an agent that a usage limit stopped in something other than a task.
const GoOn = "The usage limit has passed, please continue where it stopped you."

// Notice words some news for the lead, on one line.
func Notice(news string) string { return cut(oneLine(news), maxNotice) }
