package observe

import (
	"cmp"
	"context"
	"os"
	"time"

	"tmux-ide/observe/claude"
	"tmux-ide/observe/codex"
	"tmux-ide/observe/proc"
)

// self is what an agent's own hooks and files say of it.
type self struct {
	clues        []Clue
	prompted     time.Time // when it last took a prompt
	idleSince    time.Time
	background   bool
	confirms     bool // it records each prompt that it takes
	conversation Conversation
	contextUsed  float64
}

// selfReader reads that for one run of an agent, and spares what has not changed.
type selfReader struct {
	conversation Conversation
	searched     time.Time // for its transcript
	size         int64     // of the transcript when it was last read
	prompted     time.Time
	turning      bool
	contextUsed  float64
}

// turnSilence is how long a turn can show no movement. Claude Code calls no hook
// when one is interrupted.
const turnSilence = 2 * time.Second

func (r *selfReader) readClaude(p *Pane, hooks claude.Hooks, now time.Time) self {
	home := cmp.Or(hooks.Home, claude.Home())
	status, found := claude.ReadStatus(home, func(pid int) bool { return proc.In(p.PID, pid) })
	updated := time.UnixMilli(status.Updated)
	if found && updated.Before(p.Run.At) {
		status, found = claude.Status{}, false // left by an earlier process with the same pid
	}
	s := self{prompted: hooks.Prompted, confirms: hooks.Event != "", background: hooks.Background}
	// A hook comes some milliseconds before the status file follows.
	if turning := hooks.Event == claude.PromptSubmit; turning && (!found || updated.Before(hooks.At)) && now.Sub(p.LastOutput) < turnSilence && (!found || status.Session == hooks.Session) {
		s.clues = append(s.clues, Clue{"hooks", Working, "it has taken a prompt, and not finished its turn"})
	}
	switch status.State {
	case "busy":
		s.clues = append(s.clues, Clue{"status file", Working, "its status file says busy"})
	case "waiting":
		s.clues = append(s.clues, Clue{"status file", Blocked, "its status file says waiting: " + status.WaitingFor})
	case "idle":
		s.clues, s.idleSince = append(s.clues, Clue{"status file", Idle, "its status file says idle"}), updated
	}
	if hooks.Event != "" && hooks.Event != claude.PromptSubmit {
		s.clues, s.idleSince = append(s.clues, Clue{"hooks", Idle, "its last hook was " + hooks.Event}), hooks.At
	}

	if id := cmp.Or(status.Session, hooks.Session); id != r.conversation.ID {
		*r = selfReader{conversation: Conversation{ID: id}}
	}
	if c := &r.conversation; c.ID != "" && c.Transcript == "" {
		if _, err := os.Stat(hooks.Transcript); err == nil && hooks.Session == c.ID {
			c.Transcript = hooks.Transcript
		} else if hooks.Session != c.ID && r.worthSearching(p, now) {
			c.Transcript = claude.FindTranscript(home, c.ID)
		}
	}
	if status.State != "busy" && r.grown() {
		r.contextUsed = claude.ContextUsed(r.conversation.Transcript, hooks.ContextSize)
	}
	s.conversation, s.contextUsed = r.conversation, r.contextUsed
	return s
}

func (r *selfReader) readCodex(ctx context.Context, p *Pane, now time.Time) self {
	if r.worthSearching(p, now) {
		members, _ := proc.Members(ctx, p.PID) // without them, the screen has to do
		if id, rollout := codex.Thread(proc.OpenFiles(ctx, members)); id != "" {
			if id != r.conversation.ID {
				*r = selfReader{searched: now}
			}
			r.conversation = Conversation{id, rollout}
		}
	}
	if r.grown() {
		rollout := codex.ReadRollout(r.conversation.Transcript)
		r.prompted, r.contextUsed = cmp.Or(rollout.Prompted, r.prompted), cmp.Or(rollout.ContextUsed, r.contextUsed)
		r.turning = !rollout.Ended && r.prompted.After(p.Run.At) // one that a kill cut off never ends
	}
	s := self{prompted: r.prompted, confirms: r.conversation.ID != "", conversation: r.conversation, contextUsed: r.contextUsed}
	// The screen lags, and a prompt that cuts into a turn may be put behind a later one.
	if r.turning && now.Sub(p.LastOutput) < turnSilence {
		s.clues = []Clue{{"transcript", Working, "its transcript has a turn that has not ended"}}
	}
	return s
}

// worthSearching limits searches for a transcript to when the agent has stirred:
// often while it has none, and otherwise now and then, in case it has begun another.
func (r *selfReader) worthSearching(p *Pane, now time.Time) bool {
	pause := time.Second
	if r.conversation.Transcript == "" || p.Delivery.At.After(r.searched) {
		pause = 20 * time.Millisecond
	}
	if now.Sub(r.searched) < pause || r.searched.After(p.LastOutput.Add(time.Second)) {
		return false
	}
	r.searched = now
	return true
}

func (r *selfReader) grown() bool {
	info, err := os.Stat(r.conversation.Transcript)
	if err != nil || info.Size() == r.size {
		return false
	}
	r.size = info.Size()
	return true
}
