package reconcile

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/tmux/suspend"
)

// Sent is what came of a message.
type Sent struct {
	OK      bool   `json:"ok"`
	Session string `json:"session"`
	Target  struct {
		PaneID string      `json:"paneId"`
		Name   string      `json:"name"`
		Title  string      `json:"title"`
		Role   schema.Role `json:"role,omitempty"`
	} `json:"target"`
	Message string `json:"message"`
	Status  string `json:"status"` // delivered, queued or unconfirmed
	Reason  string `json:"reason,omitempty"`

	ToAgent bool   `json:"-"`
	Command string `json:"-"` // that runs in the pane
}

// Typed is what comes of text that has been typed into a pane.
func (v *View) Typed(pane Pane, text string) Sent {
	s := Sent{OK: true, Session: v.Session, Message: text, Status: string(observe.ReceiptConfirmed), ToAgent: v.AgentIn(pane) != nil, Command: pane.Command}
	s.Target.PaneID, s.Target.Name, s.Target.Title, s.Target.Role = pane.ID, pane.Title, pane.Title, pane.Role
	return s
}

const statusQueued = "queued"

// ReceiptPatience is long enough for any receipt that will come.
const ReceiptPatience = observe.ReceiptTime + 2*time.Second

// Send hands in a message and waits for its receipt. It waits in the queue only
// while patient, which may be nil, says so.
func Send(ctx context.Context, root, target string, message plan.Message, limit time.Duration, patient func(*plan.Agent) bool) (Sent, error) {
	message.Key = rand.Text()
	view, err := Do(ctx, root, Request{Op: OpSend, Target: target, Message: message})
	if err != nil {
		return Sent{}, err
	}
	pane, err := view.Find(target)
	if err != nil {
		return Sent{}, err
	}
	result := view.Typed(pane, message.Text)
	if !result.ToAgent {
		if !slices.ContainsFunc(view.Actions, func(s plan.Step) bool { return s.Kind == plan.KindSend && s.Target == pane.ID }) {
			return Sent{}, schema.Failf(schema.CodeTmux, "could not type into %s; see tmux-ide status", pane.Title)
		}
		return result, nil
	}

	settled := func(view *View) bool {
		agent, _ := view.FindAgent(pane.UID)
		result.note(view, message.Key, agent)
		if agent != nil && agent.Host != "" && agent.State == observe.Idle && !agent.Draft && result.Status == statusQueued {
			return false // it is on its way
		}
		return result.Status != string(observe.ReceiptAwaited) && (result.Status != statusQueued || agent == nil || patient == nil || !patient(agent))
	}
	if !settled(view) {
		ctx, cancel := suspend.WithTimeout(ctx, limit)
		defer cancel()
		if _, err := Follow(ctx, view.Root, true, settled); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return Sent{}, err
		}
	}
	if result.Status == string(observe.ReceiptAwaited) {
		result.Status = string(observe.ReceiptUnconfirmed)
	}
	result.OK = result.Status == statusQueued || result.Status == string(observe.ReceiptConfirmed)
	return result, nil
}

func (s *Sent) note(view *View, key string, agent *plan.Agent) {
	s.Status, s.Reason = string(observe.ReceiptUnconfirmed), ""
	if i := slices.IndexFunc(view.Messages, func(m Message) bool { return m.Key == key }); i >= 0 {
		s.Status = string(view.Messages[i].Receipt)
	}
	if s.Status == "" {
		if s.Status = statusQueued; agent != nil {
			s.Reason = "it is " + agent.Summary() + " (" + agent.Evidence + ")"
		}
		if view.Driver == 0 {
			s.Reason += "; nothing is watching the project, so run tmux-ide --detach"
		}
	}
}
