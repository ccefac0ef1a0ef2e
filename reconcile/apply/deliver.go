package apply

import (
	"context"
	"errors"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/observe/journal"
	"tmux-ide/observe/panelog"
	"tmux-ide/observe/proc"
	"tmux-ide/observe/screen"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/tmux"
)

// deliver is the one way in which text reaches a pane. The paste, the Enter and
// the record of them are one line, which tmux runs whole or not at all. For a profile with
// defer_enter the record notes the Enter as pending, and a later pass delivers it with no text.
func (r *run) deliver(ctx context.Context, a plan.Deliver) error {
	r.flush(ctx)
	pane, text := r.session.Pane(a.Pane), prompt.Typable(a.Text)
	line := tmux.Line{tmux.LeaveCopyMode(a.Pane)}
	if pane.IsAgent() {
		if r.Runs.Read(pane.Run.Start).Exit != nil || proc.AtShell(ctx, pane.PID) {
			return errors.New("the agent has just ended")
		}
		if err := r.checkInput(ctx, pane); err != nil {
			return err
		}
		if text != "" {
			var err error
			if text, err = r.fit(ctx, pane, text, a.Delivery); err != nil {
				return err
			}
			if profile := r.Config.Profile(pane.Identity.Profile); profile != nil && profile.DeferEnter && !a.NoEnter {
				a.Delivery.EnterPending, a.NoEnter = true, true
			}
		}
		a.Delivery.At = time.Now()
		line = append(line, setOption(a.Pane, observe.OptionDelivery, observe.Encode(a.Delivery)))
	}
	if buffer := "tmux-ide-" + a.Pane; text != "" {
		line = append(line,
			tmux.Command{"set-buffer", "-b", buffer, "--", text},
			tmux.Command{"paste-buffer", "-p", "-d", "-b", buffer, "-t", a.Pane})
	}
	if !a.NoEnter {
		line = append(line, tmux.Press(a.Pane, "Enter")...)
	}
	if _, err := r.ask(ctx, line...); err != nil {
		return err
	}
	if a.Delivery.Message > pane.Delivery.Message {
		// The pane's record goes if the pane does, and the message must not go twice.
		if err := r.Memory.settle(plan.Settle{To: pane.Identity.UID, Seq: a.Delivery.Message, Receipt: a.Delivery.Receipt}); err != nil {
			return err
		}
	}
	if a.Delivery.Command { // which may have cleared the conversation
		delete(r.Memory.Briefed, pane.Identity.UID)
	}
	if a.Event.Type == "" {
		return nil
	}
	if a.Delivery.Nudges > pane.Delivery.Nudges {
		r.Memory.Stalled = time.Now()
	}
	return r.Memory.note(plan.Note{Event: a.Event})
}

// checkInput takes a last look at where the text would go, since a person may have
// begun to type, or a dialog opened, after the plan was made.
func (r *run) checkInput(ctx context.Context, pane *observe.Pane) error {
	output, err := r.ask(ctx, screen.Capture(pane.ID)...)
	if err != nil {
		return err
	}
	if was, now := pane.Screen, screen.Parse(output); was == nil || now == nil || now.Before != was.Before || now.After != was.After {
		return errors.New("its input has just changed")
	}
	return nil
}

// maxLine is what a terminal can gather into one line on macOS; on Linux it is 4095.
const maxLine = 1000

// fit makes text one prompt for this agent, and keeps a copy to know its echo by.
func (r *run) fit(ctx context.Context, pane *observe.Pane, text string, delivery observe.Delivery) (string, error) {
	if whole := text; proc.ReadTerminal(pane.TTY).ByLine {
		if text = strings.ReplaceAll(text, "\n", " "); len(text) > maxLine {
			path := r.Runs.MessageFile(pane.Run.Incarnation, time.Now().UnixMicro())
			if err := state.WriteFile(path, []byte(whole+"\n")); err != nil {
				return "", err
			}
			text = prompt.Pointer(path)
		}
	}
	if strings.Contains(text, "\n") && r.lacksBracketedPaste(ctx, pane) {
		text = strings.ReplaceAll(text, "\n", " ") // or each line would be a prompt, or answer a dialog
	}
	if !delivery.Command {
		text = prompt.Inert(text, pane.Identity.Profile != "")
	}
	return text, state.WriteFile(r.Runs.SentFile(pane.Run.Incarnation), []byte(text))
}

// lacksBracketedPaste reports whether the program in a generic agent's pane would read each pasted newline as Enter.
func (r *run) lacksBracketedPaste(ctx context.Context, pane *observe.Pane) bool {
	if pane.Identity.Agent != schema.AgentGeneric {
		return false
	}
	output, err := r.ask(ctx, tmux.Command{"display-message", "-p", "-t", pane.ID, "#{bracket_paste_flag}"})
	if flag := strings.Join(output, ""); err == nil && flag != "" {
		return flag == "0"
	}
	return panelog.Of(r.Store.Root(), pane.Identity.UID).LacksBracketedPaste()
}

func (r *run) interrupt(pane string) {
	r.add(append(tmux.Line{setOption(pane, observe.OptionInterrupted, observe.Encode(time.Now()))}, tmux.Press(pane, "C-c")...)...)
}

func (r *run) alert(a plan.Alert) error {
	for _, client := range a.Clients {
		r.add(tmux.Message(client, "tmux-ide: "+prompt.Notice(a.Text), 8*time.Second))
	}
	if a.Journaled {
		return nil
	}
	return r.Memory.Log(journal.Event{Type: journal.Attention, Target: a.Target, Message: a.Text})
}
